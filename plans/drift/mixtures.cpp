#include "plans/drift/mixtures.hpp"

#include <algorithm>
#include <set>

#include "plans/base/text.hpp"

namespace podwave::drift {
namespace {

using Versions = std::set<std::string>;

/// Sorts devices by what they run of one entry.
class MixtureSearch {
 public:
  void add(DeviceId device, const Versions& versions, bool is_as_wanted) {
    auto side = std::ranges::find_if(sides_, [&](const Side& other) {
      return (is_as_wanted && other.is_as_wanted) || std::ranges::equal(versions, other.versions, same_version);
    });
    if (side == sides_.end()) side = sides_.insert(side, {versions, is_as_wanted, {}});
    side->devices.push_back(device);
  }

  [[nodiscard]] bool is_mixed() const { return sides_.size() > 1; }

  [[nodiscard]] std::vector<Mixture::Side> sides() const {
    std::vector<Mixture::Side> sides;
    sides.reserve(sides_.size());
    for (const Side& side : sides_)
      sides.push_back({join(std::vector(side.versions.begin(), side.versions.end()), " and "), side.devices});
    std::ranges::stable_sort(sides, std::greater{}, [](const Mixture::Side& side) { return side.devices.size(); });
    return sides;
  }

 private:
  struct Side {
    Versions versions;
    bool is_as_wanted = false;
    std::vector<DeviceId> devices;
  };
  std::vector<Side> sides_;
};

using Seen = std::vector<std::pair<DeviceId, const Observation*>>;

void compare_by_target(const Target& target, const Seen& devices, std::vector<Mixture>& mixtures) {
  for (const Expectation& expectation : target.expect) {
    const Target part{.expect = {expectation}};
    MixtureSearch comparison;
    for (const auto& [id, seen] : devices) {
      if (!target.applies_to(*seen) || !part.can_judge(seen->inventory)) continue;
      Versions versions;
      for (const auto* entry : entries_matching(expectation.pattern, seen->inventory)) versions.insert(*entry->second);
      if (versions.empty() && seen->state != Observation::State::read) continue;
      if (versions.empty()) versions.insert("none");
      comparison.add(id, versions, part.is_met_by(seen->inventory));
    }
    if (comparison.is_mixed()) return mixtures.push_back({target.component, expectation.pattern, comparison.sides()});
  }
}

std::string trait_of(const Observation& seen, std::string_view name) {
  const auto found = seen.traits.find(name);
  return found == seen.traits.end() ? "" : found->second;
}

void compare_by_make(const Component& component, const Seen& devices, std::vector<Mixture>& mixtures) {
  const bool is_software = component.source == Component::Source::packages;
  std::map<Traits, std::map<std::string, MixtureSearch>> by_make;
  for (const auto& [id, seen] : devices) {
    std::map<std::string, Versions> running;
    for (const auto* entry : entries_matching(component.inventory_id, seen->inventory)) {
      if (entry->second && entry->first.find(spelling_mark) == std::string::npos)
        running[without_address(entry->first)].insert(*entry->second);
    }
    auto& comparisons = by_make[{{"manufacturer", trait_of(*seen, "manufacturer")},
                                 {"model", trait_of(*seen, "model")},
                                 {"os", is_software ? trait_of(*seen, "os") : ""}}];
    for (const auto& [entry, versions] : running) comparisons[entry].add(id, versions, false);
  }
  for (const auto& [make, comparisons] : by_make) {
    const auto mixed = std::ranges::find_if(comparisons, [](const auto& entry) { return entry.second.is_mixed(); });
    if (mixed != comparisons.end())
      mixtures.push_back({component.name, mixed->first, mixed->second.sides(), component.role == Role::power});
  }
}

}  // namespace

std::vector<Mixture> find_mixtures(const Fleet& fleet, std::span<const Member> pod, const Standard& standard) {
  std::vector<Mixture> mixtures;
  for (const Component& component : standard.profile.components) {
    Seen devices;
    for (const auto& [id, evidence] : pod) {
      if (fleet[id].role == component.role && evidence.usable() != nullptr) devices.emplace_back(id, evidence.usable());
    }
    if (devices.size() < 2) continue;
    bool is_wanted = false;
    for (const Target* target : standard.targets) {
      if (target->component != component.name) continue;
      is_wanted = true;
      compare_by_target(*target, devices, mixtures);
    }
    if (!is_wanted) compare_by_make(component, devices, mixtures);
  }
  return mixtures;
}

}  // namespace podwave::drift
