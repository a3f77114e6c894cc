#include "plans/planner/reach.hpp"

#include <algorithm>

#include "plans/planner/leg.hpp"

namespace podwave {
namespace {

Disruption widest_class(const PodWork& work, OptIn opt_in) {
  std::optional<Disruption> widest;
  for (const DeviceWork& member : work.devices) {
    for (const ChangeId change : member.changes) {
      const Component& component = *work.profile.component(work.plan.target_of(change).component);
      const bool is_allowed = opt_in == OptIn::heeded && component.may_go_under_jobs &&
                              std::ranges::count(work.policy.update_under_jobs, component.name) > 0;
      widest = std::max(widest.value_or(Disruption::none), is_allowed ? Disruption::none : component.disrupts);
      if (widest == Disruption::pod) return Disruption::pod;
    }
  }
  // With nothing to change, the visit is there for its gates.
  return widest.value_or(Disruption::pod);
}

}  // namespace

void narrow(PodWork& work, OptIn opt_in) {
  const Disruption widest = widest_class(work, opt_in);
  if (widest == Disruption::pod) return;
  if (widest == Disruption::none) {
    work.reach = Disruption::none;
    const auto harms = [](const PodWork& leg) { return Leg{leg, {.first = true, .last = true}}.has_harmful_step(); };
    if (std::ranges::any_of(legs_of(work), harms)) work.reach = Disruption::pod;
    return;
  }
  const auto is_tray = [&](const DeviceWork& member) { return work.fleet[member.device].role == Role::compute; };
  const auto is_unchanged = [](const DeviceWork& member) { return member.changes.empty(); };
  const bool spares_a_tray = std::ranges::any_of(
      work.devices, [&](const DeviceWork& member) { return is_tray(member) && is_unchanged(member); });
  const bool changes_only_trays = std::ranges::all_of(
      work.devices, [&](const DeviceWork& member) { return is_tray(member) || is_unchanged(member); });
  if (!spares_a_tray || !changes_only_trays) return;
  work.reach = Disruption::tray;
  std::erase_if(work.devices, is_unchanged);
}

Disruption planned_reach(const Fleet& fleet, const Plan& plan, const Policy& policy, const PlannedPod& pod) {
  if (!plan.takes_serving_pods()) return pod.is_partial ? Disruption::tray : Disruption::pod;
  PodWork work{fleet, plan, policy, pod, plan.profile_of(pod)};
  work.devices.reserve(pod.devices.size());
  for (const PlannedDevice& device : pod.devices)
    work.devices.push_back({fleet.find_device(device.name).value(), device.changes});
  narrow(work, OptIn::heeded);
  return work.reach;
}

}  // namespace podwave
