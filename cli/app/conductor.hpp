#pragma once

#include "cli/app/site.hpp"
#include "cli/app/world.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"

namespace podwave::cli {

std::optional<db::RolloutListing> listing_of(Site& site, const Plan& plan);

/// What a command waits for.
struct Vigil {
  RolloutId rollout;
  /// The history is followed from after this entry.
  std::int64_t last_seen = 0;
  /// Asked again only once the database has changed.
  std::function<bool()> is_over;
  /// Set to put a stepwise rollout's questions to the person at the terminal.
  std::optional<Asker> questioner;
};

/// As the controller, or following the one that is running and taking over if that ends. If it is interrupted, it says
/// so and gives the exit code. The world is replaced whenever a controller has had to be.
std::optional<ExitCode> see_through(Site& site, std::unique_ptr<World>& world, const Vigil& vigil,
                                    const Console& console);

/// Warns that a command which becomes the controller carries these on too.
void warn_of_unfinished(Site& site, const Console& console);

/// Submits the plan and sees it to its rest. Then reports it.
ExitCode conduct(Site& site, std::unique_ptr<World>& world, const Plan& plan, const Asker& asker, Manner manner,
                 const Console& console);

/// Prints the report of a rollout that has come to rest.
ExitCode report_rest(const Site& site, const RolloutSnapshot& rollout, const Console& console);

/// With `wait`, first gives the notices that are under way a few seconds.
void warn_of_lost_notices(World& world, bool wait, const Console& console);

}  // namespace podwave::cli
