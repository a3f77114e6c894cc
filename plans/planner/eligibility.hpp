#pragma once

#include "plans/planner/planner.hpp"

namespace podwave {

/// The devices of a pod that a visit would work on.
struct Participants {
  std::vector<DeviceId> members;
  std::vector<DeviceId> left_behind;
};

/// Says which devices of a pod take part, or why there can be no visit.
class Eligibility {
 public:
  /// Throws InputError if the policy does not fit the fleet.
  Eligibility(const PlanRequest& request, Purpose purpose);

  /// Before anything is read.
  [[nodiscard]] Result<Participants, std::string> of(PodId id) const;
  /// With the policy's `unreachable` applied. If that is `refuse`, unread devices stay members.
  [[nodiscard]] Result<Participants, std::string> of(PodId id, const Observations& observations) const;

 private:
  [[nodiscard]] std::optional<std::string> find_bar(PodId id) const;
  [[nodiscard]] std::optional<std::string> find_shortfall(PodId id, const std::vector<DeviceId>& members) const;

  const PlanRequest& request_;
  Purpose purpose_;
  std::set<PodId> excluded_by_request_;
  std::set<PodId> excluded_by_policy_;
};

/// Says so if the pod is pinned to another release, or this one has nothing for its platform.
std::optional<std::string> why_not_for(const Release& release, const Pod& pod);

/// Throws InputError for a file that holds only rules.
void require_targets(const Release& release);

/// Null unless the device was read whole.
const Observation* find_whole(const Observations& observations, DeviceId id);
/// "p1-c[1-2] could not be read".
std::string could_not_read(const Fleet& fleet, const std::vector<DeviceId>& devices);

/// Whether such devices are visited. Shelves are only if one of `targets` is theirs: a pod can do without one
/// otherwise.
bool takes_part(const Profile& profile, Role role, const std::vector<Target>& targets);

}  // namespace podwave
