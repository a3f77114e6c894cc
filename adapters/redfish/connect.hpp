#pragma once

#include "adapters/access/attempt.hpp"
#include "adapters/access/web.hpp"

namespace podwave::adapters::redfish {

/// The device's BMC, logged in to as its role's `login` says. Whatever else talks to that BMC then does the same.
Web connect(Errand& errand, const Device& device, const Profile& profile);
Web connect(Attempt& attempt);

}  // namespace podwave::adapters::redfish
