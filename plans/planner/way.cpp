#include "plans/planner/way.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/planner/stepping_stones.hpp"
#include "plans/planner/way_legs.hpp"
#include "plans/planner/way_states.hpp"

namespace podwave {
namespace {

/// One of each sort of device. Most of a pod's are alike.
struct Sorts {
  explicit Sorts(std::span<const Traveller> pod) {
    of_device.reserve(pod.size());
    for (const Traveller& device : pod) {
      const auto alike = std::ranges::find_if(samples, [&](const Traveller& other) {
        return device.role == other.role && device.moves == other.moves && device.seen->state == other.seen->state &&
               device.seen->inventory == other.seen->inventory && device.seen->traits == other.seen->traits;
      });
      of_device.push_back(static_cast<std::size_t>(alike - samples.begin()));
      if (alike == samples.end()) samples.push_back(device);
    }
  }

  std::vector<Traveller> samples;
  std::vector<std::size_t> of_device;
};

std::optional<std::string> check_stones(const Terrain& terrain, const Traveller& device) {
  for (auto first = device.moves.begin(); first != device.moves.end();) {
    const auto end =
        std::find_if(first, device.moves.end(), [&](const Move& move) { return move.goal != first->goal; });
    const auto wanted = lay_stones(terrain, *device.seen, *first);
    if (!wanted) return wanted.error();
    const auto agree = [](const Move& planned, const Move& needed) {
      return planned.installs().wanted_versions() == needed.installs().wanted_versions() &&
             (planned.way_back == nullptr || needed.dead_end.empty());
    };
    const auto is_out_of_order = [](const Move& one, const Move& next) { return one.leg >= next.leg; };
    if (!std::equal(first, end, wanted->begin(), wanted->end(), agree) ||
        std::adjacent_find(first, end, is_out_of_order) != end)
      return fmt::format("the rules give {} another way than the planned one", first->goal->component);
    first = end;
  }
  return std::nullopt;
}

std::optional<std::string> check_order(const Terrain& terrain, std::span<const Traveller> pod) {
  std::map<std::string_view, std::set<std::size_t>> legs;
  for (const Traveller& device : pod) {
    for (const Move& move : device.moves) legs[move.goal->component].insert(move.leg);
  }
  std::optional<std::string> broken;
  terrain.for_each<Precedence>([&](const Rule& rule, const Precedence& kind) {
    const auto [first, then] = order_of(terrain, kind);
    if (legs.contains(first) && legs.contains(then) && *legs[first].rbegin() >= *legs[then].begin())
      broken = describe(rule);
  });
  return broken;
}

}  // namespace

Terrain::Terrain(const Plan& plan, const Profile& of_platform) : profile(of_platform), purpose(plan.purpose) {
  if (!plan.rules) return;
  for (const Rule& rule : plan.rules->all) {
    if (rule.platform == profile.name) rules.push_back(&rule);
  }
}

std::optional<std::string> find_way(const Terrain& terrain, std::span<Traveller> pod) {
  if (terrain.rules.empty()) return std::nullopt;
  Sorts sorts{pod};
  for (Traveller& device : sorts.samples) {
    for (const Move& direct : std::exchange(device.moves, {})) {
      const auto moves = lay_stones(terrain, *device.seen, direct);
      if (!moves) return moves.error();
      device.moves.insert(device.moves.end(), moves->begin(), moves->end());
    }
  }
  if (auto problem = deal_into_legs(terrain, sorts.samples)) return problem;
  for (std::size_t device = 0; device < pod.size(); ++device)
    pod[device].moves = sorts.samples[sorts.of_device[device]].moves;
  return std::nullopt;
}

std::optional<std::string> check_way(const Terrain& terrain, std::span<const Traveller> pod) {
  if (terrain.rules.empty()) return std::nullopt;
  const Sorts sorts{pod};
  std::set<std::size_t> legs;
  for (const Traveller& device : sorts.samples) {
    if (auto problem = check_stones(terrain, device)) return problem;
    for (const Move& move : device.moves) legs.insert(move.leg);
  }
  const StateJudge judge{terrain, sorts.samples};
  for (const std::size_t leg : legs) {
    if (auto breach = judge.on_the_way([&](std::size_t /*device*/, const Move& move) { return move.leg <= leg; }))
      return breach;
  }
  if (auto breach = judge.at_the_end()) return breach;
  return check_order(terrain, sorts.samples);
}

void note_latest(std::vector<const Target*>& given, const Target& target) {
  const auto earlier =
      std::ranges::find_if(given, [&](const Target* other) { return is_for_same_part(*other, target); });
  (earlier == given.end() ? given.emplace_back() : *earlier) = &target;
}

Traveller traveller_in(const Plan& plan, Role role, const Observation& seen, std::span<const ChangeId> changes) {
  Traveller device{role, &seen};
  device.moves.reserve(changes.size());
  for (const ChangeId id : changes) {
    const Change& change = plan.changes[id.index()];
    device.moves.push_back({.goal = &plan.targets[change.target],
                            .way_back = plan.way_back_of(id),
                            .stone = change.stone ? &plan.target_of(id) : nullptr,
                            .leg = change.leg});
  }
  return device;
}

}  // namespace podwave
