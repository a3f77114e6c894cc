#include "plans/drift/compliance.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/bans.hpp"
#include "plans/base/text.hpp"
#include "plans/mismatches.hpp"
#include "plans/variants.hpp"

namespace podwave::drift {
namespace {

using Kind = Finding::Kind;

class Examiner {
 public:
  Examiner(const Device& device, const Evidence& evidence, const Standard& standard)
      : device_(device), evidence_(evidence), standard_(standard), seen_(evidence.usable()) {}

  DeviceVerdict run() && {
    doubt_reading();
    is_proof_ = verdict_.findings.empty();
    for (const Component& component : standard_.profile.components) {
      if (component.role != device_.role) continue;
      compare(component);
      if (seen_ != nullptr) look_for_bans(component);
    }
    if (seen_ != nullptr) {
      for (const auto& [entry, version] : seen_->inactive) weigh_inactive(entry, version);
    }
    for (const auto& [component, compliance] : verdict_.components)
      verdict_.compliance = std::max(verdict_.compliance, compliance);
    return std::move(verdict_);
  }

 private:
  [[nodiscard]] bool is_whole() const { return seen_ != nullptr && seen_->state == Observation::State::read; }

  void add(Finding finding, const Component* component = nullptr) {
    verdict_.compliance = std::max(verdict_.compliance, finding.compliance());
    if (component != nullptr) finding.component = component->name;
    if (const auto judged = verdict_.components.find(component); judged != verdict_.components.end())
      judged->second = std::max(judged->second, finding.compliance());
    if (std::ranges::count(verdict_.findings, finding) == 0) verdict_.findings.push_back(std::move(finding));
  }

  /// Shelves, for one, are not read by a rollout that has nothing for them.
  [[nodiscard]] bool has_something_to_prove() const {
    const auto is_its = [&](const std::string& name) {
      const Component* component = standard_.profile.component(name);
      return component != nullptr && component->role == device_.role;
    };
    const auto binds_it = [&](const Ban& ban) {
      return (ban.platform.empty() || ban.platform == standard_.profile.name) && is_its(ban.component);
    };
    return std::ranges::any_of(standard_.targets, is_its, &Target::component) ||
           std::ranges::any_of(standard_.policy.banned, binds_it);
  }

  void doubt_reading() {
    const bool is_excused = !has_something_to_prove();
    if ((seen_ == nullptr || evidence_.age != Evidence::Age::fresh) && is_excused) return;
    if (!evidence_.seen) return add({.kind = Kind::never_scanned, .note = "no scan has read it whole"});
    if (seen_ == nullptr) return add({.kind = Kind::stale, .note = "podwave has written to it since it was last read"});
    if (evidence_.age == Evidence::Age::old) add({.kind = Kind::stale, .note = "its reading is older than --max-age"});
    if (!is_whole()) {
      const bool has_answered = seen_->state == Observation::State::incomplete;
      add({.kind = has_answered ? Kind::incomplete : Kind::unreachable,
           .note = seen_->error,
           .is_excused = is_excused});
    } else if (is_other_serial(device_.serial, seen_->serial)) {
      add({.kind = Kind::other_serial,
           .note = fmt::format("its serial is {}, but the fleet file says {}", seen_->serial, device_.serial),
           .is_excused = is_excused});
    }
  }

  void compare(const Component& component) {
    const auto& targets = standard_.targets;
    const auto is_its = [&](const Target* target) { return target->component == component.name; };
    if (std::ranges::none_of(targets, is_its)) return;
    if (!is_whole()) verdict_.components[&component] = Compliance::unknown;
    if (seen_ == nullptr) return;
    if (const auto problem = find_variant_problem(component, targets, *seen_)) {
      verdict_.components[&component] = Compliance::unknown;
      if (is_whole())
        add({.kind = Kind::no_variant, .note = obstacle_to(component.name, *seen_).value_or(*problem)}, &component);
      return;
    }
    for (const Target* target : targets) {
      if (!is_its(target) || !target->applies_to(*seen_)) continue;
      verdict_.components.try_emplace(&component, is_proof_ ? Compliance::compliant : Compliance::unknown);
      if (target->is_met_by(seen_->inventory)) continue;
      for (const Expectation& expectation : target->expect) compare(component, expectation);
    }
  }

  void compare(const Component& component, const Expectation& expectation) {
    const Inventory& inventory = seen_->inventory;
    const Target part{.expect = {expectation}};
    if (part.is_met_by(inventory)) return;
    const auto runs_another = [&](const Inventory::value_type* entry) {
      return entry->second && !Target{.expect = {{entry->first, expectation.versions}}}.is_met_by(inventory);
    };
    // A package is known to be missing only from a whole reading.
    const bool differs = (is_whole() && part.can_judge(inventory)) ||
                         std::ranges::any_of(entries_matching(expectation.pattern, inventory), runs_another);
    if (!differs && !is_whole()) return;
    add({.kind = differs ? Kind::differs : Kind::unreadable,
         .entry = expectation.pattern,
         .running = differs ? part.running_versions(inventory).front() : "",
         .wanted = part.wanted_versions().front(),
         .note = obstacle_to(component.name, *seen_).value_or(differs ? "" : "it gives no version")},
        &component);
  }

  /// A ban may name a package as "NAME=VERSION".
  [[nodiscard]] const Ban* ban_on(const Component& component, const std::string& entry,
                                  const std::string& version) const {
    const auto ban_of = [&](std::string_view text) {
      return find_ban(standard_.policy, standard_.profile.name, component.name, text);
    };
    if (const Ban* ban = ban_of(version)) return ban;
    if (component.source != Component::Source::packages) return nullptr;
    return ban_of(fmt::format("{}={}", entry.substr(entry.find('/') + 1), version));
  }

  void look_for_bans(const Component& component) {
    if (std::ranges::count(standard_.policy.banned, component.name, &Ban::component) == 0) return;
    std::vector<std::string_view> patterns{component.inventory_id};
    for (const Target* target : standard_.targets) {
      if (target->component != component.name) continue;
      for (const Expectation& expectation : target->expect) patterns.emplace_back(expectation.pattern);
    }
    for (const std::string_view pattern : patterns) {
      for (const auto* entry : entries_matching(pattern, seen_->inventory)) {
        const auto& [id, version] = *entry;
        if (const Ban* ban = version ? ban_on(component, id, *version) : nullptr)
          add({.kind = Kind::banned, .entry = without_address(id), .running = *version, .note = ban->because},
              &component);
      }
    }
  }

  /// The component that an entry belongs to, and what is expected of the entry. Either may be null.
  [[nodiscard]] std::pair<const Component*, const Expectation*> owner_of(const std::string& entry) const {
    for (const Target* target : standard_.targets) {
      const Component* component = standard_.profile.component(target->component);
      if (component->role != device_.role || !target->applies_to(*seen_)) continue;
      for (const Expectation& expectation : target->expect) {
        if (matches_pattern(expectation.pattern, entry)) return {component, &expectation};
      }
    }
    for (const Component& component : standard_.profile.components) {
      if (component.role == device_.role && matches_pattern(component.inventory_id, entry))
        return {&component, nullptr};
    }
    return {};
  }

  void weigh_inactive(const std::string& entry, const std::string& version) {
    const auto listed = seen_->inventory.find(entry);
    const std::string running = listed == seen_->inventory.end() ? "" : listed->second.value_or("");
    if (!version.empty() && same_version(running, version)) return;
    const auto [component, expectation] = owner_of(entry);
    const bool is_banned = component != nullptr && !version.empty() && ban_on(*component, entry, version) != nullptr;
    const auto is_it = [&](const std::string& wanted) { return same_version(wanted, version); };
    const bool is_wanted = !is_banned && expectation != nullptr && std::ranges::any_of(expectation->versions, is_it);
    const bool is_parked = seen_->staged.contains(entry);
    std::string note = is_parked ? "no restart activates it" : "a restart activates it";
    if (is_wanted) note += ", and it is the wanted version";
    if (is_banned) note += ", and it is banned";
    add({.kind = is_parked || is_wanted ? Kind::staged : Kind::pending,
         .entry = without_address(entry),
         .running = running,
         .wanted = expectation != nullptr ? join(expectation->versions, " or ") : "",
         .inactive = version.empty() ? "unknown" : version,
         .note = std::move(note)},
        component);
  }

  const Device& device_;
  const Evidence& evidence_;
  const Standard& standard_;
  const Observation* seen_;
  bool is_proof_ = false;
  DeviceVerdict verdict_;
};

}  // namespace

Compliance Finding::compliance() const {
  if (kind == Kind::staged || is_excused) return Compliance::unjudged;
  return kind < Kind::staged ? Compliance::drifted : Compliance::unknown;
}

DeviceVerdict judge_device(const Device& device, const Evidence& evidence, const Standard& standard) {
  return Examiner{device, evidence, standard}.run();
}

std::string without_address(const std::string& entry) {
  return std::ranges::count(entry, '/') < 2 ? entry : entry.substr(0, entry.rfind('/') + 1) + '*';
}

}  // namespace podwave::drift
