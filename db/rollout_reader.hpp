#pragma once

#include <functional>

#include "db/connection.hpp"
#include "orchestrator/records.hpp"

namespace podwave::db {

/// Without its interruptions. Empty if it has not begun. For use in a transaction.
std::optional<RolloutSnapshot> read_rollout(Connection& connection, RolloutId id,
                                            const std::function<std::shared_ptr<const Plan>()>& plan_of);

}  // namespace podwave::db
