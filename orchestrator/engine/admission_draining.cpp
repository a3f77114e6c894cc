#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/admission.hpp"
#include "orchestrator/engine/admission_site_gates.hpp"

namespace podwave {
namespace {

constexpr std::array waiting_states{PodState::pending, PodState::staging, PodState::staged};

std::vector<PodId> ids_of(const Rollout& rollout, const std::vector<std::size_t>& positions) {
  std::vector<PodId> ids;
  ids.reserve(positions.size());
  for (const std::size_t position : positions) ids.push_back(rollout.pod_id(position));
  return ids;
}

}  // namespace

bool Admission::heeds_jobs(const Rollout& rollout) const {
  return rollout.policy().order == Order::jobs && !outlook_.workload().jobs.empty();
}

Instant Admission::free_at(const Rollout& rollout, std::size_t position) const {
  const PodId pod = rollout.pod_id(position);
  if (ledger_.is_under(Restraint::Kind::hold, pod)) return Instant::max();
  return heeds_jobs(rollout) && rollout.needs_drain(position) ? outlook_.free_at(pod) : Instant::min();
}

Admission::Choice Admission::next_to_drain(Rollout& rollout) const {
  if (rollout.in_state(PodState::staged).empty() || rollout.hold() || !outlook_.is_fresh(now_)) return {};
  if (grid_.hold_on_draining() || hold_for_site_gates(rollout)) return {};
  if (rollout.record().manner.urgent || heeds_jobs(rollout)) return best_claim(rollout);
  const auto position = first_with_room(rollout);
  return position ? Choice{.pods = {*position}} : Choice{};
}

/// With no jobs to go by and nobody to displace, pods go in their order.
std::optional<std::size_t> Admission::first_with_room(Rollout& rollout) const {
  const auto obstacle_to = [&](PodId pod) { return ledger_.obstacle({&pod, 1}, Ledger::When::now); };
  const auto may_go = [&](std::size_t position) {
    return rollout.pod(position).wave == rollout.record().wave && !own_hold(rollout, position);
  };
  // Only a pod that counts as down already can do without a slot.
  if (ledger_.free_slots() == 0 && ledger_.slots() > 0) {
    for (const PodId pod : ledger_.broken()) {
      const auto position = rollout.position_of(pod);
      if (position && rollout.pod(*position).state == PodState::staged && obstacle_to(pod) == nullptr &&
          may_go(*position))
        return position;
    }
    return std::nullopt;
  }
  DrainQueue& queue = rollout.drain_queue();
  for (auto turn = queue.next(); turn && turn->wave <= rollout.record().wave; turn = queue.next(turn)) {
    if (const Domain* full = obstacle_to(rollout.pod_id(turn->position))) {
      queue.park(*turn, *full);
    } else if (may_go(turn->position)) {
      return turn->position;
    }
  }
  return std::nullopt;
}

/// Those that are free soonest first. They may displace others, and have slots saved up for them.
Admission::Choice Admission::best_claim(const Rollout& rollout) const {
  const auto movable = latest_free_first(rollout);

  std::vector<std::pair<Instant, Turn>> candidates;
  for (const Turn turn : rollout.in_state(PodState::staged)) {
    if (turn.wave > rollout.record().wave && movable.empty()) break;
    candidates.emplace_back(free_at(rollout, turn.position), turn);
  }
  std::ranges::sort(candidates);

  bool is_saving = false;
  for (const auto& [free, turn] : candidates) {
    const PodId pod = rollout.pod_id(turn.position);
    if (is_saving && heeds_jobs(rollout) && !is_due(pod)) break;
    if (own_hold(rollout, turn.position)) continue;
    // A job's pods go together if the wave and the limits could ever let them.
    Choice choice = seat(rollout, with_mates(rollout, turn.position), movable);
    if (!choice || ledger_.obstacle(ids_of(rollout, choice.pods), Ledger::When::in_time) != nullptr) {
      choice = seat(rollout, {turn.position}, movable);
    }
    if (!choice) continue;
    const Domain* full = ledger_.obstacle(ids_of(rollout, choice.pods), Ledger::When::now);
    if (full == nullptr) return choice;
    if (ledger_.obstacle({&pod, 1}, Ledger::When::in_time) != nullptr) continue;
    is_saving = true;
    if (const auto displaced = pod_to_displace(rollout, pod, *full)) return {.displaced = displaced, .is_saving = true};
    // The slots that free are saved up for the whole job.
    if (choice.pods.size() > 1) break;
  }
  return {.is_saving = is_saving};
}

/// The open wave's pods that could give their place to one that is free sooner.
std::vector<std::size_t> Admission::latest_free_first(const Rollout& rollout) const {
  std::vector<std::size_t> movable;
  const std::size_t open = rollout.record().wave;
  if (open == 0 || open + 1 == rollout.plan().waves.size() || rollout.policy().order != Order::jobs) return movable;
  for (const PodState state : waiting_states) {
    for (const Turn turn : rollout.in_state(state)) {
      if (turn.wave > open) break;
      const bool is_busy = free_at(rollout, turn.position) > now_ + drain_lead;
      if (is_busy && !rollout.plan().pods[turn.position].keeps_wave) movable.push_back(turn.position);
    }
  }
  std::ranges::stable_sort(movable, std::greater{}, [&](std::size_t position) { return free_at(rollout, position); });
  return movable;
}

/// Finds each pod a place in the open wave, or none of them.
Admission::Choice Admission::seat(const Rollout& rollout, std::vector<std::size_t> pods,
                                  std::vector<std::size_t> movable) const {
  Choice choice;
  for (const std::size_t position : pods) {
    if (rollout.pod(position).wave == rollout.record().wave) continue;
    const PlannedPod& planned = rollout.plan().pods[position];
    const auto partner = std::ranges::find_if(movable, [&](std::size_t other) {
      return rollout.plan().pods[other].platform == planned.platform && std::ranges::count(pods, other) == 0 &&
             free_at(rollout, other) > free_at(rollout, position);
    });
    if (planned.keeps_wave || partner == movable.end()) return {};
    choice.trades.emplace_back(position, *partner);
    movable.erase(partner);
  }
  choice.pods = std::move(pods);
  return choice;
}

/// The staged pods that share a job with this one, itself among them.
std::vector<std::size_t> Admission::with_mates(const Rollout& rollout, std::size_t position) const {
  if (!heeds_jobs(rollout) || !rollout.needs_drain(position)) return {position};
  std::vector<std::size_t> mates;
  for (const PodId pod : outlook_.with_mates(rollout.pod_id(position))) {
    const auto mate = rollout.position_of(pod);
    if (mate && rollout.pod(*mate).state == PodState::draining) return {position};  // it is split already
    if (mate && rollout.pod(*mate).state == PodState::staged && !ledger_.hold_by_operator(pod)) mates.push_back(*mate);
  }
  return mates;
}

/// A pod that holds a slot only to wait for its jobs, and has the weaker claim to it.
std::optional<PodId> Admission::pod_to_displace(const Rollout& rollout, PodId claimant, const Domain& full) const {
  std::optional<PodId> latest;
  for (const auto& [id, other] : rollouts_) {
    const bool outranks = rollout.record().manner.urgent && !other.record().manner.urgent;
    const bool is_free_sooner = &other == &rollout && heeds_jobs(rollout) && is_due(claimant);
    if ((!outranks && !is_free_sooner) || !other.plan().takes_serving_pods()) continue;
    for (const Turn turn : other.in_state(PodState::draining)) {
      const PodId pod = other.pod_id(turn.position);
      if (is_due(pod) || ledger_.is_under(Restraint::Kind::stop, pod) || !std::ranges::binary_search(full.pods, pod))
        continue;

      if (!latest || outlook_.free_at(pod) > outlook_.free_at(*latest)) latest = pod;
    }
  }
  return latest;
}

std::optional<Hold> Admission::own_hold(const Rollout& rollout, std::size_t position) const {
  if (auto hold = ledger_.hold_by_operator(rollout.pod_id(position))) return hold;
  if (auto hold = hold_for_jobs(rollout, position)) return hold;
  return hold_for_window(rollout, position);
}

/// A pod is drained just before its jobs end, unless nothing is gained by waiting for that.
std::optional<Hold> Admission::hold_for_jobs(const Rollout& rollout, std::size_t position) const {
  const PodId pod = rollout.pod_id(position);
  if (!heeds_jobs(rollout) || !rollout.needs_drain(position) || is_due(pod) || rollout.record().wave == 0)
    return std::nullopt;
  const Job& job = *outlook_.last_job(pod);
  for (const PodId other : outlook_.with_mates(pod)) {
    const auto mate = rollout.position_of(other);
    if (mate && rollout.pod(*mate).state == PodState::staging)
      return Hold{fmt::format("the other pods of job {} to be staged", job.name)};
  }
  std::size_t waiting = 0;
  for (const PodState state : waiting_states) waiting += rollout.in_state(state).size();
  const bool is_end_in_sight =
      job.ends && *job.ends <= now_ + rollout.policy().drain.deadline && !outlook_.ends_early(pod);
  if (!is_end_in_sight || waiting <= ledger_.free_slots()) return std::nullopt;
  return Hold{.reason = fmt::format("job {} to near its end", job.name), .until = *job.ends - drain_lead};
}

std::optional<Hold> Admission::hold_for_window(const Rollout& rollout, std::size_t position) const {
  const Calendar& calendar = rollout.policy().calendar;
  if ((calendar.windows.empty() && calendar.freezes.empty()) || !rollout.plan().keeps_calendar()) return std::nullopt;
  const Duration expected = rollout.pod(position).expected;
  const auto start = calendar.earliest_start(now_, expected, rollout.freezing());
  if (!start) {
    return Hold{.reason = fmt::format("a maintenance window of {}, and none is so long", format_duration(expected)),
                .command = rollout.command("amend --policy FILE"),
                .stall = Hold::Stall::pauses};
  }
  // Jobs that will be evicted are drained ahead, so that the deadline falls where the pod may be updated.
  const DrainRule& drain = rollout.policy().drain;
  if (drain.then == DrainRule::Then::evict && rollout.needs_drain(position) &&
      outlook_.free_at(rollout.pod_id(position)) > now_ + drain.deadline) {
    const auto evict_at = calendar.earliest_start(now_ + drain.deadline, expected, rollout.freezing());
    const bool is_frozen =
        rollout.freezing() == Freezes::kept && calendar.freeze_during(now_, drain.deadline) != nullptr;
    if (evict_at == now_ + drain.deadline && !is_frozen) return std::nullopt;
    return Hold{"a time from which its drain's deadline falls in a maintenance window"};
  }
  if (*start > now_) {
    const Freeze* freeze = rollout.freezing() == Freezes::kept ? calendar.freeze_during(now_, expected) : nullptr;
    const std::string past = freeze != nullptr ? ", clear of the freeze " + freeze->name : "";
    return Hold{.reason = fmt::format("a maintenance time with room for its {}{}", format_duration(expected), past),
                .until = start};
  }
  // A pod that would come free too late for this window is not drained for nothing.
  const Instant free = std::clamp(free_at(rollout, position), now_, now_ + rollout.policy().drain.deadline);
  const bool is_end_known = free_at(rollout, position) != Instant::max();
  if (!is_end_known || calendar.earliest_start(free, expected, rollout.freezing()) == free) return std::nullopt;
  return Hold{.reason = "its jobs to end at a time when it may be updated", .until = free};
}

}  // namespace podwave
