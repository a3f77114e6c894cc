#pragma once

#include "cli/render/console.hpp"
#include "plans/fleet.hpp"
#include "plans/plan.hpp"

namespace podwave::cli {

/// What would change, the way back, the waves, the rules and the forecast, ending in a count.
/// `forecast_basis` is what the forecast went by, if that is known.
Lines describe_plan(const Plan& plan, const Fleet& fleet, std::string_view forecast_basis = {});
boost::json::object plan_json(const Plan& plan, const Fleet& fleet);
/// Into quarantine or out of it, with nothing installed or tested: there is no forecast worth showing.
bool only_moves_hardware(const Plan& plan);

}  // namespace podwave::cli
