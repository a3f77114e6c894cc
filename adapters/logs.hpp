#pragma once

#include <map>
#include <string>

#include "adapters/access/peers.hpp"
#include "plans/profile.hpp"

namespace podwave::adapters {

/// Among the logs if anything could not be read: a line for each.
constexpr const char* unread_logs_file = "unread.txt";

/// As `Adapters::collect_logs`. The device's passwords are blotted out, should it print one.
std::map<std::string, std::string> read_logs(Peers& peers, DeviceId device, const Profile& profile);

}  // namespace podwave::adapters
