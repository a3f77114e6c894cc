#include "plans/planner/quarantine_plans.hpp"

#include <algorithm>

namespace podwave {
namespace {

template <class Item, class Same>
std::size_t position_in(std::vector<Item>& items, const Item& item, Same same) {
  const auto found = std::ranges::find_if(items, [&](const Item& other) { return same(item, other); });
  if (found != items.end()) return static_cast<std::size_t>(found - items.begin());
  items.push_back(item);
  return items.size() - 1;
}

bool is_same_target(const Target& one, const Target& other) {
  const auto key = [](const Target& target) {
    return std::tuple{target.release, target.platform, target.component, target.wanted_versions()};
  };
  return key(one) == key(other);
}

}  // namespace

std::vector<DeviceId> members_of(const QuarantineRequest& request, const Hardware& hardware) {
  if (!hardware.trays.empty()) return hardware.trays;
  const Pod& pod = request.fleet[hardware.pod];
  std::vector<DeviceId> members;
  std::ranges::copy_if(pod.devices, std::back_inserter(members), [&](DeviceId id) {
    const Device& device = request.fleet[id];
    return device.state == HardwareState::active && request.profiles.at(pod.platform)->has_steps(device.role);
  });
  return members;
}

Plan make_quarantine_plan(const QuarantineRequest& request, Purpose purpose) {
  const Fleet& fleet = request.fleet;
  const std::string name{name_of(purpose)};
  Plan plan{.site = fleet.name, .release = name, .policy = request.policy, .waves = {{name}}, .purpose = purpose};
  for (const Hardware& hardware : request.hardware) {
    const Pod& pod = fleet[hardware.pod];
    plan.profiles.emplace(pod.platform, request.profiles.at(pod.platform));
    PlannedPod planned{.name = pod.name, .platform = pod.platform, .is_partial = !hardware.trays.empty()};
    for (const DeviceId member : members_of(request, hardware)) {
      planned.devices.push_back({.name = fleet[member].name});
      planned.gpus += static_cast<std::size_t>(fleet[member].gpus);
    }
    plan.pods.push_back(std::move(planned));
  }
  return plan;
}

Plan make_repair(const QuarantineRequest& request, const std::map<PodId, PodBaseline>& baselines,
                 const Observations& observations) {
  const Fleet& fleet = request.fleet;
  Plan plan = make_quarantine_plan(request, Purpose::repair);
  for (PlannedPod& pod : plan.pods) {
    const PodBaseline& baseline = baselines.at(*fleet.find_pod(pod.name));
    pod.baseline = baseline.rollouts;
    for (Target target : baseline.targets) {
      // A spare may come with newer firmware.
      target.downgrade = true;
      pod.targets.push_back(position_in(plan.targets, target, is_same_target));
    }
    for (PlannedDevice& device : pod.devices) {
      const DeviceId id = *fleet.find_device(device.name);
      const Observation& seen = observations.at(id);
      device.serial = seen.serial;
      for (const std::size_t position : pod.targets) {
        const Target& target = plan.targets[position];
        if (plan.profile_of(pod).component(target.component)->role != fleet[id].role ||
            target.is_met_by(seen.inventory))
          continue;
        device.changes.emplace_back(
            position_in(plan.changes, Change{position, target.running_versions(seen.inventory)}, std::equal_to{}));
      }
    }
  }
  return plan;
}

Observations once_repaired(const Fleet& fleet, const Plan& repair) {
  Observations observations;
  for (const PlannedPod& pod : repair.pods) {
    for (const PlannedDevice& device : pod.devices) {
      const DeviceId id = *fleet.find_device(device.name);
      Inventory& inventory = observations[id].inventory;
      for (const std::size_t position : pod.targets) {
        const Target& target = repair.targets[position];
        if (repair.profile_of(pod).component(target.component)->role != fleet[id].role) continue;
        for (const Expectation& expected : target.expect) inventory[expected.pattern] = expected.versions.front();
      }
    }
  }
  return observations;
}

}  // namespace podwave
