#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "plans/fleet.hpp"
#include "plans/inventory.hpp"
#include "plans/profile.hpp"

// Where the fleet file and the hardware disagree.
namespace podwave {

struct Mismatch {
  enum class Kind { serial, traded, duplicate_serial, count, gpus, domain_size, wrong_pod, shared_domain, split_pod };

  Kind kind{};
  /// All that it concerns.
  std::vector<PodId> pods;
  /// Empty if it is about the pods as a whole.
  std::vector<DeviceId> devices;
  /// What is to be said of the devices, or else of the pods.
  std::string text;
};
constexpr auto enum_names(Mismatch::Kind /*tag*/) {
  return words("serial", "traded", "duplicate-serial", "count", "gpus", "domain-size", "wrong-pod", "shared-domain",
               "split-pod");
}

/// By device: the scale-up domain that it named when it was last seen.
using EarlierDomains = std::map<DeviceId, std::string>;

/// Of every kind, for the devices that were looked at. A pod's devices are counted if all of them were.
std::vector<Mismatch> find_mismatches(const Fleet& fleet, const Profiles& profiles, const Observations& observations,
                                      const EarlierDomains& earlier);

/// Those by which a pod of an observed device is not one whole domain: `wrong_pod`, `shared_domain` and `split_pod`.
/// Only devices in service count, since no other has jobs.
std::vector<Mismatch> find_domain_mismatches(const Fleet& fleet, const Observations& observations,
                                             const EarlierDomains& earlier);

/// Whether both are known, and differ in more than letter case.
bool is_other_serial(std::string_view one, std::string_view other);

/// Whether it has switch trays or shelves but none of the compute trays that its platform has, so that their update
/// would drain nobody. Absent devices do not count.
bool lacks_compute_trays(const Fleet& fleet, const Pod& pod, const Profile& profile);

/// "compute 17, not 18", for each role of which the pod does not list the profile's number. Absent devices count.
std::vector<std::string> miscounts(const Fleet& fleet, const Pod& pod, const Profile& profile);

}  // namespace podwave
