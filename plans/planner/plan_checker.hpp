#pragma once

#include <string>
#include <vector>

#include "plans/fleet.hpp"
#include "plans/plan.hpp"

// Kept apart from the planner, so that each catches the other's mistakes.
namespace podwave {

/// A line for each way in which the plan contradicts itself.
std::vector<std::string> find_flaws(const Plan& plan);

/// A line for each way in which a sound plan does not fit the fleet file.
std::vector<std::string> find_misfits(const Plan& plan, const Fleet& fleet);

}  // namespace podwave
