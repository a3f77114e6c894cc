#pragma once

#include <set>

#include "plans/planner/planner.hpp"

namespace podwave {

/// The positions in `Plan::targets` that the pod moves to.
std::set<std::size_t> changed_targets(const Plan& plan, const PlannedPod& pod);

/// Draws the canaries, deals the other pods into waves in the policy's `order`, and puts `plan.pods` in that order.
void arrange_in_waves(Plan& plan, const PlanRequest& request, const std::vector<WaveRule>& rules);

}  // namespace podwave
