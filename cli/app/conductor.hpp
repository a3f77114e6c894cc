#pragma once

#include "cli/app/site.hpp"
#include "cli/app/world.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"

namespace podwave::cli {

std::optional<db::RolloutListing> listing_of(Site& site, const Plan& plan);

/// Submits the plan and sees it to its rest: as the controller, or following the one that is running and taking over
/// if that ends. Then reports it.
ExitCode conduct(Site& site, World& world, const Plan& plan, const Asker& asker, Manner manner, const Console& console);

/// Prints the report of a rollout that has come to rest.
ExitCode report_rest(const Site& site, const RolloutSnapshot& rollout, const Console& console);

/// With `wait`, first gives the notices that are under way a few seconds.
void warn_of_lost_notices(World& world, bool wait, const Console& console);

}  // namespace podwave::cli
