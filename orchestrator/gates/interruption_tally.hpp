#pragma once

#include <map>
#include <set>

#include "orchestrator/gates/rate_ratio.hpp"
#include "orchestrator/records.hpp"

namespace podwave {

/// A pod's restart is over by then, and no longer shows as an interruption or as a gap in its metrics.
constexpr Duration settling_time = std::chrono::minutes{5};
/// Interruptions of one pod or of one job that are no further apart are one incident.
constexpr Duration incident_length = std::chrono::minutes{5};

/// It has returned with the release, though it may have been taken back since.
bool has_served_updated(const PodRecord& pod);

/// When a pod counts in which group. The default is in neither, ever.
struct Service {
  Instant untouched_until = Instant::min();
  Instant updated_from = Instant::max();
  Instant updated_until = Instant::max();

  static Service of(const PodRecord& pod);
  [[nodiscard]] bool is_untouched(Instant at) const { return at < untouched_until; }
  [[nodiscard]] bool is_updated(Instant at) const { return updated_from <= at && at < updated_until; }
};

/// The GPUs of one platform that can be interrupted.
class Exposure {
 public:
  struct Member {
    Service service;
    double gpus = 0;
  };

  explicit Exposure(const Fleet& fleet) : fleet_(fleet), pods_(fleet.pods().size()), devices_(fleet.devices().size()) {}

  /// `gpus` may be scaled by how busy they are.
  void add(DeviceId device, double gpus, const Service& service);

  /// By PodId.
  [[nodiscard]] const std::vector<Member>& pods() const { return pods_; }
  [[nodiscard]] const Service& service_of(DeviceId device) const { return pods_[fleet_[device].pod.index()].service; }
  /// Empty for a device that is not exposed.
  [[nodiscard]] std::optional<double> gpus(DeviceId device) const { return devices_[device.index()]; }

 private:
  const Fleet& fleet_;
  std::vector<Member> pods_;
  std::vector<std::optional<double>> devices_;
};

/// Counts one platform's interruptions. Real faults cluster, so a device counts once, and so does an incident.
class InterruptionTally {
 public:
  explicit InterruptionTally(const Fleet& fleet) : fleet_(fleet) {}

  /// Takes in one that was weighed before.
  void add(const WeighedInterruption& weighed);
  /// Empty, and nothing is kept, if the device has had its fault, is in neither group, or one group is missing.
  std::optional<WeighedInterruption> weigh(const Interruption& event, const Exposure& exposure);

  [[nodiscard]] bool has_faulted(DeviceId device) const { return first_faults_.contains(device); }
  [[nodiscard]] const RateRatioTest& test() const { return test_; }

 private:
  [[nodiscard]] bool is_of_counted_incident(const Interruption& event) const;

  const Fleet& fleet_;
  RateRatioTest test_;
  std::map<DeviceId, Instant> first_faults_;
  std::map<PodId, std::set<Instant>> incidents_by_pod_;
  std::map<std::string, std::set<Instant>> incidents_by_job_;
};

}  // namespace podwave
