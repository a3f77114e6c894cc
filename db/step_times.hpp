#pragma once

#include "db/connection.hpp"
#include "orchestrator/forecast_executor.hpp"
#include "plans/plan.hpp"

namespace podwave::db {

void note_controller_start(Connection& connection, Instant at);

/// From the latest visits to pods of the plan's platforms. A step that has run too seldom to go by is left out.
StepTimes read_step_times(Connection& connection, const Plan& plan);

}  // namespace podwave::db
