#include "db/reports/timeline.hpp"

#include <algorithm>

namespace podwave::db {
namespace {

/// One for each row that has begun, with the number of the first of the rows of its name that stand together. So a
/// later leg's steps are not taken for an earlier one's.
std::vector<std::pair<std::size_t, StepSpan>> read_steps(Connection& connection, VisitId visit, VisitKind visit_kind) {
  auto rows = connection.query(
      "SELECT name, coalesce(device, ''), state, attempt, started_at, ended_at FROM steps "
      "WHERE id >= ?1 << 24 AND id < (?1 + 1) << 24 AND started_at IS NOT NULL ORDER BY id",
      visit);
  std::vector<std::pair<std::size_t, StepSpan>> steps;
  StepState state{};
  int attempts = 0;
  for (StepSpan span{.visit = visit_kind, .count = 1};
       rows.next(span.step, span.device, state, attempts, span.from, span.until);) {
    span.retried = attempts > 1 ? 1 : 0;
    span.failed = state == StepState::failed ? 1 : 0;
    steps.emplace_back(!steps.empty() && steps.back().second.step == span.step ? steps.back().first : steps.size(),
                       span);
  }
  return steps;
}

void add_spans(Connection& connection, VisitId visit, VisitKind visit_kind, std::vector<StepSpan>& spans) {
  constexpr Duration longest_gap = std::chrono::minutes{1};
  auto steps = read_steps(connection, visit, visit_kind);
  std::ranges::sort(steps, {}, [](const auto& step) { return std::pair{step.first, step.second.from}; });
  std::optional<std::size_t> last_group;
  for (const auto& [group, step] : steps) {
    if (std::exchange(last_group, group) != group || step.from - spans.back().until.value_or(step.from) > longest_gap) {
      spans.push_back(step);
      continue;
    }
    StepSpan& span = spans.back();
    if (span.device != step.device) span.device.clear();
    span.until = span.until && step.until ? std::max(span.until, step.until) : std::nullopt;
    ++span.count;
    span.retried += step.retried;
    span.failed += step.failed;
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
