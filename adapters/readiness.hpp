#pragma once

#include <span>
#include <string>
#include <vector>

#include "adapters/access/peers.hpp"

namespace podwave::adapters {

/// As `Adapters::check_readiness`. Devices that are not in the plan are passed over.
std::vector<std::string> find_readiness_problems(Peers& peers, const Plan& plan, std::span<const DeviceId> devices);

}  // namespace podwave::adapters
