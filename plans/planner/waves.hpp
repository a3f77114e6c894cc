#pragma once

#include <set>

#include "plans/planner/planner.hpp"

namespace podwave {

/// What the pod gets, stepping stones too, as `Plan::position_of` numbers it.
std::set<std::size_t> changed_targets(const Plan& plan, const PlannedPod& pod);

/// Draws the canaries, deals the other pods into waves in the policy's `order`, and puts `plan.pods` in that order.
/// The holdback goes last. A plan that is no update has neither it nor canaries, and keeps the order that it has.
void arrange_in_waves(Plan& plan, const PlanRequest& request, const std::vector<WaveRule>& rules);

}  // namespace podwave
