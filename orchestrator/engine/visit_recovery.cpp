#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "orchestrator/engine/visit.hpp"
#include "plans/bans.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/plan_checker.hpp"
#include "plans/planner/visit_steps.hpp"

namespace podwave {
std::optional<std::string> Visit::find_dead_end(const std::vector<DeviceWork>& work) const {
  for (const DeviceWork& member : work) {
    for (const ChangeId change : member.changes) {
      const Target* way_back = plan_.way_back_of(change);
      const auto cause =
          way_back == nullptr ? plan_.changes[change.index()].dead_end : why_banned(rollout_.policy(), *way_back);
      if (!cause) continue;
      return fmt::format("there is no way back for {}{}{}", plan_.target_of(change).component,
                         cause->empty() ? "" : ": ", *cause);
    }
  }
  return std::nullopt;
}

std::vector<DeviceWork> Visit::work_to_undo() const {
  std::vector<DeviceWork> work;
  for (const auto& member : crew_.members()) {
    if (reach_ == Disruption::tray && !is_taken(member.id)) continue;
    DeviceWork undo{member.id};
    // Only the last leg that the device began can have been left half-way.
    std::optional<StepId> leg_ends;
    bool is_whole = true;
    for (const StepId id : runner_.select(
             [&](const Step& step, const StepProgress&) { return step.device == member.id && disturbs(step); })) {
      const Step& step = runner_.step(id);
      if (const auto ends = end_of_leg(id); std::exchange(leg_ends, ends) != ends && is_whole) undo.unfinished.clear();
      is_whole &= runner_.progress(id).state == StepState::done;
      // An install may have found its image already waiting, which the restart then activated.
      const bool was_installed = step.change && runner_.progress(id).state == StepState::done;
      if (!runner_.progress(id).had_effect && !was_installed) continue;
      if (step.change) {
        if (std::ranges::count(undo.changes, *step.change) == 0) undo.changes.push_back(*step.change);
      } else {
        undo.unfinished.push_back(step.spec);
      }
    }
    if (is_whole) undo.unfinished.clear();
    undo.may_be_down = !undo.unfinished.empty();
    work.push_back(std::move(undo));
  }
  // One that has failed may be down, and is then one of those that `at_once` allows.
  std::ranges::stable_partition(work, [&](const DeviceWork& member) { return crew_.has_failed(member.device); });
  return work;
}

std::vector<ChangeId> Visit::changes_of_update(const PlannedDevice& device) const {
  const auto& replanned = rollout_.pod(record_.position).replanned;
  const auto found = replanned.find(device.name);
  return found == replanned.end() ? device.changes : found->second;
}

bool Visit::restores_more_after(StepId id) const {
  const auto later = end_of_leg(id);
  if (!later || tries_release()) return false;
  // Software that is back already could not be read on a host that is down.
  const auto is_software = [&](const Target* target) { return profile_.component(target->component)->in_band; };
  const auto restores_it = [&](const Step& step) { return step.device == runner_.step(id).device && disturbs(step); };
  return std::ranges::none_of(changes_around(id), is_software) &&
         std::ranges::any_of(std::span{runner_.graph()}.subspan(later->index()), restores_it);
}

void Visit::begin_rollback(const Visit& update) {
  out_.changes.emplace_back(record_);
  PodWork work = work_on(update.work_to_undo());
  reach_ = update.reach_;
  if (const auto dead_end = find_dead_end(work.devices))
    return retreat(Retreat::quarantine, fmt::format("{}; {}", rollout_.pod(record_.position).note, *dead_end));
  if (update.reach_ == Disruption::none) {
    work.is_serving = true;
    narrow(work, OptIn::ignored);
  } else {
    work.reach = update.reach_;
  }
  follow(work, compile_rollback(work));
}

void Visit::begin_recall() {
  out_.changes.emplace_back(record_);
  std::vector<DeviceWork> work;
  for (const auto& member : crew_.members()) work.push_back({member.id, changes_of_update(*member.planned)});
  auto bar = find_dead_end(work);
  if (!bar && ledger_.is_overtaken(pod(), record_.rollout)) bar = "a later rollout has been there";
  if (!bar) bar = find_unplanned(fleet_, plan_, planned_, [&](DeviceId device) { return ledger_.is_usable(device); });
  for (const std::string& tray : planned_.left_behind) {
    if (!bar && ledger_.is_usable(*fleet_.find_device(tray))) bar = tray + " has come into service since";
  }
  if (!bar && ledger_.is_quarantined(pod())) {
    drop_baselines();
    return retreat(Retreat::quarantine, "it is in quarantine; a repair takes it back");
  }
  if (!bar) bar = crew_.shortfall();
  if (bar) return retreat(Retreat::skip, "it was not rolled back: " + *bar);
  PodWork needed = work_on(std::move(work));
  narrow(needed, OptIn::heeded);
  follow(needed, compile_rollback(needed));
  note_drain();
  rollout_.move(record_.position, PodState::rolling_back, rollout_.pod(record_.position).note);
}

void Visit::turn_back(const std::string& note) {
  if (record_.kind != VisitKind::update || record_.retreat) return;
  if (can_withdraw()) return retreat(Retreat::skip, note);
  PodRecord course = rollout_.pod(record_.position);
  course.recalled = out_.at;
  course.note = note;
  rollout_.update(std::move(course));
  // One that is past its gates returns first.
  if (!is_done(visit_steps::validated())) retreat(Retreat::roll_back, note);
}

void Visit::heed_bans() {
  if (record_.retreat || is_done(visit_steps::validated())) return;
  for (const StepId id :
       runner_.select([](const Step& step, const StepProgress&) { return step.change.has_value(); })) {
    const ChangeId change = *runner_.step(id).change;
    // Until it is disturbed, a pod is also spared an update that has lost its way back.
    const auto cause = can_withdraw() ? find_banned(rollout_.policy(), plan_, std::array{change})
                                      : why_banned(rollout_.policy(), *target_of(change));
    const bool would_stay = record_.kind == VisitKind::update && !plan_.changes[change.index()].stone;
    if (cause && (would_stay || runner_.progress(id).state != StepState::done)) return give_up_pod(printable(*cause));
  }
}

void Visit::heed_quarantine(const std::string& reason) {
  if (!plan_.takes_serving_pods() && !is_done(visit_steps::validated()))
    return retreat(Retreat::quarantine, "it was given up for a new quarantine " + reason);
  // A return that is under way begins again, without that hardware.
  for (const StepId id : runner_.select([](const Step& step, const StepProgress& progress) {
         return step.spec->op == operations::resume && progress.state == StepState::running;
       })) {
    cancel(id);
    runner_.interrupt(id);
  }
  give_way();
}

bool Visit::keep_out() {
  // The rollback of an update under jobs may have given up before its own drain.
  const bool is_drained =
      reach_ == Disruption::pod && (record_.kind != VisitKind::rollback || rollout_.pod(record_.position).drained);
  if (!plan_.takes_serving_pods() || is_drained) return false;
  StepGraph longer = runner_.graph();
  longer.push_back({.spec = &visit_steps::keep_out()});
  runner_.extend(std::move(longer));
  return true;
}

void Visit::drop_baselines() {
  ledger_.drop_baselines(pod(), record_.rollout);
  out_.changes.emplace_back(BaselinesDropped{pod(), record_.rollout});
}

/// Such a plan may have waited for its turn, and must not touch what has returned to service meanwhile.
std::optional<std::string> Visit::why_not_quarantine_work() const {
  if (!planned_.is_partial && !ledger_.is_quarantined(pod())) return "it is not in quarantine";
  for (const auto& member : planned_.is_partial ? crew_.members() : std::vector<Crew::Member>{}) {
    if (ledger_.is_usable(member.id)) return member.planned->name + " is not in quarantine";
  }
  if (plan_.purpose == Purpose::quarantine) return std::nullopt;
  if (planned_.is_partial && ledger_.is_quarantined(pod())) return "the whole pod is in quarantine";
  if (plan_.purpose == Purpose::repair && ledger_.baseline_of(pod()) != planned_.baseline)
    return "its baseline has changed since the repair was asked for; ask again";
  return std::nullopt;
}

/// There is no survey: a host that is to be repaired may not answer until its firmware is mended.
void Visit::begin_quarantine_work() {
  rollout_.move(record_.position, PodState::staging);
  if (const auto bar = why_not_quarantine_work()) return retreat(Retreat::skip, *bar);
  std::vector<DeviceWork> work;
  for (const auto& member : crew_.members()) work.push_back({member.id, member.planned->changes});
  if (plan_.purpose == Purpose::repair) {
    const PodWork needed = work_on(std::move(work));
    follow(needed, compile_repair(needed));
  } else {
    runner_.extend(plan_.purpose == Purpose::quarantine ? compile_quarantine() : compile_reinstatement(fleet_));
  }
  admit();
}

void Visit::lift_quarantines() {
  if (plan_.takes_serving_pods()) return;
  const bool was_validated = plan_.purpose == Purpose::repair;
  if (!planned_.is_partial) desk_.lift(record_.rollout, pod(), std::nullopt, was_validated);
  for (const auto& member : crew_.members()) {
    if (!crew_.has_failed(member.id)) desk_.lift(record_.rollout, pod(), member.id, was_validated);
  }
}

/// Gives a returning pod its last state, unless the visit was an update or a validation.
bool Visit::conclude_recovery(PodRecord& course) {
  if (record_.kind == VisitKind::recall) {
    if (empty_) course.recall_time += out_.at - *runner_.progress(*empty_).ended;
    drop_baselines();
  }
  if (record_.kind != VisitKind::update) {
    course.state = PodState::rolled_back;
  } else if (plan_.purpose == Purpose::reinstatement) {
    course.state = PodState::reinstated;
  } else if (plan_.purpose == Purpose::repair) {
    const auto failed =
        runner_.select([](const Step&, const StepProgress& progress) { return progress.state == StepState::failed; });
    if (!failed.empty()) course.note = describe_failure(failed.front());
    const bool are_all_out =
        std::ranges::all_of(crew_.members(), [&](const Crew::Member& member) { return crew_.has_failed(member.id); });
    course.state = are_all_out ? PodState::quarantined : PodState::validated;
  } else {
    return false;
  }
  return true;
}

}  // namespace podwave
