#include "db/baselines.hpp"

#include <algorithm>

namespace podwave::db {

PodBaseline Baselines::of(PodId pod, const Profile& profile, const Release& fallback) {
  PodBaseline baseline;
  std::map<std::string, RolloutId> latest;
  for (const Baseline& entry : settled_) {
    if (entry.pod != pod) continue;
    baseline.rollouts.insert(entry.rollout);
    latest[entry.component] = std::max(latest[entry.component], entry.rollout);
  }
  for (const Component& component : profile.components) {
    const auto settled = latest.find(component.name);
    const std::size_t known = baseline.targets.size();
    std::ranges::copy_if(settled != latest.end() ? database_.plan_of(settled->second)->targets : fallback.targets,
                         std::back_inserter(baseline.targets), [&](const Target& target) {
                           return target.platform == profile.name && target.component == component.name;
                         });
    if (baseline.targets.size() > known) continue;
    for (const Target* target : found_with(pod, component.name)) baseline.targets.push_back(*target);
  }
  return baseline;
}

const Target* Baselines::search(const std::function<const Target*(const Plan&)>& look) {
  auto listings = database_.rollouts();
  std::ranges::reverse(listings);
  for (const RolloutListing& listing : listings) {
    if (const Target* found = look(*database_.plan_of(listing.id))) return found;
  }
  return nullptr;
}

std::vector<const Target*> Baselines::found_with(PodId pod, const std::string& component) {
  std::vector<const Target*> found;
  search([&](const Plan& plan) -> const Target* {
    const auto planned = std::ranges::find(plan.pods, fleet_[pod].name, &PlannedPod::name);
    if (planned == plan.pods.end()) return nullptr;
    for (const PlannedDevice& device : planned->devices) {
      for (const ChangeId change : device.changes) {
        const Target* way_back = plan.way_back_of(change);
        if (way_back == nullptr || way_back->component != component) continue;
        const auto is_other_variant = [&](const Target* other) {
          return other->release == way_back->release && other->match != way_back->match;
        };
        if (std::ranges::all_of(found, is_other_variant)) found.push_back(way_back);
      }
    }
    if (found.empty()) return nullptr;
    // Cards of another kind may have run the release already.
    for (const Target& target : plan.targets) {
      if (target.platform != planned->platform || target.component != component || !target.match.contains(psid_key))
        continue;
      const auto is_its = [&](ChangeId change) { return &plan.target_of(change) == &target; };
      const auto has_it = [&](const PlannedDevice& device) { return std::ranges::any_of(device.changes, is_its); };
      if (std::ranges::none_of(planned->devices, has_it)) found.push_back(&target);
    }
    return found.front();
  });
  return found;
}

const Target* Baselines::known_target(const std::string& platform, const std::string& component,
                                      const std::vector<const Inventory*>& running) {
  const auto fits = [&](const Target& target) {
    return target.platform == platform && target.component == component &&
           std::ranges::all_of(running, [&](const Inventory* inventory) { return target.is_met_by(*inventory); });
  };
  return search([&](const Plan& plan) -> const Target* {
    for (const auto* targets : {&plan.targets, &plan.previous}) {
      if (const auto found = std::ranges::find_if(*targets, fits); found != targets->end()) return &*found;
    }
    return nullptr;
  });
}

}  // namespace podwave::db
