#pragma once

#include "db/history.hpp"

namespace podwave::db {

/// One step of one visit, over the devices that had it at about the same time.
struct StepSpan {
  std::string step;
  /// Empty unless it is one device's.
  std::string device;
  VisitKind visit{};
  Instant from;
  /// Empty while one of them runs.
  std::optional<Instant> until;
  /// How many were begun; and of those, how many took more than one attempt, and how many failed for good.
  std::size_t count = 0;
  std::size_t retried = 0;
  std::size_t failed = 0;
};

/// In the order in which they began. Joins are left out.
std::vector<StepSpan> timeline_of(History& history, const PodRecord& pod);

/// What one device's GPUs drew together in a stress test.
struct Load {
  std::string pod;
  /// When it was judged.
  Instant ended;
  double watts = 0;
};

/// In order of time.
std::vector<Load> loads_of(History& history, RolloutId rollout);

}  // namespace podwave::db
