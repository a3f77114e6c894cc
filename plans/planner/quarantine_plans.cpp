#include "plans/planner/quarantine_plans.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/bans.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/change_book.hpp"
#include "plans/planner/eligibility.hpp"
#include "plans/variants.hpp"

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
    return std::tuple{target.release, target.platform, target.component, target.wanted_versions(), target.match};
  };
  return key(one) == key(other);
}

std::vector<const Target*> targets_for(const Plan& plan, const PlannedPod& pod, Role role) {
  std::vector<const Target*> targets;
  for (const std::size_t position : pod.targets) {
    const Target& target = plan.targets[position];
    if (plan.profile_of(pod).component(target.component)->role == role) targets.push_back(&target);
  }
  return targets;
}

Traveller plan_device(const Plan& plan, const PlannedPod& pod, PlannedDevice& device, Role role,
                      const Observation& seen) {
  const auto refuse = [&](const std::string& cause) {
    return InputError{printable(fmt::format("{} cannot be repaired: {}", device.name, cause))};
  };
  const Profile& profile = plan.profile_of(pod);
  device.serial = seen.serial;
  device.traits = traits_for_steps(profile, seen);
  device.traits.merge(Traits{seen.traits});
  if (seen.state != Observation::State::read) device.traits.emplace(unread_trait, name_of(seen.state));
  const auto targets = targets_for(plan, pod, role);
  Traveller traveller{role, &seen};
  for (const Target* target : targets) {
    const Component& component = *profile.component(target->component);
    // The cards of a host that is down are unknown. They are judged once it is up.
    const bool are_cards_unknown = target->match.contains(psid_key) && seen.state != Observation::State::read;
    if (const auto problem = find_variant_problem(component, targets, seen); problem && !are_cards_unknown)
      throw refuse(*problem);
    if (!target->applies_to(seen) || target->is_met_by(seen.inventory)) continue;
    if (const auto obstacle = obstacle_to(component.name, seen)) throw refuse(*obstacle);
    traveller.moves.push_back({target, target->running_versions(seen.inventory)});
  }
  return traveller;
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
  require_known_bans(request.profiles, request.policy);
  plan.rules = rules_for(plan.profiles, request.rules.get());
  ChangeBook book{plan};
  for (PlannedPod& pod : plan.pods) {
    const PodBaseline& baseline = baselines.at(*fleet.find_pod(pod.name));
    pod.baseline = baseline.rollouts;
    for (Target target : baseline.targets) {
      // A spare may come with newer firmware.
      target.downgrade = true;
      pod.targets.push_back(position_in(plan.targets, target, is_same_target));
    }
    const auto role_of = [&](const PlannedDevice& device) { return fleet[*fleet.find_device(device.name)].role; };
    std::erase_if(pod.devices, [&](const PlannedDevice& device) {
      return !takes_part(plan.profile_of(pod), role_of(device), baseline.targets);
    });
    std::vector<Traveller> travellers;
    travellers.reserve(pod.devices.size());
    for (PlannedDevice& device : pod.devices)
      travellers.push_back(
          plan_device(plan, pod, device, role_of(device), observations.at(*fleet.find_device(device.name))));
    auto changes = book.enter(plan.profile_of(pod), std::move(travellers));
    if (!changes)
      throw InputError{
          printable(fmt::format("there is no way to repair {}: {}; `podwave baseline adopt` gives it another baseline",
                                pod.name, changes.error()))};
    for (std::size_t index = 0; index < pod.devices.size(); ++index)
      pod.devices[index].changes = std::move((*changes)[index]);
  }
  return plan;
}

}  // namespace podwave
