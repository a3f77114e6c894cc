#pragma once

#include "db/reports/critical_path.hpp"

namespace podwave::db {

/// What one step adds to a pod's time, as a mean over pods, with nothing for those whose path it is not on.
struct StepShare {
  std::string title;
  Duration of_all{};
  /// Over the pods at or above the P90.
  Duration of_slow{};
  /// How many pods it has held up.
  std::size_t pods = 0;
};

struct SlowPod {
  std::string name;
  PodState state{};
  /// Empty if it never returned.
  std::optional<Duration> time;
  /// What took longer than on the median pod, and by how much. The largest first.
  std::vector<std::pair<std::string, Duration>> excesses;
  /// What went wrong, in the history's words. May be empty.
  std::string trouble;
};

/// Where a rollout's pod time went, along each pod's critical path.
struct TimeSpent {
  /// In the order in which they usually come. Each column adds up to its pods' mean time.
  std::vector<StepShare> steps;
  /// The slowest first.
  std::vector<SlowPod> slowest;
};

TimeSpent find_time_spent(History& history, const RolloutSnapshot& rollout);
/// By title, only `StepShare::of_slow`, which takes a tenth of the time.
std::map<std::string, Duration> find_slow_shares(History& history, const RolloutSnapshot& rollout);

}  // namespace podwave::db
