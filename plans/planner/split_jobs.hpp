#pragma once

#include "plans/planner/planner.hpp"

namespace podwave {

/// The running jobs whose planned pods are in several waves, or are more than the limits let go at once.
std::vector<SplitJob> find_split_jobs(const Plan& plan, const PlanRequest& request);

}  // namespace podwave
