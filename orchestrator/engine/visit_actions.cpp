#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/visit.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/visit_steps.hpp"
#include "plans/planner/way.hpp"

namespace podwave {

Duration Visit::allowance(StepId id) const {
  const StepSpec& spec = *runner_.step(id).spec;
  if (spec.gate == Gate::stress) return spec.deadline + rollout_.policy().stress.length();
  return id == empty_ ? spec.deadline + rollout_.policy().drain.deadline : spec.deadline;
}

void Visit::start(StepId id) {
  const Step& step = runner_.step(id);
  const StepSpec& spec = *step.spec;
  const Duration allowed = allowance(id);
  issued_.insert(id);
  Action action{.id = runner_.start(id, allowed),
                .pod = pod(),
                .device = step.device,
                .profile = &profile_,
                .step = &spec,
                .target = step.change ? target_of(*step.change) : nullptr,
                .takes = step.takes,
                .allowed = allowed,
                .upload_rate = upload_rate(step),
                .end_load = ending_loads_.contains(id)};
  if (spec.gate == Gate::stress) prepare_load(id, action);
  if (action.upload_rate) uplinks_.grant({record_.id, id}, pod(), *action.upload_rate);
  if (!rollout_.is_forecast()) specify(id, action);
  out_.start.push_back(std::move(action));
}

void Visit::specify(StepId id, Action& action) {
  const Step& step = runner_.step(id);
  action.name = fmt::format("{}-{}-{}-{}", plan_.id, record_.id.index(), id.index(), action.id.attempt);
  action.rollout = rollout_.record().name;
  action.is_rollback = record_.kind != VisitKind::update || plan_.purpose == Purpose::rollback;
  action.is_under_jobs = reach_ == Disruption::none;
  action.before = runner_.progress(id).before;
  action.due = *runner_.progress(id).started + action.takes;
  // Joins have little patience with a gate.
  if (!step.spec->gate) action.slack = runner_.slack(id);
  if (!action.end_load) action.must_be_drained = nodes_disturbed_by(step);
  if (step.spec->gate == Gate::stress && !action.end_load) {
    action.members = share_out_watch(id);
  } else {
    action.members = step.device ? peers_of(step) : members_for(step);
  }
  if (disturbs(step)) action.changes = changes_around(id);
  // A test that is taken up again has the size that it began with.
  if (!step.device && step.spec->gate > Gate::before && !action.before) note_test_size(id, action.members);
  if (step.change) {
    action.component = profile_.component(action.target->component);
    action.downgrade = record_.kind != VisitKind::update || action.target->downgrade;
  }
  if (id == empty_) {
    action.evict = is_evicting_ = rollout_.policy().drain.then == DrainRule::Then::evict && drain_deadline() <= out_.at;
    const Instant free = outlook_.free_at(pod());
    if (rollout_.policy().order == Order::jobs && !action.evict && free != Instant::max())
      action.due = std::max(action.due, free);
  }
}

void Visit::cancel(StepId id) {
  grid_.release(record_.id, id);
  if (!issued_.erase(id)) return;
  const ActionId action{record_.id, id, runner_.progress(id).attempt};
  const Step& step = runner_.step(id);
  uplinks_.release_at({record_.id, id},
                      runner_.progress(id).before ? out_.at + step.spec->upload_takes.value_or(step.takes) : out_.at);
  std::erase_if(out_.start, [&](const Action& unsent) { return unsent.id == action; });
  std::erase(out_.proceed, action);
  out_.cancel.push_back(action);
}

std::vector<DeviceId> Visit::nodes_disturbed_by(const Step& step) const {
  const bool is_disruptive = disturbs(step) || (step.spec->gate > Gate::before && !step.spec->live);
  if (!is_disruptive || reach_ == Disruption::none) return {};
  if (!step.device) return members_to_test(step);
  if (fleet_[*step.device].gpus > 0) return {*step.device};
  return members_for({.spec = &visit_steps::drain()});
}

std::optional<Bandwidth> Visit::upload_rate(const Step& step) const {
  return step.spec->upload ? uplinks_.rate_for(pod(), *step.spec->upload) : std::nullopt;
}

std::vector<DeviceId> Visit::members_for(const Step& step) const {
  std::vector<DeviceId> members;
  const auto add_those = [&](auto wanted) {
    std::ranges::copy_if(fleet_[pod()].devices, std::back_inserter(members), wanted);
  };
  const auto has_own_return = [&](DeviceId device, bool is_over) {
    return std::ranges::any_of(runner_.steps_of(device), [&](StepId id) {
      return runner_.step(id).spec->op == operations::resume &&
             (runner_.progress(id).state == StepState::done) == is_over;
    });
  };
  const auto is_of_crew = [&](DeviceId device) { return crew_.contains(device); };
  if (step.spec->gate > Gate::before) return members_to_test(step);
  if (step.spec->gate) {
    // Shelves too, even if nothing is installed on them.
    add_those([&](DeviceId device) {
      const bool is_wanted =
          fleet_[device].gpus == 0 ? ledger_.is_usable(device) : is_of_crew(device) && !crew_.has_failed(device);
      return is_wanted && fleet_[device].bmc.has_value();
    });
  } else if (step.spec == &visit_steps::keep_out()) {
    add_those(
        [&](DeviceId device) { return fleet_[device].state == HardwareState::active && !ledger_.may_serve(device); });
  } else if (visit_steps::takes_pod(*step.spec) && planned_.is_partial) {
    add_those(is_of_crew);
  } else if (visit_steps::takes_pod(*step.spec) && is_done(visit_steps::validated())) {
    // The pod serves; only a tray that is catching up is drained again.
    add_those([&](DeviceId device) { return has_own_return(device, false); });
  } else if (visit_steps::takes_pod(*step.spec)) {
    // Also the trays that are not worked on: a switch's restart would hurt their jobs all the same.
    add_those([&](DeviceId device) { return fleet_[device].state != HardwareState::absent && is_taken(device); });
  } else if (record_.retreat) {
    add_those([&](DeviceId device) { return ledger_.may_serve(device) && is_taken(device); });
  } else {
    for (const auto& member : crew_.members()) {
      const bool is_late = has_own_return(member.id, false) || has_own_return(member.id, true);
      const bool stays_out =
          visit_steps::gives_back(*step.spec) && !(ledger_.may_serve(member.id) && is_taken(member.id));
      if (!is_late && !stays_out && !crew_.has_failed(member.id)) members.push_back(member.id);
    }
  }
  return members;
}

/// Later legs do not count, nor does a stepping stone that has been left.
std::vector<const Target*> Visit::changes_around(StepId id) const {
  const StepId end = end_of_leg(id).value_or(StepId{runner_.graph().size()});
  std::vector<const Target*> targets;
  for (const StepId own : runner_.steps_of(runner_.step(id).device)) {
    const Step& step = runner_.step(own);
    if (own < end && step.spec->installs()) note_latest(targets, *target_of(*step.change));
  }
  return targets;
}

/// The others of the device's role with which it shares a limit on how many may be in the step together.
std::vector<DeviceId> Visit::peers_of(const Step& step) const {
  const StepSpec& spec = *step.spec;
  if (!spec.at_once && spec.under_jobs != StepSpec::UnderJobs::one_at_a_time) return {};
  const Device& own = fleet_[*step.device];
  const bool is_per_rack = spec.at_once && spec.at_once->per == AtOnce::Per::rack;
  std::vector<DeviceId> peers;
  std::ranges::copy_if(fleet_[pod()].devices, std::back_inserter(peers), [&](DeviceId id) {
    const Device& other = fleet_[id];
    return id != step.device && other.role == own.role && other.state != HardwareState::absent &&
           (!is_per_rack || other.rack == own.rack);
  });
  return peers;
}

/// The trays of a pod-wide test: not those that have failed, or that a join before it went on without.
std::vector<DeviceId> Visit::members_to_test(const Step& step) const {
  std::set<DeviceId> late;
  for (const StepId earlier : step.after) {
    for (const StepId blocker : runner_.blockers(earlier)) {
      if (const auto& device = runner_.step(blocker).device) late.insert(*device);
    }
  }
  std::vector<DeviceId> members;
  for (const auto& member : crew_.members()) {
    if (fleet_[member.id].gpus > 0 && !crew_.has_failed(member.id) && !late.contains(member.id))
      members.push_back(member.id);
  }
  return members;
}

const Target* Visit::target_of(ChangeId change) const {
  return record_.kind != VisitKind::update ? plan_.way_back_of(change) : &plan_.target_of(change);
}

void Visit::take(const Intent& intent) {
  if (!runner_.is_running(intent.action) || !is_running(intent.action.step)) return;
  const StepId id = intent.action.step;
  if (runner_.step(id).spec->gate == Gate::stress && !intent.only_undoes && !ending_loads_.contains(id)) {
    if (!grid_.confirm(record_.id, id)) {
      cancel(id);
      return record_.retreat ? runner_.settle(id, StepState::abandoned) : runner_.interrupt(id);
    }
    // The next controller books the load from then.
    runner_.date_from_now(id);
  }
  runner_.record_intent(id, intent.before, allowance(id));
  std::string text = intent.effect;
  for (const auto& [name, value] : intent.before) text += fmt::format("; {} {}", name, value);
  log(Event::Kind::intent, id, std::move(text));
  const auto mark = runner_.step(id).spec->installs() ? &PodRecord::touched : &PodRecord::staged;
  if (runner_.step(id).change && !(rollout_.pod(record_.position).*mark)) {
    PodRecord course = rollout_.pod(record_.position);
    course.*mark = true;
    rollout_.update(std::move(course));
  }
  out_.proceed.push_back(intent.action);
}

void Visit::take(const Uploaded& uploaded) {
  if (runner_.is_running(uploaded.action)) uplinks_.release({record_.id, uploaded.action.step});
}

void Visit::take(const Outcome& outcome) {
  if (!runner_.is_running(outcome.action) || !issued_.erase(outcome.action.step)) return;
  const StepId id = outcome.action.step;
  if (runner_.step(id).spec->upload) uplinks_.release({record_.id, id});
  if (runner_.step(id).spec->gate == Gate::stress) grid_.release(record_.id, id);
  if (ending_loads_.erase(id) > 0) return load_ended(outcome);
  // A join may wait for a pod-wide test that it does not follow directly.
  if (!runner_.step(id).device && runner_.step(id).spec->gate) runner_.reconsider_all();
  const auto* failure = std::get_if<Failure>(&outcome.result);
  if (failure != nullptr && runner_.step(id).spec->gate && failure->kind != Failure::Kind::undrained)
    record_verdict(id, {Verdict::Kind::undecided, {}, printable(failure->message)}, {});
  failure == nullptr ? succeed(id, std::get<Success>(outcome.result)) : fail(id, *failure);
  pass_on_watch(id);
}

void Visit::succeed(StepId id, const Success& success) {
  if (rollout_.is_forecast()) return presume_success(id);
  const Step& step = runner_.step(id);
  const auto* seen = std::get_if<Observation>(&success.measurement);
  if (seen != nullptr && step.device) out_.changes.emplace_back(DeviceSeen{*step.device, *seen});
  if (step.spec->gate) return take_measurement(id, success);
  if (step.device && step.spec == &visit_steps::survey(fleet_[*step.device].role)) {
    return take_survey(id, std::get<Observation>(success.measurement));
  }
  log(Event::Kind::step, id, success.note.empty() ? "done" : "done: " + success.note);
  out_.events.back().outcome = name_of(StepState::done);
  runner_.settle(id, StepState::done, printable(success.note));
  note_done(id);
}

void Visit::take_survey(StepId id, const Observation& seen) {
  const DeviceId device = *runner_.step(id).device;
  if (seen.state != Observation::State::read) return fail(id, {Failure::Kind::passing, seen.error});
  const Crew::Member* member = crew_.find(device);
  runner_.settle(id, StepState::done);
  if (member == nullptr) return;
  auto changes = plan_.remaining_changes(planned_, *member->planned, fleet_[device].role, seen,
                                         ledger_.superseded(pod(), record_.rollout));
  if (!changes) return retreat(Retreat::skip, printable(fmt::format("{}: {}", fleet_[device].name, changes.error())));
  surveyed_[device] = std::move(*changes);
  if (plan_.rules) found_[device] = seen;
  note_entries(id, seen);
}

void Visit::presume_success(StepId id) {
  const Step& step = runner_.step(id);
  if (step.spec->op == operations::inventory && !step.spec->gate && is_surveying()) {
    const Crew::Member* member = crew_.find(*step.device);
    surveyed_[member->id] = member->planned->changes;
  }
  runner_.settle(id, StepState::done);
  note_done(id);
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
  if (!step.change || plan_.target_of(*step.change).component == step.spec->name) return step.spec->name;
  return fmt::format("{} of {}", step.spec->name, plan_.target_of(*step.change).component);
}

std::string Visit::subject(StepId id) const {
  const auto& device = runner_.step(id).device;
  return device ? fleet_[*device].name : planned_.name;
}

}  // namespace podwave
