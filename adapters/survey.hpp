#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "adapters/access/attempt.hpp"

// Reading devices without changing them.
namespace podwave::adapters {

/// `device.inventory`.
io::Task<Success> take_inventory(Attempt& attempt);

/// As `Adapters::scan` and `Adapters::check_access`.
void scan_devices(Peers& peers, std::span<const DeviceId> devices, const Profiles& profiles,
                  const std::function<void(DeviceId, Observation)>& found);
std::vector<std::string> find_access_problems(Peers& peers, std::span<const DeviceId> devices);

}  // namespace podwave::adapters
