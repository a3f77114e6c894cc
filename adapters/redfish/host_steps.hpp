#pragma once

#include "adapters/redfish/activity.hpp"
#include "adapters/redfish/parts.hpp"

namespace podwave::adapters::redfish {

/// `redfish.shutdown`.
io::Task<Success> shut_down(Attempt& attempt);
/// `redfish.power_on`: until the host has booted, and what was written for this start runs or has had its time.
io::Task<Success> power_on(Attempt& attempt);

/// What `shut_down` does, for a server that has been discovered. Returns a note.
io::Task<std::string> turn_host_off(Attempt& attempt, Server& server, Activity& activity);
/// What `redfish.update` is to change on the action's device in this visit: one part, or else all.
std::vector<const Target*> written_targets(const Attempt& attempt, std::optional<Part> part = std::nullopt);

}  // namespace podwave::adapters::redfish
