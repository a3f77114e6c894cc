#pragma once

#include "cli/render/console.hpp"
#include "plans/planner/planner.hpp"

namespace podwave::cli {

/// Throws InputError if a package that the plan may send, on its way back too, is damaged, disagrees with its release
/// or matches no device. Warns of what could not be compared. The images must be there.
void require_fitting_packages(const Plan& plan, const Fleet& fleet, const Observations& observations,
                              const Console& console);

/// For a plan that has no id yet: drops the spare changes that would send such a package.
void drop_unfit_spares(Plan& plan, const Fleet& fleet, const Observations& observations, const Console& console);

}  // namespace podwave::cli
