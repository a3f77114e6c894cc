#pragma once

#include "cli/app/site.hpp"
#include "cli/app/world.hpp"
#include "cli/render/console.hpp"
#include "plans/planner/quarantine_plans.hpp"

namespace podwave::cli {

/// Reads the hardware and its pods, and plans its way to their baselines. Says what is swapped, unreadable or worn out.
/// Throws if it could not end up running what the rest of its pod does.
Plan plan_repair(Site& site, World& world, const QuarantineRequest& request, const Release& fallback,
                 const Console& console);

}  // namespace podwave::cli
