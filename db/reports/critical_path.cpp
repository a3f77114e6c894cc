#include "db/reports/critical_path.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "db/encodings.hpp"

namespace podwave::db {
namespace {

/// A row's id in `steps`: its visit's, and its number below that.
using StepKey = std::int64_t;
constexpr int number_bits = 24;

struct PastStep {
  StepKey key = 0;
  std::string name;
  std::string component;
  std::string device;
  Duration usual{};
  std::string follows;
  int attempts = 0;
  int failures = 0;
  std::optional<Instant> started;
  Instant ended;

  [[nodiscard]] std::string title() const {
    return component.empty() || component == name ? name : fmt::format("{} of {}", name, component);
  }
};

/// Goes back from a pod's last step, each time to the step that it had to wait for longest.
class Walk {
 public:
  Walk(Connection& connection, const PodRecord& pod) : connection_(connection), pod_(pod) {
    auto rows = connection.query(
        "SELECT id, kind FROM visits WHERE rollout = ? AND position = ? AND opened_at <= ? ORDER BY id", pod.rollout,
        pod.position, end());
    for (std::pair<StepKey, VisitKind> visit; rows.next(visit.first, visit.second);) {
      if (visit.second != VisitKind::recall) visits_.insert(visit);
    }
  }

  std::vector<Stretch> run() {
    auto step = last_ended(std::numeric_limits<StepKey>::max(), end());
    Instant until = pod_.returned.value_or(step ? step->ended : *pod_.emptied);
    while (step && until > *pod_.emptied) {
      auto earlier = blocker_of(*step);
      const Instant from = earlier ? std::clamp(earlier->ended, *pod_.emptied, until) : *pod_.emptied;
      add(*step, from, until);
      until = from;
      step = std::move(earlier);
    }
    std::ranges::reverse(path_);
    return std::move(path_);
  }

 private:
  [[nodiscard]] Instant end() const { return pod_.returned.value_or(Instant::max()); }

  PastStep read(StepKey key) {
    PastStep step{key};
    connection_
        .query(
            "SELECT name, coalesce(component, ''), coalesce(device, ''), takes_ms, follows, attempt, failures, "
            "started_at, ended_at FROM steps "
            "LEFT JOIN planned_changes ON rollout = ? AND planned_changes.change = steps.change WHERE id = ?",
            pod_.rollout, key)
        .next(step.name, step.component, step.device, step.usual, step.follows, step.attempts, step.failures,
              step.started, step.ended);
    return step;
  }

  /// Of the steps before `before`, in the latest visit that has one. One that was given up unbegun held up nothing.
  std::optional<PastStep> last_ended(StepKey before, Instant by) {
    for (const auto& [visit, kind] : visits_) {
      const StepKey first = visit << number_bits;
      auto rows = connection_.query(
          "SELECT id FROM steps WHERE id >= ? AND id < ? AND ended_at <= ? AND (attempt > 0 OR state = 'done') "
          "ORDER BY ended_at DESC, id DESC LIMIT 1",
          first, std::min(before, first + (StepKey{1} << number_bits)), by);
      if (StepKey key = 0; rows.next(key)) return read(key);
    }
    return std::nullopt;
  }

  std::optional<PastStep> blocker_of(const PastStep& step) {
    const Instant began = std::min(step.started.value_or(step.ended), step.ended);
    std::optional<std::pair<Instant, StepKey>> latest;
    for (const StepId earlier : decode_steps(step.follows)) {
      const StepKey key = (step.key >> number_bits << number_bits) + static_cast<StepKey>(earlier.index());
      auto rows = connection_.query("SELECT ended_at FROM steps WHERE id = ? AND ended_at <= ?", key, began);
      if (Instant ended; key < step.key && rows.next(ended)) latest = std::max(latest, {{ended, key}});
    }
    return latest ? read(latest->second) : last_ended(step.key, began);
  }

  bool was_unattended(Instant began, Instant ended) {
    constexpr Duration time_to_look = std::chrono::minutes{5};
    return connection_
        .query("SELECT 1 FROM controller_starts WHERE at > ? AND at <= ?", std::max(began, ended - time_to_look), ended)
        .next();
  }

  void add(const PastStep& step, Instant from, Instant until) {
    // A failed boot has the shutdown before it done again. The time lost is the boot's.
    if (step.failures > 0 || step.attempts < 2 || (culprit_ && culprit_->device != step.device)) culprit_.reset();
    if (step.failures > 0) culprit_ = step;
    const bool is_rollback = visits_.at(step.key >> number_bits) != VisitKind::update;
    const Instant began = std::clamp(step.started.value_or(until), from, until);
    const Instant due = was_unattended(began, until) ? std::min(began + step.usual, until) : until;
    if (due < until) path_.push_back({step.title(), step.device, Stretch::Kind::unattended, is_rollback, due, until});
    if (began < due) path_.push_back({step.title(), step.device, Stretch::Kind::running, is_rollback, began, due});
    if (from == began) return;
    const bool was_retried = step.attempts > 1;
    const Stretch::Kind wait =
        step.attempts == 0 && step.device.empty() ? Stretch::Kind::late_trays : Stretch::Kind::waiting;
    path_.push_back({(was_retried && culprit_ ? *culprit_ : step).title(), step.device,
                     was_retried ? Stretch::Kind::retries : wait, is_rollback, from, began});
  }

  Connection& connection_;
  const PodRecord& pod_;
  /// The latest first.
  std::map<StepKey, VisitKind, std::greater<>> visits_;
  std::optional<PastStep> culprit_;
  std::vector<Stretch> path_;
};

}  // namespace

std::string Stretch::title() const {
  if (kind == Kind::unattended) return std::string{name_of(kind)};
  if (is_rollback) return "rollback";
  return kind == Kind::running ? step : fmt::format("{}, {}", step, name_of(kind));
}

std::vector<Stretch> critical_path(History& history, const PodRecord& pod) {
  return pod.emptied ? Walk{history.connection(), pod}.run() : std::vector<Stretch>{};
}

}  // namespace podwave::db
