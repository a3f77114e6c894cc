#pragma once

#include "plans/planner/planner.hpp"

namespace podwave {

/// Runs the engine on the plan with the profiles' durations, each varied by up to 10%.
/// Throws InputError if the plan could never finish.
Forecast forecast(const Fleet& fleet, const Plan& plan, Observations observations, const Quarantined& quarantined);

}  // namespace podwave
