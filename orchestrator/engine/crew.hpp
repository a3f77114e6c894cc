#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "orchestrator/engine/ledger.hpp"

namespace podwave {

/// The devices that one visit works on, which of them have failed, and what that means for the pod and the release.
class Crew {
 public:
  Crew(const Fleet& fleet, const Ledger& ledger, const Plan& plan, const PlannedPod& planned, Share min_healthy_gpus);

  struct Member {
    DeviceId id;
    const PlannedDevice* planned = nullptr;
  };
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }

  /// Null for a device that is not among them.
  [[nodiscard]] const Member* find(DeviceId device) const;
  [[nodiscard]] bool contains(DeviceId device) const { return find(device) != nullptr; }
  void keep_only(const std::function<bool(DeviceId)>& wanted);

  /// An empty `fault` says nothing of the release.
  void mark_failed(DeviceId device, std::string fault);
  [[nodiscard]] bool has_failed(DeviceId device) const { return faults_.contains(device); }
  [[nodiscard]] bool has_failures() const { return !faults_.empty(); }
  /// Among trays with GPUs.
  [[nodiscard]] std::size_t failures_that_count() const;

  /// Why the pod cannot serve without its failed devices and `others`, if it cannot.
  [[nodiscard]] std::optional<std::string> shortfall(const std::set<DeviceId>& others = {}) const;
  /// The devices that failed as this one did, if they are enough to blame the release.
  [[nodiscard]] std::vector<DeviceId> witnesses(DeviceId device) const;

 private:
  const Fleet& fleet_;
  std::vector<Member> members_;
  std::size_t gpus_needed_;
  /// A device that the pod cannot do without is not among the members.
  std::optional<DeviceId> missing_;
  std::map<DeviceId, std::string> faults_;
};

/// "r001-c[01-03]".
std::string names_of(const Fleet& fleet, const std::vector<DeviceId>& devices);

}  // namespace podwave
