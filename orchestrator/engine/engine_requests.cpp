#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/engine_parts.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/plan_checker.hpp"
#include "plans/ranges.hpp"

namespace podwave {
namespace {

const Answer no_such_rollout = refusal("that rollout has ended, or has not begun");

std::string names_of(const Fleet& fleet, const std::vector<PodId>& pods) {
  std::vector<std::string> names;
  names.reserve(pods.size());
  for (const PodId pod : pods) names.push_back(fleet[pod].name);
  return printable(fold_ranges(names), 500);
}

std::string origin_of(const Asker& asker) {
  return asker.reason.empty() ? asker.person : fmt::format("{} ({})", asker.person, asker.reason);
}

/// The command that an operator gave for it.
struct VerbOf {
  std::string_view operator()(const StartRollout& wish) const {
    // Hardware that leaves quarantine untested overrides every gate.
    constexpr auto by_purpose = words("apply", "validate", "rollback", "repair", "quarantine", "override", "adopt");
    return by_purpose.at(static_cast<std::size_t>(wish.plan->purpose));
  }
  std::string_view operator()(const ContinueRollout& /*wish*/) const { return "continue"; }
  std::string_view operator()(const Steer& wish) const { return name_of(wish.verb); }
  std::string_view operator()(const Approve& /*wish*/) const { return "approve"; }
  std::string_view operator()(const Amend& /*wish*/) const { return "amend"; }
  std::string_view operator()(const Override& /*wish*/) const { return "override"; }
  std::string_view operator()(const Permit& /*wish*/) const { return "permit"; }
  std::string_view operator()(const Recall& /*wish*/) const { return "rollback"; }
  std::string_view operator()(const ReportInterruptions& /*wish*/) const { return "interruptions"; }
};

std::vector<PodId> pods_named_in(const Wish& wish) {
  if (const auto* steer = std::get_if<Steer>(&wish)) return steer->pods;
  const auto* recall = std::get_if<Recall>(&wish);
  return recall != nullptr ? recall->pods : std::vector<PodId>{};
}

}  // namespace

Rollout* Engine::Parts::rollout_of(const Request& request) {
  const auto found = request.rollout ? rollouts_.find(*request.rollout) : rollouts_.end();
  return found == rollouts_.end() ? nullptr : &found->second;
}

template <class ForOneRollout>
Answer Engine::Parts::grant(const Request& request, const ForOneRollout& wish) {
  Rollout* rollout = rollout_of(request);
  return rollout == nullptr ? no_such_rollout : grant(*rollout, request.asker, wish);
}

void Engine::Parts::take(const Request& request) {
  // The request stands in the history before what it causes.
  const std::size_t entry = out_.events.size();
  out_.events.push_back({.kind = Event::Kind::request,
                         .rollout = request.rollout,
                         .step = std::visit(VerbOf{}, request.wish),
                         .asker = request.asker,
                         .named_pods = pods_named_in(request.wish)});
  const Answer answer = std::visit([&](const auto& wish) { return grant(request, wish); }, request.wish);
  out_.events[entry].text = (answer.is_refusal ? "refused: " : "") + answer.text;
  out_.events[entry].outcome = answer.is_refusal ? "refused" : "granted";
  out_.changes.emplace_back(RequestDone{request.id, answer});
  is_admission_due_ = true;
}

Answer Engine::Parts::grant(const Request& request, const StartRollout& start) {
  const Plan& plan = *start.plan;
  if (const auto misfits = find_misfits(plan, fleet_); !misfits.empty()) {
    return refusal("the plan does not fit the controller's fleet: " + printable(join(misfits, "; "), 500));
  }
  Rollout& rollout = add(Rollout::make_records(*request.rollout, start, out_.at));
  rollout.begin();
  if (plan.purpose == Purpose::quarantine) impose_quarantines(rollout, request.asker);
  std::vector<std::string> trays;
  for (const PlannedPod& pod : plan.pods) {
    if (pod.is_partial) std::ranges::transform(pod.devices, std::back_inserter(trays), &PlannedDevice::name);
  }
  return {fmt::format("{}rollout {} starts: {}{}, plan {} by {}", start.manner.urgent ? "urgent " : "", start.name,
                      count_of(plan.pods.size(), "pod"),
                      trays.empty() ? "" : " (" + printable(fold_ranges(trays), 500) + ")", plan.id, plan.author)};
}

/// At once, so that no visit that is under way returns them. The rollout then drains them.
void Engine::Parts::impose_quarantines(Rollout& rollout, const Asker& asker) {
  const std::string reason = "by " + origin_of(asker);
  for (std::size_t position = 0; const PlannedPod& planned : rollout.plan().pods) {
    const PodId pod = rollout.pod_id(position++);
    if (!planned.is_partial) desk_.quarantine(rollout.record().id, pod, std::nullopt, reason);
    for (const PlannedDevice& device : planned.is_partial ? planned.devices : std::vector<PlannedDevice>{})
      desk_.quarantine(rollout.record().id, pod, fleet_.find_device(device.name), reason);
    if (const auto holder = ledger_.holder(pod))
      with_visit(*holder, [&](Visit& visit) { visit.heed_quarantine(reason); });
  }
}

Answer Engine::Parts::grant(const Request& request, const Recall& recall) {
  Rollout* rollout = rollout_of(request);
  if (rollout == nullptr && !recall.ended) return no_such_rollout;
  if (rollout == nullptr) {
    if (const auto misfits = find_misfits(*recall.ended->record.plan, fleet_); !misfits.empty())
      return refusal("the rollout's plan no longer fits the fleet: " + printable(join(misfits, "; "), 500));
    rollout = &add(RolloutSnapshot{*recall.ended});
  }
  if (!rollout->plan().is_update()) return refusal("only an update can be taken back");
  const RolloutId id = rollout->record().id;
  const std::set<PodId> named{recall.pods.begin(), recall.pods.end()};
  std::vector<PodId> pods;
  std::vector<PodId> overtaken;
  for (std::size_t position = 0; position < rollout->plan().pods.size(); ++position) {
    const PodId pod = rollout->pod_id(position);
    const PodState state = rollout->pod(position).state;
    if (!named.empty() && !named.contains(pod)) continue;
    if (state != PodState::updated && (state < PodState::updating || is_final(state))) continue;
    (ledger_.is_overtaken(pod, id) ? overtaken : pods).push_back(pod);
  }
  if (!overtaken.empty()) {
    return refusal(names_of(fleet_, overtaken) +
                   ": a later rollout or adoption has set the same components; roll such a rollout back first, or name "
                   "a release with --to");
  }
  if (pods.empty() && (!named.empty() || rollout->record().ended)) return refusal("none of these pods is updated");

  if (rollout->record().ended) rollout->reopen();
  if (named.empty()) {
    rollout->recall_all(request.asker);
    with_visits_of(id, [](Visit& visit) { visit.reopen_paused_steps(); });
  }
  const std::string note = "by " + origin_of(request.asker);
  for (const PodId pod : named.empty() ? std::vector<PodId>{} : pods) {
    const std::size_t position = *rollout->position_of(pod);
    if (rollout->recall(position, note)) continue;
    if (const auto visit = visit_at(*rollout, position)) with_visit(*visit, [&](Visit& held) { held.turn_back(note); });
  }
  return {fmt::format("{} of rollout {} will go back", count_of(pods.size(), "pod"), rollout->record().name)};
}

Answer Engine::Parts::grant(Rollout& rollout, const Asker& /*asker*/, const ReportInterruptions& wish) {
  const auto sentinel = sentinels_.find(rollout.record().id);
  return sentinel == sentinels_.end() ? refusal("that rollout is no update under way")
                                      : sentinel->second.take(wish.events);
}

Answer Engine::Parts::grant(Rollout& rollout, const Asker& /*asker*/, const ContinueRollout& wish) {
  rollout.set_stepwise(wish.stepwise);
  if (rollout.record().paused_by_person)
    return {fmt::format("the rollout stays paused until `{}`", rollout.command("resume"))};
  resume(rollout);
  return {fmt::format("rollout {} continues", rollout.record().name)};
}

Answer Engine::Parts::grant(Rollout& rollout, const Asker& asker, const Approve& wish) {
  return rollout.approve(wish.wave, asker);
}

Answer Engine::Parts::grant(Rollout& rollout, const Asker& asker, const Amend& wish) {
  Answer answer = rollout.amend(wish.policy, asker);
  update_limits();
  if (!rollout.policy().banned.empty()) with_visits_of(rollout.record().id, &Visit::heed_bans);
  with_visits_of(rollout.record().id, &Visit::reconsider_all);
  return answer;
}

Answer Engine::Parts::grant(Rollout& rollout, const Asker& /*asker*/, const Override& wish) {
  Answer answer = rollout.override_gate(wish.gate, wish.length);
  if (!answer.is_refusal && rollout.is_paused())
    answer.text += fmt::format("; `{}` goes on", rollout.command("resume"));
  return answer;
}

Answer Engine::Parts::grant(Rollout& rollout, const Asker& /*asker*/, const Permit& wish) {
  if (!visits_.contains(wish.visit)) return refusal("that visit is over");
  const std::string& pod = rollout.plan().pods[visits_.at(wish.visit).record().position].name;
  with_visit(wish.visit, [&](Visit& visit) { visit.permit(wish.step); });
  return {fmt::format("{} may begin on {}", wish.step, pod)};
}

Answer Engine::Parts::grant(const Request& request, const Steer& steer) {
  const auto tell = [&](const std::vector<PodId>& done, std::string_view what, std::string_view otherwise) {
    if (done.empty()) return refusal(std::string{otherwise});
    return Answer{fmt::format("{}: {}", names_of(fleet_, done), what)};
  };
  Rollout* rollout = rollout_of(request);
  switch (steer.verb) {
    case Steer::Verb::pause:
      return rollout == nullptr ? no_such_rollout : rollout->pause_for(request.asker);
    case Steer::Verb::resume:
      return resume(request, steer.pods);
    case Steer::Verb::abort: {
      if (rollout == nullptr) return no_such_rollout;
      Answer answer = rollout->abort(request.asker);
      if (rollout->plan().purpose == Purpose::quarantine)
        answer.text +=
            "; its hardware stays in quarantine, but may take jobs until `podwave quarantine add` has drained it";
      with_visits_of(*request.rollout, [](Visit& visit) { visit.give_up_paused_steps(); });
      return answer;
    }
    case Steer::Verb::stop:
      restrain(Restraint::Kind::stop, steer.pods, request.asker);
      return tell(steer.pods,
                  "stopped; running flashes finish, stress ends, and nothing else is sent until `podwave resume`",
                  "there is no pod to stop");
    case Steer::Verb::hold:
      return tell(restrain(Restraint::Kind::hold, steer.pods, request.asker),
                  "held; a pod that is half-way finishes, and none is taken", "these pods are held already");
    case Steer::Verb::unhold:
      return tell(lift(Restraint::Kind::hold, steer.pods), "no longer held", "none of these pods is held");
    case Steer::Verb::retry:
      return tell(
          retry_or_skip(request, steer), "tried again",
          "none of these pods is paused, skipped or rolled back in a rollout that goes on; plan again for them");
    case Steer::Verb::skip:
      break;
  }
  return tell(retry_or_skip(request, steer), "skipped",
              "none of these pods waits for its turn or for a person; one that is being updated must finish");
}

void Engine::Parts::resume(Rollout& rollout) {
  rollout.resume();
  with_visits_of(rollout.record().id, [](Visit& visit) { visit.reopen_paused_steps(); });
}

Answer Engine::Parts::resume(const Request& request, const std::vector<PodId>& pods) {
  std::vector<std::string> done;
  if (const auto started = lift(Restraint::Kind::stop, pods); !started.empty()) {
    done.push_back(names_of(fleet_, started) + ": no longer stopped");
  }
  if (Rollout* rollout = rollout_of(request); rollout != nullptr && rollout->is_paused()) {
    resume(*rollout);
    done.push_back(fmt::format("rollout {} goes on", rollout->record().name));
  }
  return done.empty() ? refusal("nothing of that is paused or stopped") : Answer{join(done, "; ")};
}

std::vector<PodId> Engine::Parts::restrain(Restraint::Kind kind, const std::vector<PodId>& pods, const Asker& asker) {
  std::vector<PodId> done;
  for (const PodId pod : pods) {
    const Restraint restraint{kind, pod, out_.at, origin_of(asker)};
    if (!ledger_.add(restraint)) continue;
    out_.changes.emplace_back(restraint);
    done.push_back(pod);
  }
  advance_visits_at(done);
  return done;
}

std::vector<PodId> Engine::Parts::lift(Restraint::Kind kind, const std::vector<PodId>& pods) {
  std::vector<PodId> done;
  for (const PodId pod : pods) {
    if (!ledger_.lift(kind, pod)) continue;
    out_.changes.emplace_back(RestraintLifted{kind, pod});
    done.push_back(pod);
  }
  advance_visits_at(done);
  return done;
}

std::vector<PodId> Engine::Parts::retry_or_skip(const Request& request, const Steer& steer) {
  std::vector<PodId> done;
  for (const PodId pod : steer.pods) {
    bool has_changed = false;
    for (auto& [id, rollout] : rollouts_) {
      const auto position = request.rollout.value_or(id) == id ? rollout.position_of(pod) : std::nullopt;
      if (!position) continue;
      has_changed |=
          steer.verb == Steer::Verb::retry ? retry(rollout, *position) : skip(rollout, *position, request.asker);
    }
    if (has_changed) done.push_back(pod);
  }
  return done;
}

bool Engine::Parts::retry(Rollout& rollout, std::size_t position) {
  const auto visit = visit_at(rollout, position);
  if (!visit) return rollout.retry(position);
  bool had_paused_steps = false;
  with_visit(*visit, [&](Visit& held) { had_paused_steps = held.reopen_paused_steps(); });
  return had_paused_steps;
}

bool Engine::Parts::skip(Rollout& rollout, std::size_t position, const Asker& asker) {
  const std::string note = "by " + origin_of(asker);
  if (rollout.plan().purpose == Purpose::quarantine) return false;
  if (rollout.pod(position).state == PodState::pending) {
    rollout.move(position, PodState::skipped, note);
    return true;
  }
  if (rollout.pod(position).state == PodState::recalled) {
    rollout.move(position, PodState::updated, "it was not rolled back: skipped " + note);
    return true;
  }
  bool was_skipped = false;
  if (const auto visit = visit_at(rollout, position))
    with_visit(*visit, [&](Visit& held) { was_skipped = held.skip(note); });
  return was_skipped;
}

}  // namespace podwave
