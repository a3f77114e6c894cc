#include <algorithm>
#include <thread>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/follower.hpp"
#include "cli/app/interrupt.hpp"
#include "cli/app/site.hpp"
#include "cli/app/site_history.hpp"
#include "cli/commands/queries.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/progress_view.hpp"
#include "cli/render/report_view.hpp"
#include "cli/render/standings_view.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

/// False if interrupted.
bool watch(const std::string& name) {
  Site site{NamedFiles::unchecked};
  const auto rollouts = site.rollouts(name);
  if (rollouts.empty()) return true;
  const RolloutId id = rollouts.back().record.id;
  db::Database& database = site.database();
  const GentleInterrupt interrupt;
  Follower follower{database, id, database.journal().last_id(), site.fleet().clock.speed,
                    Follower::Detail::every_change};
  const auto has_ended = [&] {
    const auto listings = database.rollouts();
    return std::ranges::find(listings, id, &db::RolloutListing::id)->has_ended();
  };
  while (!interrupt.was_asked() && site.has_controller() && !has_ended()) {
    follower.refresh_if_due(site.now());
    std::this_thread::sleep_for(Follower::interval);
  }
  follower.refresh(site.now());
  return !interrupt.was_asked();
}

struct Status {
  Instant now;
  int clock_speed = 1;
  bool has_controller = false;
  /// Of a copy, which no controller will ever move.
  bool is_past = false;
  std::vector<RolloutSnapshot> rollouts;
  std::vector<db::KeptOut> quarantines;
  std::vector<db::KeptOut> restraints;
};

Status read_status(const StatusOptions& options, const Console& console) {
  const auto history = open_history(options.database, console);
  if (!history) {
    db::choose_rollouts({}, options.rollout);  // throws if one is named
    return {};
  }
  return {history->now(),
          history->site().clock.speed,
          has_controller(options.database),
          history->site().as_of.has_value(),
          history->current(options.rollout),
          history->quarantines(),
          history->restraints()};
}

json::object rollout_json(const RolloutSnapshot& rollout, Instant now) {
  const Plan& plan = *rollout.record.plan;
  json::array pods;
  for (const PodRecord& pod : rollout.pods) {
    pods.push_back(json::object{{"name", plan.pods[pod.position].name},
                                {"wave", plan.waves[pod.wave].name},
                                {"state", name_of(pod.state)},
                                {"since", format_instant(pod.since)},
                                {"note", pod.note}});
  }
  json::object object = report_json(rollout, now);
  const auto left = time_left(rollout.record, now);
  object["wave"] = plan.waves[rollout.record.wave].name;
  object["time_left_s"] = left ? json::value(whole_seconds(*left)) : json::value();
  object["busy_gpu_hours"] = tenths_of_hours(rollout.record.busy_gpu_time);
  object["pod_states"] = std::move(pods);
  return object;
}

json::object status_json(const Status& status) {
  json::array listed;
  for (const RolloutSnapshot& rollout : status.rollouts) listed.push_back(rollout_json(rollout, status.now));
  json::array kept_out;
  for (const db::KeptOut& entry : status.quarantines) {
    kept_out.push_back(json::object{
        {"name", entry.name()}, {"pod", entry.pod}, {"since", format_instant(entry.since)}, {"reason", entry.reason}});
  }
  json::array restrained;
  for (const db::KeptOut& entry : status.restraints) {
    restrained.push_back(json::object{{"pod", entry.pod},
                                      {"kind", name_of(*entry.restraint)},
                                      {"since", format_instant(entry.since)},
                                      {"by", entry.reason}});
  }
  return {{"controller", status.has_controller},
          {"restraints", std::move(restrained)},
          {"rollouts", std::move(listed)},
          {"quarantine", std::move(kept_out)}};
}

Lines describe_status(const Status& status) {
  Lines lines;
  if (status.rollouts.empty())
    lines.push_back({"This site has had no rollout. `podwave plan RELEASE` shows what one would do."});
  for (const RolloutSnapshot& rollout : status.rollouts) {
    if (!lines.empty()) lines.emplace_back();
    append(lines, describe_progress(rollout, status.now, status.is_past ? 1 : status.clock_speed));
    append(lines, describe_standings(rollout.record, status.now));
    append(lines, describe_trouble(rollout));
    if (rollout.record.state != RolloutState::running || status.has_controller || status.is_past) continue;
    append(lines, {{},
                   {fmt::format("No controller is running, so nothing moves. Continue with {}.",
                                command_to_continue(rollout.record)),
                    Tone::warning}});
  }
  NamesByText kept_out;
  for (const db::KeptOut& entry : status.quarantines) kept_out.add(entry.reason, entry.name());
  if (!kept_out.empty()) append(lines, {{}, {"In quarantine:", Tone::warning}});
  append(lines, kept_out.lines(Tone::plain));
  NamesByText restrained;
  for (const db::KeptOut& entry : status.restraints) {
    restrained.add(fmt::format("{} by {}", entry.restraint == Restraint::Kind::stop ? "stopped" : "held", entry.reason),
                   entry.pod);
  }
  if (!restrained.empty()) append(lines, {{}, {"Hands off:", Tone::warning}});
  append(lines, restrained.lines(Tone::plain));
  return lines;
}

}  // namespace

ExitCode run_status(const StatusOptions& options, const Console& console) {
  if (options.watch && !watch(options.rollout)) return ExitCode::interrupted;
  const Status status = read_status(options, console);
  console.wants_json() ? console.result(status_json(status)) : console.result(describe_status(status));
  return ExitCode::done;
}

}  // namespace podwave::cli
