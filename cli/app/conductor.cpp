#include "cli/app/conductor.hpp"

#include <algorithm>
#include <thread>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/follower.hpp"
#include "cli/app/interrupt.hpp"
#include "cli/app/site_controller.hpp"
#include "cli/app/write_outage.hpp"
#include "cli/render/report_view.hpp"
#include "db/site_lock.hpp"
#include "orchestrator/summary.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// Puts a stepwise rollout's questions to the person at the terminal, one at a time, without holding up the controller.
class Questioner {
 public:
  Questioner(db::Database& database, RolloutId rollout, Asker asker, const Console& console)
      : database_(database), rollout_(rollout), asker_(std::move(asker)), console_(console) {}

  /// Returns whether a question is waiting for its answer.
  bool attend() {
    if (asked_) {
      const auto answer = console_.typed_answer();
      if (!answer) return true;
      if (*answer) sent_ = database_.submit(rollout_, *asked_, asker_);
      if (!*answer) console_.say("It waits. Ctrl-C leaves the rollout as it is, and `podwave abort` ends it.");
      asked_.reset();
    }
    if (sent_ && !database_.answer_to(*sent_)) return false;
    const auto questions = database_.questions(rollout_);
    if (questions.empty()) return false;
    const db::Question& next = questions.front();
    console_.ask(fmt::format("Begin {} on {}{}?", next.permit.step, next.pod,
                             next.kind != VisitKind::update ? ", to roll it back" : ""));
    asked_ = next.permit;
    return true;
  }

 private:
  db::Database& database_;
  RolloutId rollout_;
  Asker asker_;
  const Console& console_;
  std::optional<Permit> asked_;
  std::optional<RequestId> sent_;
};

bool is_at_rest(Site& site, const Plan& plan) {
  const auto listing = listing_of(site, plan);
  if (listing->is_asked_for || listing->state == RolloutState::running) return false;
  return listing->state != RolloutState::paused || !site.database().rollout(listing->id)->record.paused_by_person;
}

/// False if interrupted.
bool attend_to(Site& site, std::unique_ptr<World>& world, const Vigil& vigil, const Console& console) {
  db::Database& database = site.database();
  db::SiteLock lock{site_database()};
  const GentleInterrupt interrupt;
  if (!lock.try_take()) {
    console.say(lock.may_be_taken() || site.has_controller()
                    ? "Another podwave is this site's controller and takes this up; following it."
                    : "No controller is running, and this login may not be one. Waiting for `podwave serve`.");
  }
  const int speed = site.fleet().clock.speed;
  Follower follower{database, vigil.rollout, vigil.last_seen, speed,
                    vigil.questioner ? Follower::Detail::plain_lines : Follower::Detail::every_change};
  Questioner questioner{database, vigil.rollout, vigil.questioner.value_or(Asker{}), console};
  const auto attend = [&] {
    if (!vigil.questioner || !questioner.attend()) follower.refresh_if_due(site.now());
  };
  std::optional<std::int64_t> not_over_at;
  const auto is_over = [&] {
    const std::int64_t revision = database.revision();
    if (not_over_at == revision) return false;
    if (vigil.is_over()) return true;
    not_over_at = revision;
    return false;
  };

  const auto control = [&] {
    SiteController controller{site, *world, lock, console};
    while (!interrupt.was_asked() && controller.turn() && !(controller.is_idle() && is_over())) attend();
    // Waiting runs the adapters' tasks too, and after an interruption nothing more may be sent.
    warn_of_lost_notices(controller.world(), !interrupt.was_asked(), console);
  };
  for (WriteOutage outage{interrupt, console}; !interrupt.was_asked();) {
    try {
      while (!interrupt.was_asked() && !lock.try_take() && !is_over()) {
        attend();
        std::this_thread::sleep_for(Follower::interval);
      }
      if (!interrupt.was_asked() && lock.try_take()) control();
      break;
    } catch (const db::Unwritable& failure) {
      lock.give_up();
      if (lock.lease() == nullptr) world = make_real_world(site);
      outage.wait_after(failure);
    }
  }
  follower.refresh(site.now());
  return !interrupt.was_asked();
}

ExitCode report_interruption(Site& site, const std::optional<RolloutSnapshot>& rollout, const Console& console) {
  if (site.has_controller()) {
    console.say("Interrupted. The rollout goes on under the other podwave; `podwave status` shows it.", Tone::warning);
  } else if (rollout) {
    const Summary summary = summarise(*rollout, site.now());
    const std::size_t drained =
        summary.count(PodState::draining) + summary.count(PodState::updating) + summary.count(PodState::rolling_back);
    console.say(
        {{"Interrupted. Nothing more is sent; what devices have begun, they finish by themselves.", Tone::warning},
         {fmt::format("{} left drained until you continue with {}.", count_of(drained, "pod"),
                      command_to_continue(rollout->record)),
          Tone::warning}});
  }
  if (rollout && console.wants_json()) console.result(report_json(*rollout, site.now()));
  return ExitCode::interrupted;
}

}  // namespace

std::optional<db::RolloutListing> listing_of(Site& site, const Plan& plan) {
  const auto listings = site.database().rollouts();
  const auto found = std::ranges::find(listings, plan.id, &db::RolloutListing::plan_id);
  return found == listings.end() ? std::nullopt : std::optional{*found};
}

std::optional<ExitCode> see_through(Site& site, std::unique_ptr<World>& world, const Vigil& vigil,
                                    const Console& console) {
  if (attend_to(site, world, vigil, console)) return std::nullopt;
  return report_interruption(site, site.database().rollout(vigil.rollout), console);
}

void warn_of_unfinished(Site& site, const Console& console) {
  if (!site.has_history() || site.has_controller()) return;
  for (const db::RolloutListing& listing : site.database().rollouts()) {
    if (listing.state != RolloutState::running) continue;
    console.say(
        fmt::format("Rollout {0} is unfinished and goes on too, unless you first run `podwave pause --rollout {0}`.",
                    listing.name),
        Tone::warning);
  }
}

ExitCode conduct(Site& site, std::unique_ptr<World>& world, const Plan& plan, const Asker& asker, Manner manner,
                 const Console& console) {
  const std::int64_t last_seen = site.database().journal().last_id();
  const Vigil vigil{site.database().submit(plan, asker, manner), last_seen, [&] { return is_at_rest(site, plan); },
                    manner.stepwise ? std::optional{asker} : std::nullopt};
  if (const auto interrupted = see_through(site, world, vigil, console)) return *interrupted;
  const auto rollout = site.database().rollout(vigil.rollout);
  if (!rollout) throw InputError{"the running controller refused the plan, as its fleet file is not this one"};
  return report_rest(site, *rollout, console);
}

ExitCode report_rest(const Site& site, const RolloutSnapshot& rollout, const Console& console) {
  console.say("");
  console.wants_json() ? console.result(report_json(rollout, site.now()))
                       : console.result(describe_report(rollout, site.now()));
  return exit_code_of(rollout);
}

void warn_of_lost_notices(World& world, bool wait, const Console& console) {
  for (const std::string& line : world.adapters().undelivered_notices(wait)) console.say(line, Tone::warning);
}

}  // namespace podwave::cli
