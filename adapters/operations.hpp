#pragma once

#include <map>
#include <span>
#include <string_view>

#include "adapters/access/attempt.hpp"

namespace podwave::adapters {

/// One look at a device, to which each probe of its role adds.
struct Probing {
  Errand& errand;
  const Device& device;
  const Profile& profile;
  Observation& found;

  /// From the component's `with`, if one is given, or else the role's.
  [[nodiscard]] std::string setting(std::string_view key, const Component* component = nullptr) const;
  /// The device's components that a step with this operation handles, each with that step.
  [[nodiscard]] std::vector<std::pair<const Component*, const StepSpec*>> handled_by(std::string_view operation) const;
};

/// A step that a plan will ask of a device.
struct Prospect {
  const Profile* profile = nullptr;
  const StepSpec* step = nullptr;
  /// Set for a step made by `each`; the way back only if there is one.
  const Component* component = nullptr;
  const Target* target = nullptr;
  const Target* way_back = nullptr;
  /// All that the plan gives the device.
  std::span<const Target* const> changes;

  [[nodiscard]] std::string setting(std::string_view key, std::string_view otherwise = {}) const;
};

struct Operation {
  OperationInfo info;
  /// A probe has `probe`, and any other kind has `run`. Both throw Failed.
  io::Task<Success> (*run)(Attempt&) = nullptr;
  io::Task<> (*probe)(Probing) = nullptr;
  /// A probe that visits leave out, and whose failure leaves a read whole.
  bool is_extra = false;

  // What `preflight` checks. Any may be left out. Those of a pod's step are asked of each compute tray.
  /// The programs that it runs on the host, beyond a shell and the smallest of its companions; blanks part them.
  std::string_view tools;
  /// Those that depend on settings or on the release.
  std::vector<std::string> (*more_tools)(const Prospect&) = nullptr;
  /// Only reads. Called once for a device, with all that this operation will do there; adds to the problems, or
  /// throws Failed.
  io::Task<> (*check)(Errand&, const Device&, std::span<const Prospect>, std::vector<std::string>& problems) = nullptr;
};

/// For a `check`: adds the problem unless another has found it.
void add_problem(std::vector<std::string>& problems, std::string problem);

using OperationTable = std::map<std::string_view, Operation>;

/// Null if there is none of that name.
const Operation* find_operation(std::string_view name);

// Each folder lists its own in its operations.cpp.
namespace amd {
OperationTable offered_operations();
}
namespace host {
OperationTable offered_operations();
}
namespace mellanox {
OperationTable offered_operations();
}
namespace nvidia {
OperationTable offered_operations();
}
namespace pensando {
OperationTable offered_operations();
}
namespace redfish {
OperationTable offered_operations();
}
namespace shelves {
OperationTable offered_operations();
}
namespace sonic {
OperationTable offered_operations();
}

}  // namespace podwave::adapters
