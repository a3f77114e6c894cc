#include "adapters/redfish/power.hpp"

#include <fmt/core.h>

namespace podwave::adapters::redfish {

PowerState::PowerState(const Json& system)
    : off(system["PowerState"].text() == "Off"),
      powering_off(system["PowerState"].text() == "PoweringOff"),
      os_running(!off && system["BootProgress"]["LastState"].text() == "OSRunning"),
      boot_progress(system["BootProgress"]["LastState"].text()),
      last_reset(system["LastResetTime"].text()),
      reset_link(system["Actions"]["#ComputerSystem.Reset"]["target"].text()) {}

io::Task<bool> reset_system(Attempt& attempt, Web& bmc, const PowerState& state, std::string reset_type) {
  if (state.reset_link.empty()) refuse("its BMC offers no ComputerSystem.Reset");
  const std::string path = bmc.path_of(state.reset_link);
  const Reading before{{"reset_type", reset_type}, {"host_reset", state.last_reset}};
  co_await attempt.intend(fmt::format("reset the host: {}", reset_type), before);
  const std::string body = fmt::format(R"({{"ResetType":{}}})", json_string(reset_type));
  const Answer answer = co_await bmc.send(io::Method::post, path, body);
  co_return is_accepted(answer);
}

}  // namespace podwave::adapters::redfish
