#include "adapters/redfish/connect.hpp"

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

}  // namespace podwave::adapters::redfish
