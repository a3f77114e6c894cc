#include "orchestrator/engine/admission.hpp"

#include <fmt/core.h>

#include "orchestrator/engine/admission_site_gates.hpp"
#include "plans/base/text.hpp"

namespace podwave {

std::optional<std::size_t> Admission::next_to_stage(const Rollout& rollout) const {
  for (const Turn turn : rollout.in_state(PodState::pending)) {
    if (hold_on_staging(rollout, turn.wave)) break;
    if (rollout.plan().purpose == Purpose::quarantine) return turn.position;
    if (ledger_.hold_by_operator(rollout.pod_id(turn.position))) continue;
    if (!hold_by_others(rollout, turn)) return turn.position;
    if (turn.wave > rollout.record().wave) break;
  }
  return std::nullopt;
}

/// As many pods are kept ready as can be out at once, so that every slot that frees has one waiting.
std::optional<Hold> Admission::hold_on_staging(const Rollout& rollout, std::size_t wave) const {
  if (auto hold = rollout.hold_on_staging(wave); hold || !rollout.plan().takes_serving_pods()) return hold;
  if (auto hold = hold_for_site_gates(rollout)) return hold;
  // Later waves do not count, or they could keep an earlier one from ever finishing.
  std::size_t staging = 0;
  std::size_t staged = 0;
  for (std::size_t earlier = 0; earlier <= wave; ++earlier) {
    staging += rollout.count(earlier, PodState::staging);
    staged += rollout.count(earlier, PodState::staged);
  }
  // Under jobs, any pod may be the next to come free. And slots go unused when a label's limit holds the staged ones.
  const bool are_slots_unused = wave == rollout.record().wave && staging < ledger_.free_slots();
  const std::size_t ahead = heeds_jobs(rollout) || are_slots_unused ? staging : staging + staged;
  if (ahead < std::max<std::size_t>(ledger_.slots(), 1)) return std::nullopt;
  return Hold{.reason = fmt::format("its turn to stage, behind {} being made ready", count_of(ahead, "pod")),
              .stall = Hold::Stall::pauses};
}

std::optional<Hold> Admission::hold_by_others(const Rollout& rollout, Turn turn) const {
  const PodId pod = rollout.pod_id(turn.position);
  const bool is_held = ledger_.holder(pod).has_value();
  for (const auto& [id, other] : rollouts_) {
    const bool is_rival = &other != &rollout && other.plan().purpose != Purpose::quarantine;
    const auto position = is_rival ? other.position_of(pod) : std::nullopt;
    if (!position) continue;
    const PodRecord& theirs = other.pod(*position);
    const bool is_theirs_now = theirs.wave == other.record().wave && !other.hold();
    // Staging ahead gives way to every other rollout, so that two never wait for each other.
    const bool gives_way = turn.wave > rollout.record().wave ||
                           (other.record().manner.urgent && !rollout.record().manner.urgent && is_theirs_now);
    const bool comes_first = theirs.state == PodState::recalled || (gives_way && !is_final(theirs.state));
    if (is_held ? theirs.state != PodState::pending : comes_first && rollout.plan().takes_serving_pods()) {
      return Hold{.reason = fmt::format("rollout {} to be done with {}", other.record().name,
                                        rollout.plan().pods[turn.position].name),
                  .stall = other.is_paused() ? Hold::Stall::pauses : Hold::Stall::never};
    }
  }
  return std::nullopt;
}

std::vector<PodId> Admission::pods_to_reclaim(const Rollout& rollout) const {
  std::vector<PodId> pods;
  if (rollouts_.size() < 2 || rollout.hold()) return pods;
  for (const auto& [id, other] : rollouts_) {
    if (&other == &rollout) continue;
    const bool outranks = rollout.record().manner.urgent && !other.record().manner.urgent;
    for (const PodState state : {PodState::staging, PodState::staged}) {
      for (const Turn theirs : other.in_state(state)) {
        const PodId pod = other.pod_id(theirs.position);
        const auto position = rollout.position_of(pod);
        if (!position || rollout.pod(*position).state != PodState::pending) continue;
        const bool is_wanted_now = rollout.pod(*position).wave == rollout.record().wave;
        if (is_wanted_now && (outranks || theirs.wave > other.record().wave)) pods.push_back(pod);
      }
    }
  }
  return pods;
}

Hold Admission::hold_on(const Rollout& rollout, std::size_t position) const {
  const PodRecord& pod = rollout.pod(position);
  auto hold = ledger_.hold_by_operator(rollout.pod_id(position));
  if (!hold && pod.state == PodState::staged) hold = hold_on_draining(rollout, position);
  if (!hold && pod.state == PodState::pending) hold = hold_on_staging(rollout, pod.wave);
  if (!hold && pod.state == PodState::pending) hold = hold_by_others(rollout, {pod.wave, position});
  if (!hold) hold = Hold{"its turn"};
  if (!hold->since) hold->since = pod.since;
  if (rollout.record().stalled_since) hold->until = rollout.wake();
  return *hold;
}

std::optional<Hold> Admission::hold_on_draining(const Rollout& rollout, std::size_t position) const {
  if (auto hold = rollout.hold_on_draining(rollout.pod(position).wave)) return hold;
  if (auto hold = hold_for_site_gates(rollout)) return hold;
  if (auto hold = hold_for_scheduler()) return hold;
  auto limit = ledger_.hold_on_taking(rollout.pod_id(position));
  if (limit && limit->stall == Hold::Stall::halts) return limit;
  if (auto own = own_hold(rollout, position)) return own;
  return limit ? limit : grid_.hold_on_draining();
}

std::optional<Hold> Admission::hold_for_scheduler() const {
  const std::string& error = outlook_.workload().error;
  if (error.empty()) return std::nullopt;
  return Hold{.reason = "the scheduler to answer: " + error, .stall = Hold::Stall::pauses};
}

std::optional<Hold> Admission::first_hold(const Rollout& rollout) const {
  std::optional<Turn> first;
  for (const PodState state : {PodState::staged, PodState::pending}) {
    const auto& queue = rollout.in_state(state);
    if (!queue.empty() && (!first || queue.begin()->wave < first->wave)) first = *queue.begin();
  }
  if (first) return hold_on(rollout, first->position);
  const auto& recalled = rollout.in_state(PodState::recalled);
  return recalled.empty() ? std::nullopt : hold_on_recall(rollout, recalled.begin()->position);
}

std::optional<Hold> Admission::stall(const Rollout& rollout, bool is_site_still) const {
  const auto& recalled = rollout.in_state(PodState::recalled);
  if (!recalled.empty() && is_site_still && !rollout.is_paused() && !can_recall_in_time(rollout)) {
    auto hold = hold_on_recall(rollout, recalled.begin()->position);
    if (!hold || hold->stall == Hold::Stall::never) return std::nullopt;
    hold->stall = Hold::Stall::pauses;  // a halt would not end it
    return hold;
  }
  if (rollout.hold() || !rollout.in_state(PodState::staging).empty()) return std::nullopt;
  std::optional<Hold> cause;
  for (const PodState state : {PodState::staged, PodState::pending}) {
    for (const Turn turn : rollout.in_state(state)) {
      if (turn.wave > rollout.record().wave) break;
      Hold hold = hold_on(rollout, turn.position);
      const bool is_behind_others = cause && state == PodState::pending && hold.stall == Hold::Stall::pauses;
      if (is_behind_others) continue;
      if (hold.stall == Hold::Stall::never || (hold.stall == Hold::Stall::pauses && !is_site_still))
        return std::nullopt;
      if (!cause || hold.stall < cause->stall) cause = std::move(hold);
    }
  }
  return cause;
}

}  // namespace podwave
