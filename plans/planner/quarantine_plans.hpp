#pragma once

#include "plans/planner/planner.hpp"

// Plans for hardware that goes into quarantine or comes out of it. Each leaves the id, author, time and forecast to the
// caller.
namespace podwave {

/// A whole pod, or some of its trays.
struct Hardware {
  PodId pod;
  /// Empty for the whole pod.
  std::vector<DeviceId> trays;
};

/// What a pod should run.
struct PodBaseline {
  std::vector<Target> targets;
  /// Those that have settled any of it.
  std::set<RolloutId> rollouts;
};

struct QuarantineRequest {
  const Fleet& fleet;
  const Profiles& profiles;
  const Policy& policy;
  std::vector<Hardware> hardware;
  /// For a repair. May be null.
  std::shared_ptr<const Rules> rules;
};

/// The devices that a visit would work on.
std::vector<DeviceId> members_of(const QuarantineRequest& request, const Hardware& hardware);

/// For `Purpose::quarantine` or `Purpose::reinstatement`.
Plan make_quarantine_plan(const QuarantineRequest& request, Purpose purpose);

/// Installs whatever a device was not seen to run; it need not have been read whole.
Plan make_repair(const QuarantineRequest& request, const std::map<PodId, PodBaseline>& baselines,
                 const Observations& observations);

}  // namespace podwave
