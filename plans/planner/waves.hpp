#pragma once

#include <set>

#include "plans/plan.hpp"

namespace podwave {

/// The positions in `Plan::targets` that the pod moves to.
std::set<std::size_t> changed_targets(const Plan& plan, const PlannedPod& pod);

/// Draws the canaries, deals the other pods into the policy's waves at random, and puts `plan.pods` in that order.
void arrange_in_waves(Plan& plan);

}  // namespace podwave
