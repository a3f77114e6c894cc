#pragma once

#include <map>

#include "orchestrator/records.hpp"

namespace podwave {

/// Nearest-rank percentiles. One is empty if its rank falls on a pod that never returned, or there are no pods.
struct Percentiles {
  std::optional<Duration> p50;
  std::optional<Duration> p90;
  std::optional<Duration> p99;
  std::optional<Duration> max;
};

/// `never_returned` more pods rank as the slowest.
Percentiles percentiles(std::vector<Duration> times, std::size_t never_returned = 0);

/// The figures of a rollout, or of one of its waves.
struct Summary {
  std::size_t pods = 0;
  std::size_t gpus = 0;
  std::map<PodState, std::size_t> by_state;
  std::size_t touched = 0;
  std::size_t devices_quarantined = 0;
  /// Summed over GPUs, from each pod's being empty to its return or to the end.
  Duration gpu_time_out{};
  Percentiles pod_time;
  Percentiles staging_time;
  Percentiles wait_for_jobs;

  [[nodiscard]] std::size_t count(PodState state) const;
  [[nodiscard]] std::size_t finished() const;
  /// Something was left short of the release or out of service.
  [[nodiscard]] bool has_exceptions() const;
};

Summary summarise(const RolloutSnapshot& rollout, Instant now, std::optional<std::size_t> wave = std::nullopt);

/// By the plan's forecast, from where the rollout stands. Empty unless it is running with no halt.
std::optional<Duration> time_left(const RolloutRecord& rollout, Instant now);

}  // namespace podwave
