#include "db/reports/timeline.hpp"

#include <algorithm>

namespace podwave::db {
namespace {

void add_spans(Connection& connection, VisitId visit, VisitKind visit_kind, std::vector<StepSpan>& spans) {
  auto rows = connection.query(
      "SELECT name, kind, state, attempt, started_at, ended_at FROM steps "
      "WHERE id >= ?1 << 24 AND id < (?1 + 1) << 24 AND started_at IS NOT NULL ORDER BY id",
      visit);
  const std::size_t first = spans.size();
  StepKind kind{};
  StepState state{};
  int attempts = 0;
  Instant started;
  std::optional<Instant> ended;
  for (std::string_view name; rows.next(name, kind, state, attempts, started, ended);) {
    // A step's rows stand together, and a later leg's are a span of their own.
    if (spans.size() == first || spans.back().step != name)
      spans.push_back({std::string{name}, kind, visit_kind, started, started});
    StepSpan& span = spans.back();
    span.from = std::min(span.from, started);
    span.until = span.until && ended ? std::max(span.until, ended) : std::nullopt;
    ++span.count;
    span.retried += attempts > 1 ? 1 : 0;
    span.failed += state == StepState::failed ? 1 : 0;
  }
}

}  // namespace

std::vector<StepSpan> timeline_of(History& history, const PodRecord& pod) {
  std::vector<StepSpan> spans;
  auto visits = history.connection().query("SELECT id, kind FROM visits WHERE rollout = ? AND position = ? ORDER BY id",
                                           pod.rollout, pod.position);
  VisitKind kind{};
  for (VisitId visit; visits.next(visit, kind);) add_spans(history.connection(), visit, kind, spans);
  std::ranges::stable_sort(spans, {}, &StepSpan::from);
  return spans;
}

std::vector<Load> loads_of(History& history, RolloutId rollout) {
  auto rows = history.connection().query(
      "SELECT pod, at, held_watts FROM verdicts INDEXED BY stress_readings "
      "WHERE rollout = ? AND held_watts IS NOT NULL ORDER BY at",
      rollout);
  std::vector<Load> loads;
  for (Load load; rows.next(load.pod, load.ended, load.watts);) loads.push_back(load);
  return loads;
}

}  // namespace podwave::db
