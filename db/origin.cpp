#include "db/origin.hpp"

#include <algorithm>
#include <vector>

#include "orchestrator/records.hpp"
#include "plans/planner/visit_steps.hpp"

namespace podwave::db {
namespace {

struct RecentVisit {
  VisitId id;
  RolloutId rollout;
  VisitKind kind{};
  bool is_open = false;
};

/// Oldest first.
std::vector<RecentVisit> visits_since(Connection& connection, std::string_view pod, Instant since) {
  auto rows = connection.query(
      "SELECT id, rollout, kind, closed_at IS NULL FROM planned_pods JOIN visits USING (rollout, position) "
      "WHERE pod = ?1 AND coalesce(closed_at, ?2) >= ?2 ORDER BY id",
      pod, since);
  std::vector<RecentVisit> visits;
  for (RecentVisit visit; rows.next(visit.id, visit.rollout, visit.kind, visit.is_open);) visits.push_back(visit);
  return visits;
}

struct Work {
  /// Empty if no install was begun.
  std::optional<Instant> began;
  /// Of the last install or restart that had an effect.
  std::optional<Instant> ended;
};

Work work_on(Connection& connection, VisitId visit, std::string_view device) {
  Work work;
  // Only the start of a step's last attempt is kept. No attempt comes before the visit is admitted.
  connection
      .query(
          "SELECT min(iif(attempt <= 1, started_at, (SELECT coalesce(min(ended_at), 0) FROM steps "
          "WHERE id >= ?1 << 24 AND id < (?1 + 1) << 24 AND name = ?4))) FILTER (WHERE kind = 'install'), "
          "max(coalesce(ended_at, ?3)) FILTER (WHERE had_effect AND kind IN ('install', 'activate')) "
          "FROM steps WHERE id >= ?1 << 24 AND id < (?1 + 1) << 24 AND device = ?2",
          visit, device, Instant::max(), visit_steps::admitted().name)
      .next(work.began, work.ended);
  return work;
}

}  // namespace

Cause find_cause(Connection& connection, std::string_view pod, std::string_view device, Instant last_seen,
                 bool have_versions_changed) {
  Cause cause{have_versions_changed ? Origin::outside : Origin::unchanged, std::nullopt, last_seen};
  const auto visits = visits_since(connection, pod, last_seen);
  const auto is_update = [](const RecentVisit& visit) { return visit.kind == VisitKind::update; };
  if (!have_versions_changed && std::ranges::all_of(visits, is_update)) return cause;

  Instant began = Instant::max();
  for (const RecentVisit& visit : visits) {
    const Work work = work_on(connection, visit.id, device);
    // A version may show only some time after the restart that brings it.
    const bool may_lag = visit.is_open && have_versions_changed;
    if (!work.began || !work.ended || (*work.ended <= last_seen && !may_lag)) continue;
    began = std::min(began, *work.began);
    if (!have_versions_changed && is_update(visit)) continue;
    cause = {is_update(visit) ? Origin::rollout : Origin::rollback, visit.rollout, std::max(began, last_seen)};
  }
  return cause;
}

}  // namespace podwave::db
