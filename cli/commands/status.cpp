#include <algorithm>
#include <thread>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/follower.hpp"
#include "cli/app/interrupt.hpp"
#include "cli/app/site.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/progress_view.hpp"
#include "cli/render/report_view.hpp"
#include "cli/render/standings_view.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

/// False if interrupted.
bool watch(Site& site, const std::string& name) {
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

std::string name_in(const Fleet& fleet, const Quarantine& entry) {
  return entry.device ? fleet[*entry.device].name : fleet[entry.pod].name;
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

json::object status_json(const Site& site, const std::vector<RolloutSnapshot>& rollouts,
                         const std::vector<Quarantine>& quarantines, const std::vector<Restraint>& restraints) {
  json::array listed;
  for (const RolloutSnapshot& rollout : rollouts) listed.push_back(rollout_json(rollout, site.now()));
  json::array kept_out;
  for (const Quarantine& entry : quarantines) {
    kept_out.push_back(json::object{{"name", name_in(site.fleet(), entry)},
                                    {"pod", site.fleet()[entry.pod].name},
                                    {"since", format_instant(entry.since)},
                                    {"reason", entry.reason}});
  }
  json::array restrained;
  for (const Restraint& entry : restraints) {
    restrained.push_back(json::object{{"pod", site.fleet()[entry.pod].name},
                                      {"kind", name_of(entry.kind)},
                                      {"since", format_instant(entry.since)},
                                      {"by", entry.origin}});
  }
  return {{"controller", site.has_controller()},
          {"restraints", std::move(restrained)},
          {"rollouts", std::move(listed)},
          {"quarantine", std::move(kept_out)}};
}

Lines describe_status(const Site& site, const std::vector<RolloutSnapshot>& rollouts,
                      const std::vector<Quarantine>& quarantines, const std::vector<Restraint>& restraints) {
  Lines lines;
  if (rollouts.empty())
    lines.push_back({"This site has had no rollout. `podwave plan RELEASE` shows what one would do."});
  for (const RolloutSnapshot& rollout : rollouts) {
    if (!lines.empty()) lines.emplace_back();
    append(lines, describe_progress(rollout, site.now(), site.fleet().clock.speed));
    append(lines, describe_standings(rollout.record, site.now()));
    append(lines, describe_trouble(rollout));
    if (rollout.record.state != RolloutState::running || site.has_controller()) continue;
    append(lines, {{},
                   {fmt::format("No controller is running, so nothing moves. Continue with {}.",
                                command_to_continue(rollout.record)),
                    Tone::warning}});
  }
  NamesByText kept_out;
  for (const Quarantine& entry : quarantines) kept_out.add(entry.reason, name_in(site.fleet(), entry));
  if (!kept_out.empty()) append(lines, {{}, {"In quarantine:", Tone::warning}});
  append(lines, kept_out.lines(Tone::plain));
  NamesByText restrained;
  for (const Restraint& entry : restraints) {
    restrained.add(fmt::format("{} by {}", entry.kind == Restraint::Kind::stop ? "stopped" : "held", entry.origin),
                   site.fleet()[entry.pod].name);
  }
  if (!restrained.empty()) append(lines, {{}, {"Hands off:", Tone::warning}});
  append(lines, restrained.lines(Tone::plain));
  return lines;
}

}  // namespace

ExitCode run_status(const StatusOptions& options, const Console& console) {
  Site site{NamedFiles::unchecked};
  if (options.watch && !watch(site, options.rollout)) return ExitCode::interrupted;
  const auto rollouts = site.rollouts(options.rollout);
  const auto quarantines = site.has_history() ? site.database().quarantines() : std::vector<Quarantine>{};
  const auto restraints = site.has_history() ? site.database().restraints() : std::vector<Restraint>{};
  console.wants_json() ? console.result(status_json(site, rollouts, quarantines, restraints))
                       : console.result(describe_status(site, rollouts, quarantines, restraints));
  return ExitCode::done;
}

}  // namespace podwave::cli
