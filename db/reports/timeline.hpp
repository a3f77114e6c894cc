#pragma once

#include "db/history.hpp"
#include "db/step_kind.hpp"

namespace podwave::db {

/// One step of one visit, over all the devices that had it.
struct StepSpan {
  std::string step;
  StepKind kind{};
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
