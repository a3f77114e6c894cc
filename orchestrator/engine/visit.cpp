#include "orchestrator/engine/visit.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/sooner.hpp"
#include "plans/bans.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/plan_checker.hpp"
#include "plans/planner/visit_steps.hpp"

namespace podwave {
namespace {

bool is_unsettled(const Step& /*step*/, const StepProgress& progress) {
  return !is_settled(progress.state);
}

}  // namespace

bool disturbs(const Step& step) {
  return step.device && !step.spec->live && !step.spec->gate && !visit_steps::gives_back(*step.spec);
}

Visit::Visit(Site site, Rollout& rollout, VisitSnapshot snapshot)
    : fleet_(site.fleet),
      ledger_(site.ledger),
      uplinks_(site.uplinks),
      grid_(site.grid),
      desk_(site.desk),
      outlook_(site.outlook),
      out_(site.out),
      rollout_(rollout),
      plan_(rollout.plan()),
      planned_(plan_.pods[snapshot.record.position]),
      profile_(plan_.profile_of(planned_)),
      record_(snapshot.record),
      crew_(fleet_, ledger_, plan_, planned_, rollout.policy().min_healthy_gpus),
      runner_(record_.id, std::move(snapshot.graph), std::move(snapshot.progress), out_, !rollout.is_forecast()),
      empty_(runner_.find(visit_steps::empty())) {
  if (runner_.find(visit_steps::trays_only())) {
    reach_ = Disruption::tray;
  } else if (plan_.takes_serving_pods() && !is_surveying() && !empty_) {
    reach_ = Disruption::none;
  }
  // A device that has come back from repair since the survey has no steps, and must not return with the others.
  const bool has_steps_for_all =
      record_.kind == VisitKind::update || (record_.kind == VisitKind::recall && reach_ == Disruption::pod);
  if (has_steps_for_all && plan_.takes_serving_pods() && !runner_.graph().empty()) {
    crew_.keep_only([&](DeviceId device) { return !runner_.steps_of(device).empty(); });
  }
  for (const StepId id : runner_.select([](const Step& step, const StepProgress& progress) {
         return step.device && progress.state == StepState::failed;
       })) {
    crew_.mark_failed(*runner_.step(id).device, runner_.progress(id).fault);
    const bool may_be_fatal = tries_release() && !is_done(visit_steps::validated());
    if (may_be_fatal && !runner_.progress(id).fault.empty() && crew_.shortfall()) fatal_ = id;
  }
  take_up_loads();
  if (holds_pod()) ledger_.set_holder(pod(), record_.id);
  if (record_.admitted && plan_.takes_serving_pods() && !is_done(visit_steps::giving_back())) ledger_.take(pod());
  rollout_.visit_opened();
}

void Visit::begin_update() {
  out_.changes.emplace_back(record_);
  if (plan_.purpose == Purpose::adoption) {
    rollout_.move(record_.position, PodState::current);
    set_baselines();
    return close();
  }
  if (!plan_.takes_serving_pods()) return begin_quarantine_work();
  if (ledger_.is_quarantined(pod())) return retreat(Retreat::skip, "it is quarantined");
  if (const auto shortfall = crew_.shortfall()) return retreat(Retreat::skip, *shortfall);
  if (const auto unplanned =
          find_unplanned(fleet_, plan_, planned_, [&](DeviceId device) { return ledger_.is_usable(device); })) {
    return retreat(Retreat::skip, *unplanned);
  }
  rollout_.move(record_.position, PodState::staging);
  StepGraph survey;
  for (const auto& member : crew_.members()) {
    survey.push_back({.spec = &visit_steps::survey(fleet_[member.id].role), .device = member.id});
  }
  runner_.extend(std::move(survey));
}

void Visit::recover() {
  const bool must_survey = is_surveying() && !record_.retreat;
  for (std::size_t index = 0; index < runner_.graph().size(); ++index) {
    const StepId id{index};
    if (runner_.progress(id).state == StepState::done && must_survey) runner_.reopen(id);
  }
  // A controller that was away must not evict where it no longer has the time to update.
  if (const auto deadline = drain_deadline(); deadline && *deadline <= out_.at && can_withdraw() && !is_stopped())
    withdraw_if_too_late();
  // Its running steps are taken up as after a stop.
  if (is_stopped()) return freeze();
  is_frozen_ = true;
}

void Visit::admit() {
  record_.admitted = true;
  out_.changes.emplace_back(record_);
  if (plan_.takes_serving_pods()) {
    ledger_.take(pod());
    note_drain();
  }
  PodRecord course = rollout_.pod(record_.position);
  course.state = reach_ == Disruption::none ? PodState::updating : PodState::draining;
  (reach_ == Disruption::none ? course.emptied : course.drained) = out_.at;
  rollout_.update(std::move(course));
  runner_.reconsider(*runner_.find(visit_steps::admitted()));
  const Freeze* freeze = rollout_.policy().calendar.freeze_during(out_.at, rollout_.pod(record_.position).expected);
  if (freeze != nullptr && plan_.keeps_calendar()) {
    out_.events.push_back(
        {.kind = Event::Kind::trouble,
         .rollout = record_.rollout,
         .pod = pod(),
         .text = fmt::format("is taken in spite of the freeze {}, as the rollout is urgent", freeze->name)});
  }
}

void Visit::advance() {
  if (is_stopped()) {
    if (!is_frozen_) freeze();
    wake_.reset();
    return;
  }
  const bool was_frozen = is_frozen_;
  if (was_frozen) thaw();
  heed_halt();
  if (was_frozen) drop_needless_drain();
  heed_drain_deadline();
  run_due_steps();
  wake_ = runner_.wake();
  if (const auto deadline = drain_deadline(); deadline > out_.at) wake_ = sooner(wake_, deadline);
}

void Visit::run_due_steps() {
  while (!record_.closed) {
    while (const auto id = runner_.next_to_consider()) consider(*id);
    conclude_fatal_failure();
    if (!runner_.is_finished()) return;
    if (record_.retreat) {
      wind_down();
    } else if (is_surveying()) {
      compile_from_survey();
    } else {
      close();
    }
  }
}

/// A halt stops new work, never recovery.
void Visit::heed_halt() {
  const Halt* halt = rollout_.halt_of(planned_.platform);
  if (halt == nullptr && !rollout_.is_paused() && !ledger_.is_under(Restraint::Kind::hold, pod())) return;
  if (can_drop_recall() && ledger_.is_under(Restraint::Kind::hold, pod())) return retreat(Retreat::withdraw, {});
  if (record_.retreat || record_.kind != VisitKind::update || is_done(visit_steps::validated())) return;
  // A hold keeps hands off a pod, but does not leave bad hardware in service.
  if (plan_.purpose == Purpose::quarantine && halt == nullptr && !rollout_.is_paused()) return;
  if (!is_disturbed()) {
    retreat(Retreat::withdraw, {});
  } else if (halt != nullptr && halt->blames_release) {
    retreat(Retreat::roll_back, "the release is blamed");
  }
}

void Visit::compile_from_survey() {
  std::vector<DeviceWork> work;
  for (auto& [device, changes] : std::exchange(surveyed_, {})) work.push_back({device, std::move(changes)});
  const bool is_unchanged = std::ranges::all_of(work, [](const DeviceWork& member) { return member.changes.empty(); });
  if (is_unchanged && !plan_.only_validates()) {
    const bool is_superseded = !ledger_.superseded(pod(), record_.rollout).empty();
    if (is_superseded) {
      rollout_.move(record_.position, PodState::current, "a later rollout has been there");
    } else if (crew_.has_failures()) {
      rollout_.move(record_.position, PodState::skipped, "only trays that cannot be read may need the release");
    } else {
      rollout_.move(record_.position, PodState::current);
    }
    set_baselines();
    return close();
  }
  const auto objection = rollout_.is_forecast() ? std::nullopt : find_objection(work);
  found_.clear();
  if (objection) return retreat(Retreat::skip, printable(*objection + "; plan again"));
  PodRecord course = rollout_.pod(record_.position);
  for (const DeviceWork& member : work) {
    const PlannedDevice& planned = *crew_.find(member.device)->planned;
    if (member.changes != planned.changes) course.replanned[planned.name] = member.changes;
  }
  if (!course.replanned.empty()) rollout_.update(std::move(course));
  const auto compile = plan_.purpose == Purpose::rollback ? compile_rollback : compile_update;
  PodWork needed = work_on(std::move(work));
  narrow(needed, OptIn::heeded);
  follow(needed, compile(needed, runner_.graph()));
}

/// The pod, or the policy, may have changed since the plan was made.
std::optional<std::string> Visit::find_objection(const std::vector<DeviceWork>& work) const {
  std::map<DeviceId, std::vector<ChangeId>> changes;
  for (const DeviceWork& member : work) {
    if (auto cause = find_banned(rollout_.policy(), plan_, member.changes)) return cause;
    if (plan_.rules) changes.emplace(member.device, member.changes);
  }
  return find_broken_rule(fleet_, plan_, planned_, changes, found_);
}

std::optional<StepId> Visit::end_of_leg(StepId id) const {
  const StepSpec* restored = &visit_steps::restored();
  const StepSpec* stepped = &visit_steps::stepped();
  for (const StepId join : runner_.steps_of(std::nullopt)) {
    const StepSpec* spec = runner_.step(join).spec;
    if (join >= id && (spec == restored || spec == stepped)) return join;
  }
  return std::nullopt;
}

void Visit::consider(StepId id) {
  const StepSpec& spec = *runner_.step(id).spec;
  if (fatal_ && !record_.retreat && !bears_on_blame(runner_.step(id))) return;
  if (is_draining_again(id)) return;
  if (spec.op.empty()) return consider_join(id);
  if (runner_.progress(id).until > out_.at || runner_.is_blocked(id)) return;
  if (!has_permission(id) || !has_bandwidth(id)) return;
  const Step& step = runner_.step(id);
  if (step.change && !runner_.progress(id).before) {
    if (const auto cause = why_banned(rollout_.policy(), *target_of(*step.change)))
      return give_up(id, printable(*cause), {});
  }
  // It may have been quarantined meanwhile.
  if (spec.op == operations::resume && (step.device ? !ledger_.may_serve(*step.device) : members_for(step).empty())) {
    runner_.settle(id, StepState::done, "nothing may return");
    return note_done(id);
  }
  if (spec.gate != Gate::stress) return start(id);
  if (wanting_power_.empty()) wanting_power_since_ = out_.at;
  wanting_power_.insert(id);
  grid_.enqueue(record_.id);
}

/// The 64-of-72 rule: once enough trays have arrived, the others have only the join's patience.
void Visit::consider_join(StepId id) {
  const auto& patience = runner_.step(id).spec->patience;
  std::set<DeviceId> late;
  bool may_go_on =
      patience && reach_ != Disruption::none && !plan_.only_validates() && plan_.purpose != Purpose::repair;
  if (!may_go_on && runner_.is_blocked(id)) return runner_.wait_until(id, std::nullopt);
  const auto blockers = runner_.blockers(id);
  for (const StepId blocker : blockers) {
    const auto& device = runner_.step(blocker).device;
    may_go_on &= device.has_value();
    if (device) late.insert(*device);
  }
  if (!blockers.empty()) {
    if (!may_go_on || crew_.shortfall(late)) return runner_.wait_until(id, std::nullopt);
    const Instant until = runner_.progress(id).until.value_or(out_.at + *patience);
    if (until > out_.at) return runner_.wait_until(id, until);
  }
  if (heed_pod_wide_test(id)) return runner_.wait_until(id, std::nullopt);
  if (!late.empty())
    log(Event::Kind::trouble, id, "goes on without " + names_of(fleet_, std::vector(late.begin(), late.end())));
  if (!record_.admitted) return await_admission(id);
  const bool would_return = runner_.step(id).spec == &visit_steps::validated();
  if (const auto shortfall = would_return ? crew_.shortfall() : std::nullopt) return give_up_pod(*shortfall);
  runner_.settle(id, StepState::done);
  note_done(id);
}

/// Notes what a finished step means for the pod.
void Visit::note_done(StepId id) {
  const StepSpec* spec = runner_.step(id).spec;
  if (runner_.step(id).device) return;
  if (spec == &visit_steps::drain() && plan_.purpose == Purpose::quarantine) {
    rollout_.move(record_.position, PodState::quarantined);
  } else if (spec == &visit_steps::empty()) {
    note_empty();
  } else if (spec == &visit_steps::validated()) {
    quarantine_failed_devices();
    lift_quarantines();
    leave_late_trays_behind();
  } else if (spec == &visit_steps::giving_back() && !record_.retreat) {
    note_return();
  }
}

void Visit::note_return() {
  ledger_.give_back(pod());
  PodRecord course = rollout_.pod(record_.position);
  if (record_.kind != VisitKind::recall) course.returned = out_.at;
  if (conclude_recovery(course)) return rollout_.update(std::move(course));
  if (plan_.only_validates()) {
    const auto findings = runner_.select([](const Step& step, const StepProgress& progress) {
      return step.spec->gate > Gate::before && !progress.note.empty();
    });
    course.state = findings.empty() ? PodState::validated : PodState::unhealthy;
    if (!findings.empty()) course.note = describe_failure(findings.front());
    if (findings.size() > 1) course.note += fmt::format(" (and {} more)", findings.size() - 1);
  } else {
    course.state = PodState::updated;
    note_performance(course);
    set_baselines();
  }
  rollout_.update(course);
  if (course.recalled) rollout_.recall(record_.position, course.note);
}

void Visit::set_baselines() {
  for (const Target& target : plan_.targets) {
    const Baseline baseline{pod(), target.component, record_.rollout};
    if (target.platform == planned_.platform && ledger_.add(baseline)) out_.changes.emplace_back(baseline);
  }
}

/// Each stays drained, and returns by itself when it has caught up.
void Visit::leave_late_trays_behind() {
  std::map<DeviceId, std::vector<StepId>> unfinished;
  for (const StepId id : runner_.select(is_unsettled)) {
    const auto& device = runner_.step(id).device;
    if (device && !crew_.has_failed(*device)) unfinished[*device].push_back(id);
  }
  if (unfinished.empty()) return;
  StepGraph longer = runner_.graph();
  for (auto& [device, after] : unfinished) {
    after.push_back(*runner_.find(visit_steps::giving_back()));
    add_giving_back(longer, fleet_, device, after);
  }
  runner_.extend(std::move(longer));
}

/// Starts nothing more. Actions that may be in the middle of an effect on a drained pod are seen to their end.
void Visit::retreat(Retreat how, std::string reason) {
  if (record_.retreat) return;
  record_.retreat = how;
  record_.asking.clear();
  out_.changes.emplace_back(record_);
  for (const StepId id : runner_.select(is_unsettled)) {
    const StepProgress& progress = runner_.progress(id);
    if (progress.state == StepState::running) {
      if (progress.before && !runner_.step(id).spec->live && id != empty_) continue;
      cancel(id);
    }
    runner_.settle(id, StepState::abandoned);
  }
  if (how == Retreat::withdraw) return;
  const PodState state = how == Retreat::roll_back ? PodState::rolling_back : rollout_.pod(record_.position).state;
  rollout_.move(record_.position, state, std::move(reason));
}

/// The last of a retreat, once nothing is running.
void Visit::wind_down() {
  PodRecord course = rollout_.pod(record_.position);
  switch (*record_.retreat) {
    case Retreat::roll_back:
      return close();
    case Retreat::quarantine:
      if (!planned_.is_partial) desk_.quarantine(record_.rollout, pod(), std::nullopt, course.note);
      if (!runner_.find(visit_steps::keep_out()) && keep_out()) return;
      if (record_.kind == VisitKind::recall) drop_baselines();
      course.state = PodState::quarantined;
      break;
    case Retreat::withdraw:
    case Retreat::skip:
      if (const bool was_taken =
              had_effect(visit_steps::drain()) || had_effect(visit_steps::hook(Moment::before_drain));
          was_taken && plan_.takes_serving_pods() && !is_done(visit_steps::giving_back())) {
        StepGraph longer = runner_.graph();
        add_giving_back(longer, fleet_, std::nullopt, {});
        return runner_.extend(std::move(longer));
      }
      if (record_.kind == VisitKind::recall) {
        course.state = record_.retreat == Retreat::skip ? PodState::updated : PodState::recalled;
        break;
      }
      course.state = record_.retreat == Retreat::skip ? PodState::skipped : PodState::pending;
      course.drained = course.emptied = std::nullopt;
      break;
  }
  if (holds_pod()) ledger_.give_back(pod());
  rollout_.update(std::move(course));
  close();
}

void Visit::close() {
  record_.closed = out_.at;
  out_.changes.emplace_back(record_);
  if (holds_pod()) ledger_.set_holder(pod(), std::nullopt);
  grid_.dequeue(record_.id);
  rollout_.visit_closed();
  if (tries_release() && (is_disturbed() || fatal_)) weigh_evidence();
}

bool Visit::is_done(const StepSpec& spec) const {
  const auto id = runner_.find(spec);
  return id && runner_.progress(*id).state == StepState::done;
}

bool Visit::had_effect(const StepSpec& spec) const {
  const auto id = runner_.find(spec);
  return id && runner_.progress(*id).had_effect;
}

bool Visit::is_surveying() const {
  return !runner_.find(visit_steps::admitted());
}

bool Visit::can_withdraw() const {
  return !record_.retreat && record_.kind == VisitKind::update && !is_disturbed() && !is_done(visit_steps::validated());
}

bool Visit::can_drop_recall() const {
  return !record_.retreat && record_.kind == VisitKind::recall && !is_disturbed() && !is_done(visit_steps::validated());
}

bool Visit::is_disturbed() const {
  return !runner_
              .select(
                  [](const Step& step, const StepProgress& progress) { return progress.had_effect && disturbs(step); })
              .empty();
}

PodWork Visit::work_on(std::vector<DeviceWork> devices) const {
  return {fleet_,
          plan_,
          rollout_.policy(),
          planned_,
          profile_,
          std::move(devices),
          planned_.is_partial ? Disruption::tray : Disruption::pod,
          record_.kind != VisitKind::rollback && plan_.takes_serving_pods(),
          record_.kind != VisitKind::update};
}

void Visit::follow(const PodWork& work, StepGraph graph) {
  runner_.extend(std::move(graph));
  empty_ = runner_.find(visit_steps::empty());
  reach_ = work.reach;
}

bool Visit::is_taken(DeviceId device) const {
  if (reach_ != Disruption::tray) return reach_ == Disruption::pod;
  if (planned_.is_partial) return crew_.contains(device);
  const StepSpec* survey = &visit_steps::survey(fleet_[device].role);
  return std::ranges::any_of(runner_.steps_of(device), [&](StepId id) { return runner_.step(id).spec != survey; });
}

}  // namespace podwave
