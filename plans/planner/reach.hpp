#pragma once

#include "plans/planner/step_graph.hpp"

// How much of a pod its changes make it necessary to drain.
namespace podwave {

/// Whether the policy's `update_under_jobs` counts. It does not once something has gone wrong.
enum class OptIn { heeded, ignored };

/// Lowers the work's reach as far as its changes allow. For `tray`, only the devices that change are left in it.
void narrow(PodWork& work, OptIn opt_in);

/// The reach of a pod's visit, if its devices are still as planned for.
Disruption planned_reach(const Fleet& fleet, const Plan& plan, const Policy& policy, const PlannedPod& pod);

}  // namespace podwave
