#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/follower.hpp"
#include "cli/app/interrupt.hpp"
#include "cli/app/package_fit.hpp"
#include "cli/app/plan_images.hpp"
#include "cli/app/planning.hpp"
#include "cli/app/rehearsable_policy.hpp"
#include "cli/app/rehearsal_history.hpp"
#include "cli/app/site_history.hpp"
#include "cli/app/trailing_store.hpp"
#include "cli/app/twin.hpp"
#include "cli/render/report_view.hpp"
#include "cli/render/truth_view.hpp"
#include "orchestrator/controller.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// A fault may have a BMC away for some minutes, after which a person would scan again.
Observations scan_patiently(Twin& twin, const Profiles& profiles, std::vector<DeviceId> devices) {
  constexpr int most_scans = 4;
  Observations observations;
  for (int scans = 0; scans < most_scans && !devices.empty(); ++scans) {
    if (scans > 0) twin.adapters().wait(twin.now() + std::chrono::minutes{5});
    for (auto& [device, seen] : scan(twin, profiles, devices)) observations[device] = std::move(seen);
    std::erase_if(devices, [&](DeviceId id) { return observations.at(id).state == Observation::State::read; });
  }
  return observations;
}

Plan plan_for(Twin& twin, const PlanRequest& site_request, RehearsalHistory& history, const Console& console) {
  PlanRequest request{twin.fleet(),      site_request.profiles,    site_request.release, site_request.policy,
                      site_request.pods, site_request.quarantined, site_request.seed};
  Observations observations = scan_patiently(twin, request.profiles, devices_to_read(request));
  require_read(twin.fleet(), observations, "the rehearsal could not plan");
  history.note_scan(observations);
  request.workload = twin.adapters().workload();
  Plan plan = make_plan(request, observations);
  require_at_hand(plan, console);
  drop_unfit_spares(plan, twin.fleet(), observations, console);
  require_fitting_packages(plan, twin.fleet(), observations, console);
  return finish_plan(std::move(plan), request, observations, "rehearsal", twin.now());
}

/// Empty if interrupted.
std::optional<RolloutSnapshot> roll_out(Twin& twin, const Plan& plan, db::Database& database) {
  const GentleInterrupt interrupt;
  const RolloutId id = database.submit(plan, {plan.author}, {.approvals_given = true});
  Follower follower{database, id, 0, 1, Follower::Detail::rollout_only};
  TrailingStore store{database, [&follower](Instant now) { follower.refresh_if_due(now); }};
  for (Controller controller{twin.fleet(), store, twin.adapters(), twin}; controller.turn();) {
    if (interrupt.was_asked()) return std::nullopt;
  }
  store.finish();
  follower.refresh(twin.now());
  return database.rollout(id);
}

}  // namespace

ExitCode run_rehearse(const RehearseOptions& options, const Console& console) {
  Site site{NamedFiles::unchecked};
  const Fleet& fleet = site.fleet();
  if (!options.keep.empty()) require_free_for_history(options.keep);
  const Release release = with_images_at_hand(site, site.draft_release(options.release, NamedFiles::unchecked));
  const Policy site_policy = load_site_policy(options.policy);
  const Policy policy = rehearsable(site_policy);
  const PlanRequest request{fleet,
                            site.profiles(),
                            release,
                            policy,
                            select_pods(fleet, options.selector),
                            site.quarantined(),
                            options.faults.seed.value_or(1)};
  console.say(fmt::format("Rehearsing on a twin of {}, with faults: {}, seed {}...",
                          count_of(request.pods.size(), "pod"), name_of(options.faults.faults), request.seed));
  const std::vector<std::string> left_out = unrehearsed(fleet, site_policy);
  if (!left_out.empty())
    console.say(fmt::format("Not rehearsed, as only the real site can answer: {}.", join(left_out)));

  // The date matters only to a calendar. Without one it is fixed, so that a seed gives the same report on any day.
  const bool has_calendar = !policy.calendar.windows.empty() || !policy.calendar.freezes.empty();
  const Instant start = has_calendar ? site.now() : Instant{std::chrono::sys_days{std::chrono::January / 1 / 2026}};
  const auto twin = make_twin(request, site.last_seen(devices_to_read(request)), options.faults, start);
  RehearsalHistory history{*twin, request, options.keep};
  const Plan plan = plan_for(*twin, request, history, console);
  const auto rollout = roll_out(*twin, plan, history.database());
  if (!rollout) return ExitCode::interrupted;

  const auto& violations = twin->racks().violations();
  const emulator::JobLedger jobs = twin->racks().job_ledger();
  if (console.wants_json()) {
    boost::json::object report = report_json(*rollout, twin->now());
    report["requests"] = twin->racks().requests();
    if (options.faults.jobs) report["jobs"] = jobs_json(jobs);
    report["violations"] = violations_json(violations);
    console.result(report);
  } else {
    console.say("");
    console.result(describe_report(*rollout, twin->now()));
    if (options.faults.jobs) console.result(describe_jobs(jobs));
    console.result(describe_violations(violations));
    console.result(Lines{{"These times are those of podwave's model of the hardware, not of real racks."}});
  }
  history.keep(console);
  const ExitCode code = exit_code_of(*rollout);
  return code == ExitCode::done && !violations.empty() ? ExitCode::exceptions : code;
}

}  // namespace podwave::cli
