#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "plans/base/enum_names.hpp"
#include "plans/base/ids.hpp"

namespace podwave {

/// Running versions by inventory id, as the device spells them. An entry that is listed without a version has none.
using Inventory = std::map<std::string, std::optional<std::string>, std::less<>>;

/// Named facts about a device that are no versions, such as its "manufacturer", "model" and "os".
using Traits = std::map<std::string, std::string, std::less<>>;

/// What one look at a device found.
struct Observation {
  enum class State { read, incomplete, unreachable };

  State state = State::read;
  /// Why it is not `read`.
  std::string error;
  std::string serial;
  Inventory inventory;
  Traits traits;
  /// By component: why podwave has no way to update it on this device.
  std::map<std::string, std::string, std::less<>> obstacles;
  /// By inventory id: a version that is staged or installed, and does not run yet. Empty if the device does not tell
  /// which.
  std::map<std::string, std::string, std::less<>> inactive;
  /// By inventory id: the number by which a package names that component, as the device spells it.
  std::map<std::string, std::string, std::less<>> software_ids;
  /// The scale-up domain that it says it is in. Empty if it does not say.
  std::string domain;
  /// Those of `inactive` that wait for a further request. A restart or a power cycle may start any of the others.
  std::set<std::string, std::less<>> staged;
  /// How many GPUs its driver lists, and how many it says its domain has. Only a scan asks, and neither is stored.
  std::optional<int> gpus;
  std::optional<int> domain_gpus;
};
constexpr auto enum_names(Observation::State /*tag*/) {
  return words("read", "incomplete", "unreachable");
}

using Observations = std::map<DeviceId, Observation>;

}  // namespace podwave
