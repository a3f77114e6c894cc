#include <algorithm>

#include "orchestrator/engine/admission.hpp"

namespace podwave {

std::optional<std::size_t> Admission::next_to_recall(const Rollout& rollout) const {
  if (!outlook_.is_fresh(now_) || grid_.hold_on_draining()) return std::nullopt;
  std::optional<std::pair<Instant, std::size_t>> soonest;
  for (const Turn turn : rollout.in_state(PodState::recalled)) {
    const PodId pod = rollout.pod_id(turn.position);
    const std::pair candidate{outlook_.free_at(pod), turn.position};
    if ((soonest && candidate >= *soonest) || ledger_.holder(pod) || ledger_.hold_by_operator(pod)) continue;
    if (ledger_.is_quarantined(pod) || ledger_.obstacle({&pod, 1}, Ledger::When::now) == nullptr) soonest = candidate;
  }
  return soonest ? std::optional{soonest->second} : std::nullopt;
}

std::optional<Hold> Admission::hold_on_recall(const Rollout& rollout, std::size_t position) const {
  const PodId pod = rollout.pod_id(position);
  auto hold = ledger_.hold_by_operator(pod);
  if (!hold && ledger_.holder(pod)) hold = Hold{"the visit that has the pod to end"};
  if (!hold) hold = hold_for_scheduler();
  if (!hold) hold = ledger_.hold_on_taking(pod);
  if (!hold) hold = grid_.hold_on_draining();
  if (hold && !hold->since) hold->since = rollout.pod(position).since;
  return hold;
}

bool Admission::can_recall_in_time(const Rollout& rollout) const {
  // What was stored of the schedulers may be long out of date.
  if (!outlook_.has_been_read()) return !rollout.in_state(PodState::recalled).empty();
  return outlook_.workload().error.empty() && std::ranges::any_of(rollout.in_state(PodState::recalled), [&](Turn turn) {
           const auto hold = hold_on_recall(rollout, turn.position);
           // With nothing running, the slots that are taken and the visits that are open wait for a person too.
           return !hold || hold->until.has_value();
         });
}

}  // namespace podwave
