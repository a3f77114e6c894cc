#include "cli/app/site_controller.hpp"

#include <fmt/core.h>

#include "cli/app/follower.hpp"
#include "cli/campus/dispatcher.hpp"
#include "db/step_times.hpp"
#include "plans/base/host_clock.hpp"

namespace podwave::cli {
namespace {

constexpr std::chrono::seconds smallest_jump{2};

void warn_if_history_is_ahead(Site& site, const Console& console) {
  std::optional<Instant> latest;
  site.database().connection().query("SELECT max(at) FROM events").next(latest);
  if (!latest || *latest - site.now() < smallest_jump * site.fleet().clock.speed) return;
  console.say(
      fmt::format("This host's clock is {} behind the history's last event. Waits that were under way last that "
                  "much longer; if the clock is wrong, set it and start podwave again.",
                  format_duration(*latest - site.now())),
      Tone::warning);
}

}  // namespace

bool has_clock_jumped() {
  return abs(host_clock_lead()) >= smallest_jump;
}

SiteController::SiteController(Site& site, World& world, const db::SiteLock& lock, const Console& console)
    : leading_(site.database().connection(), lock),
      dispatcher_(lock.lease() != nullptr
                      ? std::make_unique<Dispatcher>(site.fleet(), site.workers_by(), site.database(), *lock.lease())
                      : nullptr),
      world_(dispatcher_ ? dispatcher_->world() : world),
      console_(console),
      clock_speed_(site.fleet().clock.speed),
      bans_(dispatcher_ ? *dispatcher_ : static_cast<Executor&>(world.adapters())),
      images_(bans_, world, clock_speed_),
      controller_(site.fleet(), site.database(), dispatcher_ ? bans_ : static_cast<Executor&>(images_), world) {
  db::note_controller_start(site.database().connection(), world.now());
  if (!controller_.is_idle()) warn_if_history_is_ahead(site, console);
  // Nothing is restored here: pods that are half-way must not wait for a download.
  for (const db::RolloutListing& listing : site.database().rollouts()) {
    if (!listing.has_ended() && !dispatcher_) images_.look_ahead(*site.database().plan_of(listing.id));
  }
}

SiteController::~SiteController() = default;

bool SiteController::turn() {
  for (const std::string& damage : images_.take_warnings())
    console_.say("A rollout will wait wherever it needs this: " + damage, Tone::warning);
  if (!has_told_of_jump_ && has_clock_jumped()) {
    has_told_of_jump_ = true;
    const Duration lead = host_clock_lead();
    console_.say(fmt::format("This host's clock was set {} by {}. podwave keeps its own time, for windows and freezes "
                             "too, until its work is done or it is started again.",
                             lead > Duration{} ? "ahead" : "back", format_duration(abs(lead))),
                 Tone::warning);
  }
  const bool is_busy = controller_.turn(world_.now() + Follower::interval * clock_speed_);
  if (dispatcher_ && !is_busy) dispatcher_->flush();
  return is_busy;
}

}  // namespace podwave::cli
