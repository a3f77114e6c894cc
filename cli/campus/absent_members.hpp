#pragma once

#include <map>

#include "db/connection.hpp"
#include "orchestrator/engine/hold.hpp"
#include "plans/fleet.hpp"

namespace podwave::cli {

/// By pod's name, its waits for a worker, or for word of a process that has fallen silent. There are none on SQLite.
std::map<std::string, std::vector<Hold>> holds_for_absent_members(db::Connection& connection, const Fleet& fleet);

}  // namespace podwave::cli
