#include "plans/planner/way_states.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

using Entry = Inventory::value_type;

/// Cards and packages are listed as "FAMILY/...", and only if they are there.
bool may_be_absent(std::string_view entry) {
  return entry.find('/') != std::string_view::npos;
}

std::vector<const Entry*> entries_of(const VersionTest& test, const Inventory& inventory) {
  auto entries = entries_matching(test.entry, inventory);
  std::erase_if(entries, [](const Entry* entry) { return entry->first.find(spelling_mark) != std::string::npos; });
  return entries;
}

Truth truth_of(const VersionTest& test, const Entry& entry, const Inventory& inventory) {
  if (!entry.second) return Truth::unknown;
  const auto fits = [&](const Entry* one) { return one->second && is_among(*one->second, test.versions); };
  const bool does =
      fits(&entry) || std::ranges::any_of(entries_matching(entry.first + spelling_mark + '*', inventory), fits);
  return does ? Truth::yes : Truth::no;
}

Truth runs_all(const VersionTest& test, const Inventory& inventory, const Observation& seen) {
  const auto entries = entries_of(test, inventory);
  if (entries.empty()) {
    if (lacks_cards(test.entry, test.component, seen)) return Truth::yes;
    return may_be_absent(test.entry) && seen.state == Observation::State::read ? Truth::no : Truth::unknown;
  }
  Truth all = Truth::yes;
  for (const Entry* entry : entries) all = std::min(all, truth_of(test, *entry, inventory));
  return all;
}

std::string versions_in(const VersionTest& test, const Inventory& inventory) {
  std::set<std::string> versions;
  for (const Entry* entry : entries_of(test, inventory)) versions.insert(entry->second.value_or("unknown"));
  if (versions.empty()) return may_be_absent(test.entry) ? "absent" : "unknown";
  return join(std::vector(versions.begin(), versions.end()), " and ");
}

}  // namespace

Truth runs_any(const VersionTest& test, const Inventory& inventory, const Target* cards) {
  const auto entries = entries_of(test, inventory);
  Truth any = entries.empty() && !may_be_absent(test.entry) ? Truth::unknown : Truth::no;
  const bool is_narrowed = cards != nullptr && cards->match.contains(psid_key);
  for (const Entry* entry : entries) {
    if (!is_narrowed || matches_pattern(cards->expect.front().pattern, entry->first))
      any = std::max(any, truth_of(test, *entry, inventory));
  }
  return any;
}

Inventory after(const Terrain& terrain, const Target& target, Inventory inventory) {
  const auto ids_matching = [&](std::string_view pattern) {
    std::vector<std::string> ids;
    std::ranges::transform(entries_matching(pattern, inventory), std::back_inserter(ids), &Entry::first);
    return ids;
  };
  for (const Rule* rule : terrain.rules) {
    for (const VersionTest* test : tests_of(*rule)) {
      if (test->component != target.component || may_be_absent(test->entry)) continue;
      for (const std::string& id : ids_matching(test->entry)) inventory[id].reset();
    }
  }
  for (const Expectation& expected : target.expect) {
    for (const std::string& id : ids_matching(expected.pattern + spelling_mark + '*')) inventory.erase(id);
    if (expected.pattern.find('*') == std::string::npos) inventory.try_emplace(expected.pattern);
    for (const std::string& id : ids_matching(expected.pattern)) {
      inventory[id] = expected.versions.front();
      // Any of several right answers stands for the target.
      for (std::size_t index = 1; index < expected.versions.size(); ++index)
        inventory[fmt::format("{}{}{}", id, spelling_mark, index)] = expected.versions[index];
    }
  }
  return inventory;
}

StateJudge::StateJudge(const Terrain& terrain, std::span<const Traveller> pod)
    : terrain_(terrain),
      pod_(pod),
      start_(state_after([](std::size_t, const Move&) { return false; })),
      broken_already_(breaches_in(start_)) {}

std::optional<std::string> StateJudge::on_the_way(const Made& made) const {
  const State state = state_after(made);
  for (const Breach& breach : breaches_in(state)) {
    if (std::ranges::count(broken_already_, breach) == 0) return describe_breach(breach, state);
  }
  return std::nullopt;
}

std::optional<std::string> StateJudge::at_the_end() const {
  const State state = state_after([](std::size_t, const Move&) { return true; });
  for (const Breach& breach : breaches_in(state)) {
    if (is_our_doing(breach, state)) return describe_breach(breach, state);
  }
  return std::nullopt;
}

StateJudge::State StateJudge::state_after(const Made& made) const {
  State state;
  state.reserve(pod_.size());
  for (const Traveller& device : pod_) {
    Inventory inventory = device.seen->inventory;
    for (const Move& move : device.moves) {
      if (made(state.size(), move)) inventory = after(terrain_, move.installs(), std::move(inventory));
    }
    state.push_back(std::move(inventory));
  }
  return state;
}

Truth StateJudge::applies_on(const Compatibility& rule, Role role, const Inventory& inventory) const {
  Truth all = Truth::yes;
  for (const VersionTest& test : rule.when) {
    if (terrain_.role_of(test) == role) all = std::min(all, runs_any(test, inventory));
  }
  return all;
}

/// For each role that `when` speaks of, some device meets all of that role's tests.
Truth StateJudge::applies_in(const Compatibility& rule, const State& state) const {
  Truth all = Truth::yes;
  for (const VersionTest& test : rule.when) {
    const Role role = terrain_.role_of(test);
    Truth any = std::ranges::count(pod_, role, &Traveller::role) > 0 ? Truth::no : Truth::unknown;
    for (std::size_t device = 0; device < pod_.size(); ++device) {
      if (pod_[device].role == role) any = std::max(any, applies_on(rule, role, state[device]));
    }
    all = std::min(all, any);
  }
  return all;
}

std::vector<StateJudge::Breach> StateJudge::breaches_in(const State& state) const {
  const auto is_broken = [&](Truth applies, Truth is_met) {
    return terrain_.needs_proof() ? applies != Truth::no && is_met != Truth::yes
                                  : applies == Truth::yes && is_met == Truth::no;
  };
  std::vector<Breach> breaches;
  terrain_.for_each<Compatibility>([&](const Rule& rule, const Compatibility& kind) {
    const Truth in_pod = applies_in(kind, state);
    for (const VersionTest& need : kind.needs) {
      const Role role = terrain_.role_of(need);
      if (std::ranges::count(pod_, role, &Traveller::role) == 0 && is_broken(in_pod, Truth::unknown))
        breaches.push_back({&rule, &need});
      for (std::size_t device = 0; device < pod_.size(); ++device) {
        if (pod_[device].role != role) continue;
        const Truth applies = std::min(in_pod, applies_on(kind, role, state[device]));
        if (is_broken(applies, runs_all(need, state[device], *pod_[device].seen)))
          breaches.push_back({&rule, &need, device});
      }
    }
  });
  return breaches;
}

bool StateJudge::is_our_doing(const Breach& breach, const State& state) const {
  auto tests = tests_of(*breach.rule);
  tests.resize(std::get<Compatibility>(breach.rule->kind).when.size());
  tests.push_back(breach.need);
  for (std::size_t device = 0; device < pod_.size(); ++device) {
    const Role role = pod_[device].role;
    if (role == terrain_.role_of(*breach.need) && device != breach.device) continue;
    for (const VersionTest* test : tests) {
      if (terrain_.role_of(*test) == role && versions_in(*test, state[device]) != versions_in(*test, start_[device]))
        return true;
    }
  }
  return std::ranges::count(broken_already_, breach) == 0;
}

std::string StateJudge::describe_breach(const Breach& breach, const State& state) const {
  const Role role = terrain_.role_of(*breach.need);
  if (!breach.device) {
    return fmt::format("{} is not read, as the release has nothing for its devices, but {}", breach.need->component,
                       describe(*breach.rule));
  }
  std::vector<std::string> facts;
  for (const VersionTest* test : tests_of(*breach.rule)) {
    if (terrain_.role_of(*test) == role)
      facts.push_back(fmt::format("{} {}", test->entry, versions_in(*test, state[*breach.device])));
  }
  return fmt::format("a {} device would have {}, but {}", name_of(role), join(facts), describe(*breach.rule));
}

}  // namespace podwave
