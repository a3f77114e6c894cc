#include "adapters/redfish/connect.hpp"

#include <algorithm>

#include "adapters/redfish/settings.hpp"

namespace podwave::adapters::redfish {
namespace {

enum class LoginKind { basic, session };
constexpr auto enum_names(LoginKind /*tag*/) {
  return words("basic", "session");
}

}  // namespace

Web connect(Errand& errand, const Device& device, const Profile& profile) {
  Web bmc{errand, bmc_of(device)};
  bmc.peer().uses_sessions = StepSettings(profile, device.role).choice<LoginKind>("login") == LoginKind::session;
  return bmc;
}

Web connect(Attempt& attempt) {
  return connect(attempt, attempt.device(), *attempt.action().profile);
}

std::vector<DeviceId> connect_to_all(Attempt& attempt) {
  const Action& action = attempt.action();
  std::vector<DeviceId> devices = action.members;
  if (action.device && std::ranges::count(devices, *action.device) == 0) devices.push_back(*action.device);
  for (const DeviceId id : devices) {
    const Device& device = attempt.peers().fleet()[id];
    if (device.bmc && action.profile != nullptr) connect(attempt, device, *action.profile);
  }
  return devices;
}

}  // namespace podwave::adapters::redfish
