#pragma once

#include "orchestrator/forecast_executor.hpp"
#include "plans/planner/planner.hpp"

namespace podwave {

/// Runs the engine on the plan, with the profiles' durations. Throws InputError if the plan could never finish.
Forecast forecast(const Fleet& fleet, const Plan& plan, const Quarantined& quarantined,
                  const Assumptions& assumed = {});

}  // namespace podwave
