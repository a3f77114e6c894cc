#include "cli/app/site_controller.hpp"

#include "cli/app/follower.hpp"
#include "db/step_times.hpp"

namespace podwave::cli {

SiteController::SiteController(Site& site, World& world, const Console& console)
    : world_(world),
      console_(console),
      clock_speed_(site.fleet().clock.speed),
      bans_(world.adapters()),
      images_(bans_, world, clock_speed_),
      controller_(site.fleet(), site.database(), images_, world) {
  db::note_controller_start(site.database().connection(), world.now());
  // Nothing is restored here: pods that are half-way must not wait for a download.
  for (const db::RolloutListing& listing : site.database().rollouts()) {
    if (!listing.has_ended()) images_.look_ahead(*site.database().plan_of(listing.id));
  }
}

bool SiteController::turn() {
  for (const std::string& damage : images_.take_warnings())
    console_.say("A rollout will wait wherever it needs this: " + damage, Tone::warning);
  return controller_.turn(world_.now() + Follower::interval * clock_speed_);
}

}  // namespace podwave::cli
