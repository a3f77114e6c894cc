#include "db/step_times.hpp"

#include "plans/planner/visit_steps.hpp"

namespace podwave::db {
namespace {

constexpr std::size_t latest_visits = 100;
constexpr std::size_t least_samples = 3;

std::vector<std::pair<VisitId, RolloutId>> latest_updates(Connection& connection, const std::string& platform) {
  auto rows = connection.query(
      "SELECT id, rollout FROM visits JOIN planned_pods USING (rollout, position) JOIN plans USING (rollout) "
      "WHERE platform = ? AND purpose = 'update' AND kind = 'update' AND admitted = 1 AND closed_at IS NOT NULL "
      "AND retreat IS NULL ORDER BY id DESC LIMIT ?",
      platform, latest_visits);
  std::vector<std::pair<VisitId, RolloutId>> visits;
  for (std::pair<VisitId, RolloutId> visit; rows.next(visit.first, visit.second);) visits.push_back(visit);
  return visits;
}

}  // namespace

void note_controller_start(Connection& connection, Instant at) {
  connection.run("REPLACE INTO controller_starts VALUES (?)", at);
}

StepTimes read_step_times(Connection& connection, const Plan& plan) {
  const Transaction reading{connection, Transaction::Mode::read};
  StepTimes times;
  for (const auto& [platform, profile] : plan.profiles) {
    const auto visits = latest_updates(connection, platform);
    StepTimes::Key key{platform};
    for (const auto& [visit, rollout] : visits) {
      // The forecast adds retries of its own, and waits for no job. An install without an effect found its work done.
      auto rows = connection.query(
          "SELECT name, coalesce(component, ''), takes_ms, ended_at - started_at FROM steps "
          "LEFT JOIN planned_changes ON rollout = ?2 AND planned_changes.change = steps.change "
          "WHERE id >= ?1 << 24 AND id < (?1 + 1) << 24 AND state = 'done' AND attempt = 1 AND name != ?3 "
          "AND ended_at >= started_at AND (had_effect = 1 OR kind NOT IN ('stage', 'install')) "
          "AND NOT EXISTS (SELECT 1 FROM controller_starts WHERE at > started_at AND at <= ended_at)",
          visit, rollout, visit_steps::empty().name);
      for (Duration took{}; rows.next(key.step, key.component, key.usual, took);) times.samples[key].push_back(took);
    }
    std::erase_if(times.samples, [](const auto& step) { return step.second.size() < least_samples; });
    const auto first = times.samples.lower_bound({platform});
    if (first != times.samples.end() && first->first.platform == platform) times.pods[platform] = visits.size();
  }
  return times;
}

}  // namespace podwave::db
