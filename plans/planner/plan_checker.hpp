#pragma once

#include <functional>
#include <string>
#include <vector>

#include "plans/fleet.hpp"
#include "plans/plan.hpp"

// Kept apart from the planner, so that each catches the other's mistakes.
namespace podwave {

/// A line for each way in which the plan contradicts itself.
std::vector<std::string> find_flaws(const Plan& plan);

/// A line for each way in which a sound plan does not fit the fleet file.
std::vector<std::string> find_misfits(const Plan& plan, const Fleet& fleet);

/// Names a rule of the plan that these changes would break, on a pod whose devices run what was observed.
std::optional<std::string> find_broken_rule(const Fleet& fleet, const Plan& plan, const PlannedPod& pod,
                                            const std::map<DeviceId, std::vector<ChangeId>>& changes,
                                            const std::map<DeviceId, Observation>& observations);

/// Names a device that has come into service in the pod since the plan, and would be left behind on its old versions.
std::optional<std::string> find_unplanned(const Fleet& fleet, const Plan& plan, const PlannedPod& pod,
                                          const std::function<bool(DeviceId)>& is_in_service);

}  // namespace podwave
