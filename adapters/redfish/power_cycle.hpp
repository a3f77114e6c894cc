#pragma once

#include "adapters/redfish/server.hpp"

namespace podwave::adapters::redfish {

/// A way to take a baseboard's power away, so that it starts its new firmware.
struct PowerCycle {
  enum class Kind { full, extended_reset, dc };

  Kind kind{};
  /// The action. A DC cycle is made of the host's own off and on.
  std::string path;
};
constexpr auto enum_names(PowerCycle::Kind /*tag*/) {
  return words("full-power-cycle", "extended-reset", "dc-cycle");
}

/// Or why there is none.
io::Task<Result<PowerCycle, std::string>> choose_power_cycle(Server& server, StepSettings settings);

/// `redfish.power_cycle`: until the baseboard answers, and runs what was written or has had its time.
io::Task<Success> cycle_power(Attempt& attempt);

}  // namespace podwave::adapters::redfish
