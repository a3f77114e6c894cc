#pragma once

#include <string>

#include "adapters/access/attempt.hpp"
#include "adapters/access/web.hpp"

namespace podwave::adapters::redfish {

/// What a ComputerSystem resource says of its host.
struct PowerState {
  explicit PowerState(const Json& system);

  bool off;
  bool powering_off;
  bool os_running;
  std::string boot_progress;
  std::string last_reset;
  std::string reset_link;
};

/// Reports the intent, then asks for a `ComputerSystem.Reset`. Returns whether it was accepted, which proves nothing.
io::Task<bool> reset_system(Attempt& attempt, Web& bmc, const PowerState& state, std::string reset_type);

}  // namespace podwave::adapters::redfish
