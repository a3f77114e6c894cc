#include "orchestrator/summary.hpp"

#include <algorithm>

namespace podwave {

Percentiles percentiles(std::vector<Duration> times, std::size_t never_returned) {
  std::ranges::sort(times);
  const auto at = [&](Share share) -> std::optional<Duration> {
    const std::size_t rank = share.of_rounded_up(times.size() + never_returned);
    if (rank == 0 || rank > times.size()) return std::nullopt;
    return times[rank - 1];
  };
  return {at({5000}), at({9000}), at({9900}), at({10000})};
}

std::size_t Summary::count(PodState state) const {
  const auto found = by_state.find(state);
  return found == by_state.end() ? 0 : found->second;
}

std::size_t Summary::finished() const {
  std::size_t total = 0;
  for (const auto& [state, number] : by_state) total += is_final(state) && state != PodState::not_started ? number : 0;
  return total;
}

bool Summary::has_exceptions() const {
  return devices_quarantined > 0 ||
         !std::ranges::all_of(by_state, [](const auto& entry) { return is_success(entry.first); });
}

Summary summarise(const RolloutSnapshot& rollout, Instant now, std::optional<std::size_t> wave) {
  // A later rollback moves the end, and charges no pod that never returned for the time between.
  const Instant end = rollout.record.ended.value_or(now) - rollout.record.dormant;
  Summary summary;
  std::size_t never_returned = 0;
  std::vector<Duration> pod_times;
  std::vector<Duration> staging_times;
  std::vector<Duration> waits_for_jobs;
  for (const PodRecord& pod : rollout.pods) {
    if (wave && pod.wave != *wave) continue;
    const std::size_t gpus = rollout.record.plan->pods[pod.position].gpus;
    ++summary.pods;
    summary.gpus += gpus;
    ++summary.by_state[pod.state];
    summary.touched += pod.touched ? 1 : 0;
    summary.devices_quarantined += pod.devices_quarantined;
    never_returned += pod.state == PodState::quarantined && !pod.returned ? 1 : 0;
    summary.gpu_time_out += (pod.earlier_time_out + pod.recall_time) * gpus;
    if (!pod.emptied) continue;
    if (pod.drained) summary.gpu_time_out += (pod.returned.value_or(end) - *pod.emptied) * gpus;
    staging_times.push_back(pod.staging_time);
    waits_for_jobs.push_back(*pod.emptied - pod.drained.value_or(*pod.emptied));
    if (pod.returned) pod_times.push_back(*pod.returned - *pod.emptied);
  }
  summary.pod_time = percentiles(std::move(pod_times), never_returned);
  summary.staging_time = percentiles(std::move(staging_times));
  summary.wait_for_jobs = percentiles(std::move(waits_for_jobs));
  return summary;
}

std::optional<Duration> time_left(const RolloutRecord& rollout, Instant now) {
  const Forecast& forecast = rollout.plan->forecast;
  if (rollout.state != RolloutState::running || !rollout.halts.empty() || forecast.wave_starts.empty())
    return std::nullopt;
  const bool is_last = rollout.wave + 1 == forecast.wave_starts.size();
  const Duration wave_ends = is_last ? forecast.duration : forecast.wave_starts[rollout.wave + 1];
  const Duration later_waves = forecast.duration - wave_ends;
  if (rollout.bake_ends) return later_waves + std::max(*rollout.bake_ends - now, Duration{});
  const Duration this_wave = wave_ends - forecast.wave_starts[rollout.wave] - (now - rollout.wave_opened);
  return later_waves + std::max(this_wave, rollout.plan->waves[rollout.wave].bake);
}

}  // namespace podwave
