#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "adapters/access/attempt.hpp"

// Reading devices without changing them.
namespace podwave::adapters {

/// Well within the usual limit of 1,024 open files, with two connections to a device.
constexpr std::size_t devices_at_once = 200;

using NumberedJob = std::function<io::Task<>(Errand&, std::size_t)>;
/// Runs the job for each number from 0 to below `size`, and returns when all have ended.
void run_batch(Peers& peers, std::size_t size, std::size_t at_once, NumberedJob job);

/// `device.inventory`.
io::Task<Success> take_inventory(Attempt& attempt);

/// As `scan`, `check_logins` and the schedulers' part of `check_site_access`.
void scan_devices(Peers& peers, std::span<const DeviceId> devices, const Profiles& profiles,
                  const std::function<void(DeviceId, Observation)>& found);
std::vector<std::string> find_login_problems(Peers& peers, std::span<const DeviceId> devices);
std::vector<std::string> find_scheduler_problems(Peers& peers, std::span<const DeviceId> devices);

}  // namespace podwave::adapters
