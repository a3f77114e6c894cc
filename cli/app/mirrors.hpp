#pragma once

#include "cli/render/console.hpp"
#include "plans/fleet.hpp"
#include "plans/plan.hpp"

namespace podwave::cli {

/// Fetches from the pods' mirrors what a BMC may be told to fetch there. Throws DeviceTrouble if a file is not the
/// release's image. It only warns of one that it cannot get: only the BMCs may reach a mirror, and most never use it.
void check_mirrors(const Fleet& fleet, const Plan& plan, const Console& console);

}  // namespace podwave::cli
