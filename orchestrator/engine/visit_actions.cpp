#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/visit.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/visit_steps.hpp"

namespace podwave {

void Visit::start(StepId id) {
  const Step& step = runner_.step(id);
  const StepSpec& spec = *step.spec;
  const Duration allowed = spec.gate == Gate::stress ? step.takes + spec.deadline : spec.deadline;
  Action action{.id = runner_.start(id, allowed),
                .pod = pod(),
                .device = step.device,
                .profile = &plan_.profile_of(planned_),
                .step = &spec,
                .before = runner_.progress(id).before,
                .takes = step.takes,
                .due = *runner_.progress(id).started + step.takes,
                .allowed = allowed};
  action.name = fmt::format("{}-{}-{}-{}", plan_.id, record_.id.index(), id.index(), action.id.attempt);
  if (!step.device) action.members = members_for(step);
  if (step.change) {
    action.target = target_of(*step.change);
    action.component = action.profile->component(action.target->component);
    action.downgrade = record_.kind == VisitKind::rollback || action.target->downgrade;
  }
  out_.start.push_back(std::move(action));
}

std::vector<DeviceId> Visit::members_for(const Step& step) const {
  std::vector<DeviceId> members;
  const auto add_those = [&](auto wanted) {
    std::ranges::copy_if(fleet_[pod()].devices, std::back_inserter(members), wanted);
  };
  if (step.spec == &visit_steps::drain() || step.spec == &visit_steps::empty()) {
    // Also the trays that are not worked on: a switch's restart would hurt their jobs all the same.
    add_those([&](DeviceId device) { return fleet_[device].state != HardwareState::absent; });
  } else if (record_.retreat) {
    add_those([&](DeviceId device) { return ledger_.is_usable(device); });
  } else {
    for (const auto& member : crew_.members()) {
      const auto late = runner_.select([&](const Step& other, const StepProgress&) {
        return other.device == member.id && other.spec->op == operations::resume;
      });
      if (late.empty() && !crew_.has_failed(member.id)) members.push_back(member.id);
    }
  }
  return members;
}

const Target* Visit::target_of(ChangeId change) const {
  return record_.kind == VisitKind::rollback ? plan_.way_back_of(change) : &plan_.target_of(change);
}

void Visit::take(const Intent& intent) {
  if (!runner_.is_running(intent.action)) return;
  const StepId id = intent.action.step;
  runner_.record_intent(id, intent.before);
  std::string text = intent.effect;
  for (const auto& [name, value] : intent.before) text += fmt::format("; {} {}", name, value);
  log(Event::Kind::intent, id, std::move(text));
  if (runner_.step(id).spec->installs() && !rollout_.pod(record_.position).touched) {
    PodRecord course = rollout_.pod(record_.position);
    course.touched = true;
    rollout_.update(std::move(course));
  }
  out_.proceed.push_back(intent.action);
}

void Visit::take(const Outcome& outcome) {
  if (!runner_.is_running(outcome.action)) return;
  if (const auto* failure = std::get_if<Failure>(&outcome.result)) return fail(outcome.action.step, *failure);
  succeed(outcome.action.step, std::get<Success>(outcome.result));
}

void Visit::succeed(StepId id, const Success& success) {
  const Step& step = runner_.step(id);
  const auto* seen = std::get_if<Observation>(&success.measurement);
  if (seen != nullptr && step.device) out_.changes.emplace_back(DeviceSeen{*step.device, *seen});
  if (step.spec->gate) return take_measurement(id, success.measurement);
  if (step.device && step.spec == &visit_steps::survey(fleet_[*step.device].role)) {
    return take_survey(id, std::get<Observation>(success.measurement));
  }
  log(Event::Kind::step, id, success.note.empty() ? "done" : "done: " + success.note);
  runner_.settle(id, StepState::done, printable(success.note));
  reach(id);
}

void Visit::take_survey(StepId id, const Observation& seen) {
  const DeviceId device = *runner_.step(id).device;
  if (seen.state != Observation::State::read) return fail(id, {Failure::Kind::passing, seen.error});
  const auto member = std::ranges::find(crew_.members(), device, &Crew::Member::id);
  runner_.settle(id, StepState::done);
  if (member == crew_.members().end()) return;
  auto changes = plan_.remaining_changes(planned_, *member->planned, fleet_[device].role, seen);
  if (!changes) return retreat(Retreat::skip, printable(fmt::format("{}: {}", fleet_[device].name, changes.error())));
  surveyed_[device] = std::move(*changes);
}

void Visit::take_measurement(StepId id, const Measurement& measurement) {
  const Step& step = runner_.step(id);
  const Gate gate = *step.spec->gate;
  std::vector<const Target*> targets;
  if (gate == Gate::versions) {
    for (const Step& other : runner_.graph()) {
      if (other.device == step.device && other.spec->installs()) targets.push_back(target_of(*other.change));
    }
  }
  const GpuSpec& gpus = plan_.profile_of(planned_).role(fleet_[*step.device].role)->gpus;
  Verdict verdict = judge(gate, measurement, {gpus, targets});
  verdict.detail = printable(verdict.detail);
  log(Event::Kind::verdict, id, fmt::format("{}: {}", name_of(verdict.kind), verdict.detail));
  if (verdict.kind == Verdict::Kind::pass) return runner_.settle(id, StepState::done);
  reject(id, verdict);
}

void Visit::log(Event::Kind kind, StepId id, std::string text) {
  const Step& step = runner_.step(id);
  out_.events.push_back({.kind = kind,
                         .rollout = record_.rollout,
                         .pod = pod(),
                         .device = step.device,
                         .step = step.spec->name,
                         .component = step.change ? plan_.target_of(*step.change).component : std::string_view{},
                         .text = std::move(text)});
}

std::string Visit::label(StepId id) const {
  const Step& step = runner_.step(id);
  if (!step.change) return step.spec->name;
  return fmt::format("{} of {}", step.spec->name, plan_.target_of(*step.change).component);
}

std::string Visit::subject(StepId id) const {
  const auto& device = runner_.step(id).device;
  return device ? fleet_[*device].name : planned_.name;
}

std::vector<Hold> Visit::holds() const {
  std::vector<Hold> holds;
  for (std::size_t index = 0; index < runner_.graph().size(); ++index) {
    const StepId id{index};
    const Step& step = runner_.step(id);
    const StepProgress& progress = runner_.progress(id);
    Hold hold{.since = progress.started, .until = progress.until};
    if (progress.state == StepState::paused) {
      hold = {.reason = fmt::format("a person, because of {}: {}", label(id), progress.note),
              .since = progress.ended,
              .needs_person = true};
    } else if (progress.state == StepState::running) {
      hold.reason = step.spec == &visit_steps::empty() ? "its jobs to end" : label(id);
      if (progress.failures > 0) hold.reason += fmt::format(", tried again after: {}", progress.note);
    } else if (progress.state == StepState::waiting && progress.until) {
      hold.reason = step.spec->op.empty() ? "late trays, before it goes on without them"
                                          : fmt::format("another try at {}, after: {}", label(id), progress.note);
    } else {
      continue;
    }
    auto alike = std::ranges::find(holds, hold.reason, &Hold::reason);
    if (alike == holds.end()) alike = holds.insert(holds.end(), hold);
    alike->since = std::min(alike->since, hold.since);
    alike->until = std::max(alike->until, hold.until);
    if (step.device) alike->devices.push_back(*step.device);
  }
  return holds;
}

}  // namespace podwave
