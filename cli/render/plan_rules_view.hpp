#pragma once

#include "cli/render/console.hpp"
#include "plans/fleet.hpp"
#include "plans/plan.hpp"

namespace podwave::cli {

/// The limits, the calendar and the other rules that the plan runs under.
Lines describe_rules(const Plan& plan, const Fleet& fleet);
boost::json::object rules_json(const Policy& policy);

}  // namespace podwave::cli
