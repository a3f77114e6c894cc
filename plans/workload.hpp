#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plans/base/ids.hpp"
#include "plans/base/time.hpp"

namespace podwave {

struct Job {
  /// Unique on the site, and fit to show: "train/4711".
  std::string name;
  /// Each once.
  std::vector<PodId> pods;
  /// By its time limit, if it has one.
  std::optional<Instant> ends;
};

/// What a site's schedulers say at one moment.
struct Workload {
  /// Those that hold a node of the fleet.
  std::vector<Job> jobs;
  /// Nodes that are drained, cordoned or down, and not by podwave.
  std::vector<DeviceId> held_by_others;
  /// Why a scheduler could not be read, with its name. The rest is then incomplete.
  std::string error;
};

}  // namespace podwave
