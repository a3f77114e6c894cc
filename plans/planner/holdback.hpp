#pragma once

#include "plans/planner/planner.hpp"

namespace podwave {

/// Draws the policy's holdback from each platform, and takes those pods out of `plan.pods`. It leaves the named
/// canaries, the pods that a wave selects, and for every change a pod to try it on. So it may fall short.
std::vector<PlannedPod> take_holdback(Plan& plan, const PlanRequest& request, const std::vector<WaveRule>& rules);

}  // namespace podwave
