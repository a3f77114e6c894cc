#pragma once

#include "cli/render/console.hpp"
#include "plans/planner/planner.hpp"

// `plan --steps`: what one pod's visit would send, found by running it on a twin without faults. Both throw InputError
// if the pod's platform is not emulated.
namespace podwave::cli {

Lines describe_steps(const PlanRequest& request, const Observations& seen, PodId pod);
boost::json::object steps_json(const PlanRequest& request, const Observations& seen, PodId pod);

}  // namespace podwave::cli
