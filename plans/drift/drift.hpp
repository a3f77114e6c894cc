#pragma once

#include <array>
#include <functional>

#include "plans/drift/mixtures.hpp"
#include "plans/planner/planner.hpp"

// How far a fleet complies with a release or with its baselines. No I/O and no clock.
namespace podwave::drift {

class Tally {
 public:
  void add(Compliance compliance) { ++counts_[static_cast<std::size_t>(compliance)]; }
  Tally& operator+=(const Tally& other);
  std::size_t operator[](Compliance compliance) const { return counts_[static_cast<std::size_t>(compliance)]; }
  [[nodiscard]] std::size_t total() const;

 private:
  std::array<std::size_t, enum_names(Compliance{}).size()> counts_{};
};

/// Something to know of a pod or a device, whatever it runs.
struct Remark {
  enum class Kind { left_out, no_baseline, pinned, repair, quarantined, in_rollout };

  Kind kind{};
  /// The platform that is left out, the release that is pinned, or the rollout.
  std::string subject;

  auto operator<=>(const Remark&) const = default;
};
constexpr auto enum_names(Remark::Kind /*tag*/) {
  return words("left-out", "no-baseline", "pinned", "repair", "quarantined", "in-rollout");
}

struct Remarked {
  std::vector<PodId> pods;
  std::vector<DeviceId> devices;
};

struct PodVerdict {
  PodId id;
  Compliance compliance = Compliance::unjudged;
  Tally devices;
  /// Those that run something other than is wanted of them.
  std::vector<DeviceId> stragglers;
  std::vector<Mixture> mixtures;
};

struct ComponentTally {
  std::set<std::string> releases;
  Tally devices;
};

struct GroupTally {
  Tally pods;
  Tally devices;

  void add(const PodVerdict& pod);
};

struct Report {
  GroupTally all;
  /// In fleet order.
  std::vector<PodVerdict> pods;
  /// By platform and component.
  std::map<std::pair<std::string, std::string>, ComponentTally> components;
  std::map<Finding, std::vector<DeviceId>> findings;
  std::map<Remark, Remarked> remarks;

  /// Something complies, nothing is drifted or unknown, and no pod lacks a baseline.
  [[nodiscard]] bool is_compliant() const;
};

struct Request {
  const Fleet& fleet;
  const Profiles& profiles;
  const Policy& policy;
  /// Null to go by `baseline_of`.
  const Release* release = nullptr;
  std::function<std::vector<const Target*>(PodId)> baseline_of;
  /// None is `absent`.
  std::vector<DeviceId> devices;
  Quarantined quarantined;
  /// The unfinished rollout that has still to finish with a pod.
  std::map<PodId, std::string> rollouts;
};

/// All but those that are set aside: hardware in repair, and the pods that the release is not for.
std::vector<DeviceId> devices_to_judge(const Request& request);

/// Asks once for each of `devices_to_judge`, and keeps only one pod's evidence at a time.
Report judge(const Request& request, const std::function<Evidence(DeviceId)>& evidence_of);

std::map<std::string, GroupTally> by_platform(const Fleet& fleet, const Report& report);
/// By the label's value, which is empty for the pods without it. A pod counts under each value that it has.
std::map<std::string, GroupTally> by_label(const Fleet& fleet, const Report& report, std::string_view key);

}  // namespace podwave::drift
