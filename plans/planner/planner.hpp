#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "plans/fleet.hpp"
#include "plans/plan.hpp"
#include "plans/workload.hpp"

namespace podwave {

/// What podwave itself keeps out of service.
struct Quarantined {
  std::set<PodId> pods;
  std::set<DeviceId> devices;
};

struct PlanRequest {
  const Fleet& fleet;
  const Profiles& profiles;
  const Release& release;
  const Policy& policy;
  std::vector<PodId> pods;
  Quarantined quarantined;
  std::uint64_t seed = 0;
  Workload workload;
  /// Named by the operator. They are the first wave, with any others that it takes to try every change.
  std::vector<PodId> canaries;
  std::vector<PodId> excluded;
};

/// The devices that `make_plan` must have an observation of.
std::vector<DeviceId> devices_to_read(const PlanRequest& request);

/// Leaves the id, author, time and forecast to the caller. Throws InputError, naming the devices, if an observation
/// is missing or does not tell what a device runs.
Plan make_plan(const PlanRequest& request, const Observations& observations);

/// A plan of one wave that takes the pods to the request's release, even if that is older.
Plan make_rollback(const PlanRequest& request, const Observations& observations);
std::vector<DeviceId> devices_to_roll_back(const PlanRequest& request);

/// A plan of one wave that makes the release the baseline of those pods whose platform it has, and touches no device.
Plan make_adoption(const PlanRequest& request);

/// The devices that `make_validation` must have an observation of.
std::vector<DeviceId> devices_to_validate(const PlanRequest& request);

/// A plan of one wave that only validates the pods. The request's release is not used.
Plan make_validation(const PlanRequest& request, const Observations& observations);

}  // namespace podwave
