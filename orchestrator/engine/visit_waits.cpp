#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/visit.hpp"
#include "plans/planner/visit_steps.hpp"

namespace podwave {
namespace {

/// Steps vary by about a tenth, and a pod should not overrun its window for that.
constexpr double window_margin = 1.1;

bool is_under_way(const Step& /*step*/, const StepProgress& progress) {
  return progress.state == StepState::running;
}

bool is_paused(const Step& /*step*/, const StepProgress& progress) {
  return progress.state == StepState::paused;
}

}  // namespace

/// Leaves the running steps as a dead controller would, but ends any stress load.
void Visit::freeze() {
  is_frozen_ = true;
  end_loads();
  for (const StepId id : runner_.select(is_under_way)) {
    if (!ending_loads_.contains(id)) cancel(id);
  }
}

void Visit::thaw() {
  is_frozen_ = false;
  if (!danger_.empty()) end_loads();
  for (const StepId id : runner_.select(is_under_way)) {
    if (is_running(id)) continue;
    // A load that has not begun asks for its power again.
    is_running_load(id) && !runner_.progress(id).before ? runner_.interrupt(id) : start(id);
  }
  runner_.reconsider_all();
}

/// A drain that a stop or a crash has cut short is not taken up again, if the pod is only to be given back.
void Visit::drop_needless_drain() {
  if (record_.retreat != Retreat::withdraw && record_.retreat != Retreat::skip) return;
  const auto drain = runner_.find(visit_steps::drain());
  if (!drain || runner_.progress(*drain).state != StepState::running) return;
  cancel(*drain);
  runner_.settle(*drain, StepState::abandoned);
}

void Visit::await_admission(StepId id) {
  PodRecord course = rollout_.pod(record_.position);
  if (course.state == PodState::staged) return;
  course.state = PodState::staged;
  course.staging_time += out_.at - record_.opened;
  course.expected = scaled(critical_path(runner_.graph(), id), window_margin);
  rollout_.update(std::move(course));
}

/// The margin in `expected` covers a short wait for the scheduler; a long wait for jobs may have used up the window.
bool Visit::withdraw_if_too_late() {
  if (!plan_.keeps_calendar()) return false;
  const Duration needed = scaled(rollout_.pod(record_.position).expected, 1 / window_margin);
  if (rollout_.policy().calendar.earliest_start(out_.at, needed, rollout_.freezing()) == out_.at) return false;
  log(Event::Kind::trouble, *empty_, "it could not be updated within a maintenance window now, so it is returned");
  retreat(Retreat::withdraw, {});
  return true;
}

void Visit::note_empty() {
  runner_.reconsider_all();
  PodRecord course = rollout_.pod(record_.position);
  if (record_.kind == VisitKind::rollback && !course.drained) {
    // Its update had run under jobs, so it is out of service only from here on.
    course.drained = runner_.progress(*empty_).started;
    course.emptied = out_.at;
    return rollout_.update(std::move(course));
  }
  if (course.state != PodState::draining || record_.retreat) return;
  if (withdraw_if_too_late()) return;
  course.state = PodState::updating;
  course.emptied = out_.at;
  rollout_.update(std::move(course));
}

std::optional<Instant> Visit::drain_deadline() const {
  if (!empty_ || runner_.progress(*empty_).state != StepState::running) return std::nullopt;
  return *runner_.progress(*empty_).started + rollout_.policy().drain.deadline;
}

void Visit::heed_drain_deadline() {
  const auto deadline = drain_deadline();
  if (!deadline || out_.at < *deadline) return;
  const DrainRule& rule = rollout_.policy().drain;
  const std::string cause = fmt::format("its jobs did not end within {}", format_duration(rule.deadline));
  if (rule.then == DrainRule::Then::evict) {
    if (is_evicting_ || (can_withdraw() && withdraw_if_too_late())) return;
    log(Event::Kind::trouble, *empty_, cause + ", and are evicted");
    cancel(*empty_);
    return start(*empty_);
  }
  if (!can_withdraw()) {
    cancel(*empty_);
    return ask_person(*empty_, cause);
  }
  if (rule.then == DrainRule::Then::skip) return retreat(Retreat::skip, cause);
  rollout_.pause(fmt::format("{}: {}", planned_.name, cause));
  retreat(Retreat::withdraw, {});
}

/// Someone has resumed a node in mid-update. It must not serve as it is, so it is drained again.
void Visit::drain_again(StepId id, const std::string& cause) {
  log(Event::Kind::trouble, id, "was not begun, because someone has resumed a node: " + cause);
  if (record_.retreat) return runner_.settle(id, StepState::abandoned, cause);

  runner_.interrupt(id);
  if (runner_.progress(*empty_).state != StepState::done) return;
  runner_.reopen(*runner_.find(visit_steps::drain()));
  runner_.reopen(*empty_);
}

bool Visit::is_draining_again(StepId id) const {
  return empty_ && id > *empty_ && !is_settled(runner_.progress(*empty_).state);
}

bool Visit::has_permission(StepId id) {
  const bool must_ask = rollout_.record().manner.stepwise;
  if (!must_ask && record_.asking.empty()) return true;
  const Step& step = runner_.step(id);
  const bool is_disruptive =
      step.spec == &visit_steps::drain() || disturbs(step) || (step.spec->gate > Gate::versions && !step.spec->live);
  if (!is_disruptive || record_.permitted.contains(step.spec->name)) return true;
  if (must_ask ? record_.asking.insert(step.spec->name).second : record_.asking.erase(step.spec->name) > 0) {
    out_.changes.emplace_back(record_);
  }
  return !must_ask;
}

void Visit::permit(const std::string& step) {
  record_.asking.erase(step);
  record_.permitted.insert(step);
  out_.changes.emplace_back(record_);
  runner_.reconsider_all();
}

bool Visit::has_bandwidth(StepId id) {
  const Step& step = runner_.step(id);
  const auto rate = upload_rate(step);
  if (!rate || uplinks_.is_granted({record_.id, id})) return true;
  uplinks_.ask({record_.id, id}, pod(), *rate, !record_.admitted);
  return false;
}

void Visit::give_way() {
  if (can_withdraw() && !is_stopped() && plan_.takes_serving_pods()) retreat(Retreat::withdraw, {});
}

bool Visit::skip(const std::string& note) {
  if (!can_withdraw() && !can_drop_recall()) return give_up_paused_steps();
  retreat(Retreat::skip, can_withdraw() ? note : "it was not rolled back: skipped " + note);
  return true;
}

bool Visit::reopen_paused_steps() {
  const auto paused = runner_.select(is_paused);
  danger_.clear();
  for (const StepId id : paused) runner_.reopen(id);
  runner_.reconsider_all();
  return !paused.empty();
}

/// Their devices count as failed. What the scheduler must do is tried again instead, as the pod cannot stay as it is.
bool Visit::give_up_paused_steps() {
  const auto paused = runner_.select(is_paused);
  for (const StepId id : paused) {
    const StepSpec& spec = *runner_.step(id).spec;
    if (runner_.progress(id).state != StepState::paused) continue;
    if (visit_steps::takes_pod(spec) || visit_steps::gives_back(spec)) {
      runner_.reopen(id);
    } else {
      give_up(id, std::string{runner_.progress(id).note}, {});
    }
  }
  return !paused.empty();
}

std::vector<Hold> Visit::holds() const {
  if (is_stopped()) return {*ledger_.hold_by_operator(pod())};
  std::vector<Hold> holds;
  for (std::size_t index = 0; index < runner_.graph().size(); ++index) {
    const StepId id{index};
    const Step& step = runner_.step(id);
    const StepProgress& progress = runner_.progress(id);
    const bool is_next = progress.state == StepState::waiting && !runner_.is_blocked(id) && !is_draining_again(id);
    Hold hold{.since = progress.started, .until = progress.until};
    // Once the pause before another try is over, the step waits for what any other would.
    if (progress.state == StepState::waiting && !step.spec->op.empty() && hold.until < out_.at) hold.until.reset();
    if (progress.state == StepState::paused) {
      hold = {.reason = fmt::format("a person, because of {}: {}", label(id), progress.note),
              .since = progress.ended,
              .command = rollout_.command("resume")};
    } else if (progress.state == StepState::running) {
      hold.reason = label(id);
      if (id == empty_) {
        const Job* job = outlook_.last_job(pod());
        hold.reason = job != nullptr ? fmt::format("job {} to end", job->name) : "its jobs to end";
        hold.until = drain_deadline();
      }
      if (progress.failures > 0) hold.reason += fmt::format(", tried again after: {}", progress.note);
    } else if (progress.state == StepState::waiting && hold.until) {
      hold.reason = step.spec->op.empty() ? "late trays, before it goes on without them"
                                          : fmt::format("another try at {}, after: {}", label(id), progress.note);
    } else if (is_next && record_.asking.contains(step.spec->name)) {
      hold.reason = fmt::format("a person to allow {}", step.spec->name);
      hold.command = rollout_.command("apply --step");
    } else if (is_next && upload_rate(step)) {
      hold.reason = "upload bandwidth";
    } else if (auto power = is_next ? hold_for_power(id) : std::nullopt) {
      hold = std::move(*power);
    } else {
      continue;
    }
    auto alike = std::ranges::find(holds, hold.reason, &Hold::reason);
    if (alike == holds.end()) alike = holds.insert(holds.end(), hold);
    alike->since = std::min(alike->since, hold.since);
    alike->until = std::max(alike->until, hold.until);
    if (step.device && std::ranges::count(alike->devices, *step.device) == 0) alike->devices.push_back(*step.device);
  }
  return holds;
}

}  // namespace podwave
