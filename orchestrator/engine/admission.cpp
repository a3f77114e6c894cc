#include "orchestrator/engine/admission.hpp"

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {

std::optional<std::size_t> Admission::next_to_drain(const Rollout& rollout) const {
  const auto& staged = rollout.in_state(PodState::staged);
  if (staged.empty() || hold_on(rollout, staged.begin()->position)) return std::nullopt;
  return staged.begin()->position;
}

std::optional<std::size_t> Admission::next_to_stage(const Rollout& rollout) const {
  for (const Turn turn : rollout.in_state(PodState::pending)) {
    if (hold_on_staging(rollout, turn.wave)) break;
    if (!hold_by_others(rollout, turn)) return turn.position;
    if (turn.wave > rollout.record().wave) break;
  }
  return std::nullopt;
}

std::optional<Hold> Admission::hold_on(const Rollout& rollout, std::size_t position) const {
  const PodRecord& pod = rollout.pod(position);
  const bool is_staged = pod.state == PodState::staged;
  auto hold = is_staged ? rollout.hold_on_draining(pod.wave) : hold_on_staging(rollout, pod.wave);
  if (!hold)
    hold = is_staged ? ledger_.hold_on_taking(rollout.pod_id(position)) : hold_by_others(rollout, {pod.wave, position});
  if (hold && !hold->since) hold->since = pod.since;
  if (hold && rollout.record().stalled_since) hold->until = rollout.wake();
  return hold;
}

std::optional<Hold> Admission::first_hold(const Rollout& rollout) const {
  std::optional<Turn> first;
  for (const PodState state : {PodState::staged, PodState::pending}) {
    const auto& queue = rollout.in_state(state);
    if (!queue.empty() && (!first || queue.begin()->wave < first->wave)) first = *queue.begin();
  }
  return first ? hold_on(rollout, first->position) : std::nullopt;
}

/// As many pods are made ready as can be out at once, so that every slot that frees has one waiting.
std::optional<Hold> Admission::hold_on_staging(const Rollout& rollout, std::size_t wave) const {
  if (auto hold = rollout.hold_on_staging(wave)) return hold;
  // Later waves do not count, or they could keep an earlier one from ever finishing.
  std::size_t ahead = 0;
  for (std::size_t earlier = 0; earlier <= wave; ++earlier) {
    ahead += rollout.count(earlier, PodState::staging) + rollout.count(earlier, PodState::staged);
  }
  if (ahead < std::max<std::size_t>(ledger_.slots(), 1)) return std::nullopt;
  return Hold{fmt::format("its turn to stage, behind {} being made ready", count_of(ahead, "pod"))};
}

std::optional<Hold> Admission::hold_by_others(const Rollout& rollout, Turn turn) const {
  const PodId pod = rollout.pod_id(turn.position);
  const bool is_held = ledger_.holder(pod).has_value();
  // Two rollouts that each staged ahead on a pod of the other's open wave would wait for each other for ever.
  if (!is_held && turn.wave == rollout.record().wave) return std::nullopt;
  for (const auto& [id, other] : rollouts_) {
    const auto position = &other == &rollout ? std::nullopt : other.position_of(pod);
    if (!position) continue;
    const PodState state = other.pod(*position).state;
    if (is_held ? state != PodState::pending : !is_final(state)) {
      return Hold{
          fmt::format("rollout {} to be done with {}", other.record().name, rollout.plan().pods[turn.position].name)};
    }
  }
  return std::nullopt;
}

}  // namespace podwave
