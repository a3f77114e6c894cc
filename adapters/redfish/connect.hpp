#pragma once

#include <vector>

#include "adapters/access/attempt.hpp"
#include "adapters/access/web.hpp"

namespace podwave::adapters::redfish {

/// The device's BMC, logged in to as its role's `login` says. Whatever else talks to that BMC then does the same.
Web connect(Errand& errand, const Device& device, const Profile& profile);
Web connect(Attempt& attempt);
/// The action's members and its own device, each with its BMC's way of logging in settled as by `connect`.
std::vector<DeviceId> connect_to_all(Attempt& attempt);

}  // namespace podwave::adapters::redfish
