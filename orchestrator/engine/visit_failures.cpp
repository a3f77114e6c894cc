#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/visit.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/visit_steps.hpp"

namespace podwave {
namespace {

/// Whether the step is `later`, or brings a device of the same role to it. Profiles list steps in their order.
bool leads_up_to(const StepSpec& step, const StepSpec& later) {
  return step.role == later.role && !std::less{}(&later, &step);
}

}  // namespace

void Visit::fail(StepId id, const Failure& failure) {
  const StepSpec& spec = *runner_.step(id).spec;
  const std::string cause = printable(failure.message);
  if (failure.kind == Failure::Kind::undrained) return drain_again(id, cause);
  if (try_again(id, cause, failure.kind)) return;
  log(Event::Kind::trouble, id, "failed: " + cause);
  out_.events.back().outcome = name_of(StepState::failed);

  if (must_succeed(spec)) return ask_person(id, cause);
  const bool is_reading = spec.gate == Gate::before && spec.role;
  // What an update must leave as it is has to be known first. The way back is never barred for that.
  if (is_reading && !spec.live && !record_.retreat && tries_release())
    return failure.kind == Failure::Kind::refused ? ask_person(id, cause) : give_up(id, cause, {});
  const bool only_records = spec.gate == Gate::performance || is_reading;
  if (record_.retreat || only_records) return runner_.settle(id, StepState::abandoned, cause);
  if (spec.gate == Gate::before) return refuse_to_start(id, cause);
  const bool is_draining = visit_steps::takes_pod(spec);
  if (is_draining && can_withdraw()) {
    // The next pod would meet the same scheduler or hook. The pause withdraws this visit.
    rollout_.pause(fmt::format("{} of {} failed: {}", spec.name, subject(id), cause));
    runner_.settle(id, StepState::failed, cause);
    return retreat(Retreat::withdraw, {});
  }
  if (spec.gate && rollout_.on_fail(*spec.gate) == OnFail::observe) {
    return runner_.settle(id, StepState::done, "undecided: " + cause);
  }
  // A load's reading holds the power limits as they were found, which may still have to be put back.
  const bool keep_reading = spec.gate == Gate::stress && failure.kind == Failure::Kind::unknown;
  if (is_draining || spec.gate || failure.kind == Failure::Kind::refused) return ask_person(id, cause, keep_reading);

  // A host may not come up whole until all of it is restored. The last gates decide.
  if (spec.retry_from && restores_more_after(id)) return runner_.settle(id, StepState::done, cause);

  // Before anything is installed, only a device's rejection of an image can be the release's doing.
  const bool counts = !spec.live || failure.kind == Failure::Kind::rejected;
  give_up(id, cause, counts ? label(id) : std::string{});
}

bool Visit::must_succeed(const StepSpec& spec) {
  return visit_steps::gives_back(spec) || &spec == &visit_steps::keep_out();
}

bool Visit::try_again(StepId id, const std::string& cause, Failure::Kind kind) {
  const StepSpec& spec = *runner_.step(id).spec;
  const bool is_wanted = !record_.retreat || must_succeed(spec);
  const bool may_help = kind == Failure::Kind::passing || kind == Failure::Kind::unknown;
  if (!is_wanted || !may_help || runner_.progress(id).failures >= spec.retries) return false;
  log(Event::Kind::trouble, id, "will be tried again: " + cause);
  out_.events.back().outcome = "retried";
  runner_.retry(id, cause, kind == Failure::Kind::unknown, kind == Failure::Kind::passing);
  return true;
}

void Visit::ask_person(StepId id, const std::string& cause, bool keep_reading) {
  runner_.pause(id, cause, keep_reading);
  rollout_.pause(fmt::format("{} of {} is held up: {}", label(id), subject(id), cause));
}

void Visit::give_up(StepId id, const std::string& cause, std::string fault) {
  const Step step = runner_.step(id);
  const bool counts = tries_release() && !fault.empty();
  const std::string gate{step.spec->gate ? name_of(*step.spec->gate) : step.spec->name};
  runner_.settle(id, StepState::failed, cause, fault);
  if (!step.device) {
    // One pod can fail by itself once others have shown that the release works.
    if (counts && rollout_.pod(record_.position).wave == 0)
      rollout_.blame(planned_.platform, gate, describe_failure(id));
    return give_up_pod(describe_failure(id));
  }

  crew_.mark_failed(*step.device, std::move(fault));
  // What the device is in the middle of may finish, but nothing follows it.
  for (const StepId other : runner_.select([&](const Step& its, const StepProgress& progress) {
         return its.device == step.device &&
                (progress.state == StepState::waiting || progress.state == StepState::paused);
       })) {
    runner_.settle(other, StepState::abandoned);
  }
  std::optional<std::string> accusation;
  if (const auto witnesses = crew_.witnesses(*step.device); counts && !witnesses.empty()) {
    accusation = fmt::format("{} failed alike on {}: {}", label(id), names_of(fleet_, witnesses), cause);
    rollout_.blame(planned_.platform, gate, *accusation);
  }

  if (is_done(visit_steps::validated())) return quarantine_failed_devices();
  if (accusation) return give_up_pod(*accusation);
  const bool may_go_on = !is_surveying() || rollout_.policy().unreachable == Unreachable::leave_behind;
  if (may_go_on && !crew_.shortfall()) return;
  if (!counts) return give_up_pod(describe_failure(id));
  fatal_ = fatal_.value_or(id);
}

void Visit::give_up_pod(std::string reason) {
  if (plan_.purpose == Purpose::repair) return retreat(Retreat::quarantine, "its repair failed: " + reason);
  const bool is_going_back = record_.kind == VisitKind::recall || plan_.purpose == Purpose::rollback;
  if (record_.kind == VisitKind::rollback || (is_going_back && is_disturbed()))
    return retreat(Retreat::quarantine, "its rollback failed: " + reason);
  retreat(is_disturbed() ? Retreat::roll_back : Retreat::skip, std::move(reason));
}

bool Visit::bears_on_blame(const Step& step) const {
  // The failed device may still be using up a share of `at_once`.
  const bool is_limited = step.spec->at_once || step.spec->under_jobs == StepSpec::UnderJobs::one_at_a_time;
  return leads_up_to(*step.spec, *runner_.step(*fatal_).spec) && !is_limited;
}

void Visit::conclude_fatal_failure() {
  if (!fatal_ || record_.retreat) return;
  const auto outstanding = runner_.select([&](const Step& step, const StepProgress& progress) {
    const bool is_under_way = progress.state == StepState::running || progress.until > out_.at;
    // One that is limited starts no more, but those that run are witnesses.
    const bool runs_alike =
        progress.state == StepState::running && leads_up_to(*step.spec, *runner_.step(*fatal_).spec);
    return runs_alike || (is_under_way && bears_on_blame(step));
  });
  if (outstanding.empty()) give_up_pod(describe_failure(*fatal_));
}

std::string Visit::describe_failure(StepId id) const {
  std::string text = fmt::format("{} failed on {}: {}", label(id), subject(id), runner_.progress(id).note);
  if (const auto shortfall = crew_.shortfall()) text += "; " + *shortfall;
  return text;
}

/// Counted a pod at a time: failures show sooner than passes, and would otherwise tilt the test.
void Visit::weigh_evidence() {
  std::set<DeviceId> exposed;
  std::set<DeviceId> unproven;
  std::set<std::size_t> untried;
  std::set<std::size_t> tried;
  bool is_fabric_changed = false;
  const auto fatal_leg_ends = fatal_ ? end_of_leg(*fatal_) : std::nullopt;
  const auto is_tray = [&](DeviceId device) { return fleet_[device].role == Role::compute; };
  for (const StepId id :
       runner_.select([](const Step& step, const StepProgress&) { return step.device.has_value(); })) {
    const Step& step = runner_.step(id);
    const bool had_its_chance =
        !fatal_ || (bears_on_blame(step) && id < fatal_leg_ends.value_or(StepId{runner_.graph().size()}));
    if (runner_.progress(id).state != StepState::done && had_its_chance) unproven.insert(*step.device);
    if (!step.spec->installs()) continue;
    exposed.insert(*step.device);
    is_fabric_changed |= !is_tray(*step.device);
    (crew_.has_failed(*step.device) ? untried : tried).insert(plan_.position_of(*step.change));
  }
  const bool trays_were_tried = !fatal_ || is_tray(*runner_.step(*fatal_).device);
  const auto passed = std::ranges::count_if(crew_.members(), [&](const Crew::Member& member) {
    const bool was_exposed = is_fabric_changed || exposed.contains(member.id);
    return trays_were_tried && is_tray(member.id) && was_exposed && !unproven.contains(member.id);
  });
  rollout_.count_trays(record_.position, static_cast<std::size_t>(passed), crew_.failures_that_count());

  // A canary says nothing for a change that only its failed trays had.
  std::erase_if(untried, [&](std::size_t target) { return tried.contains(target); });
  if (!record_.retreat) rollout_.replace_canary(record_.position, std::move(untried));
}

void Visit::quarantine_failed_devices() {
  std::map<DeviceId, std::string> reasons;
  for (const std::string& name : planned_.left_behind) {
    if (const auto device = fleet_.find_device(name)) reasons[*device] = "it could not be read, and was left behind";
  }
  for (const StepId id : runner_.select([&](const Step& step, const StepProgress& progress) {
         return step.device && progress.state == StepState::failed;
       })) {
    reasons.emplace(*runner_.step(id).device, fmt::format("{} failed: {}", label(id), runner_.progress(id).note));
  }
  bool is_any_new = false;
  for (const auto& [device, reason] : reasons) {
    const bool is_new = ledger_.is_usable(device) && desk_.quarantine(record_.rollout, pod(), device, reason);
    is_any_new |= is_new;
    if (!is_new && plan_.purpose != Purpose::repair) continue;
    PodRecord course = rollout_.pod(record_.position);
    ++course.devices_quarantined;
    rollout_.update(std::move(course));
  }
  if (is_any_new) keep_out();
}

}  // namespace podwave
