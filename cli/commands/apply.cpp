#include <algorithm>
#include <thread>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/follower.hpp"
#include "cli/app/interrupt.hpp"
#include "cli/app/planning.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/plan_view.hpp"
#include "cli/render/progress_view.hpp"
#include "cli/render/report_view.hpp"
#include "db/site_lock.hpp"
#include "orchestrator/controller.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/plan_checker.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::cli {
namespace {

std::shared_ptr<const Plan> plan_to_apply(Site& site, const ApplyOptions& options) {
  if (options.plan.empty() == options.rollout.empty()) {
    throw InputError{"name either a plan file, or with --rollout a rollout to continue"};
  }
  if (options.plan.empty()) return site.rollouts(options.rollout).front().record.plan;
  return std::make_shared<const Plan>(read_plan(read_file(options.plan), options.plan));
}

std::optional<db::RolloutListing> listing_of(Site& site, const Plan& plan) {
  const auto listings = site.database().rollouts();
  const auto found = std::ranges::find(listings, plan.id, &db::RolloutListing::plan_id);
  return found == listings.end() ? std::nullopt : std::optional{*found};
}

void require_fit(Site& site, const Plan& plan) {
  Lines misfits;
  for (const std::string& misfit : find_misfits(plan, site.fleet())) misfits.push_back({"  " + misfit});
  if (!misfits.empty()) throw InputError{as_message("the plan does not fit fleet.yaml:", shortened(misfits))};
  // Whoever becomes the controller carries every unfinished rollout, so those must fit too.
  const Engine trial{site.fleet(), site.database().load()};
}

/// Runs the controller, or follows the one that is running and takes over if that ends. False if interrupted.
bool see_through(Site& site, World& world, const Plan& plan, const Asker& asker, const Console& console) {
  db::Database& database = site.database();
  db::SiteLock lock{database_file};
  const GentleInterrupt interrupt;
  const std::int64_t last_seen = database.journal().last_id();
  const RolloutId id = database.submit(plan, asker);
  if (!lock.try_take()) console.say("Another podwave is this site's controller and takes the plan up; following it.");
  Follower follower{database, id, last_seen, site.fleet().clock.speed, Follower::Detail::every_change};

  const auto is_at_rest = [&] {
    const auto listing = listing_of(site, plan);
    return !listing->is_asked_for && listing->state != RolloutState::running;
  };
  while (!interrupt.was_asked() && !lock.try_take() && !is_at_rest()) {
    follower.refresh(site.now());
    std::this_thread::sleep_for(Follower::interval);
  }
  if (!interrupt.was_asked() && lock.try_take()) {
    Controller controller{site.fleet(), database, world.adapters(), world};
    const Duration attention_span = Follower::interval * site.fleet().clock.speed;
    while (!interrupt.was_asked() && controller.turn(world.now() + attention_span)) follower.refresh_if_due(site.now());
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

ExitCode report_rest(const Site& site, const RolloutSnapshot& rollout, const Console& console) {
  console.say("");
  console.wants_json() ? console.result(report_json(rollout, site.now()))
                       : console.result(describe_report(rollout, site.now()));
  return exit_code_of(rollout);
}

}  // namespace

ExitCode run_apply(const ApplyOptions& options, const Console& console) {
  Site site{NamedFiles::must_exist};
  const auto plan = plan_to_apply(site, options);
  const auto known = listing_of(site, *plan);
  const auto so_far = known ? site.database().rollout(known->id) : std::nullopt;
  if (known && known->has_ended()) {
    console.say("This plan's rollout has ended, so nothing was done. For another try, plan again.");
    return report_rest(site, *so_far, console);
  }
  require_fit(site, *plan);
  if (plan->pods.empty()) {
    console.say("The plan changes nothing.");
    return report_rest(
        site, {{.name = plan->release, .plan = plan, .state = RolloutState::completed, .ended = Instant{}}}, console);
  }

  require_images(*plan);
  const auto world = make_real_world(site.fleet());
  if (so_far) {
    // No preflight: its devices may be half-way through a restart.
    console.say(describe_progress(*so_far, site.now(), site.fleet().clock.speed));
    console.say(describe_trouble(*so_far));
  } else {
    preflight(site, *world, *plan, console);
    console.say(describe_plan(*plan, site.fleet().present_pods()));
  }
  console.say("");
  if (!options.yes) console.confirm(so_far ? "Continue this rollout?" : "Drain and update these pods?");

  const Asker asker{person(), printable(options.reason), printable(options.ticket)};
  const bool is_at_rest = see_through(site, *world, *plan, asker, console);
  const auto rollout = site.database().rollout(listing_of(site, *plan)->id);
  return is_at_rest ? report_rest(site, rollout.value(), console) : report_interruption(site, rollout, console);
}

}  // namespace podwave::cli
