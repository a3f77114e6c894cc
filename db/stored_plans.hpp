#pragma once

#include "db/database.hpp"

namespace podwave::db {

/// Whole, as an outline, and with the names that SQL needs. For use in a writing transaction.
RolloutId store_plan(Connection& connection, const Plan& plan, std::string_view name, std::string_view applied_by);

/// The plan that was applied from exactly this text, or null. A large plan takes a second to read, so it is read once.
std::shared_ptr<const Plan> stored_plan(Database& database, std::string_view text);

/// By name, those with an open visit.
std::set<std::string> pods_being_visited(Connection& connection);

}  // namespace podwave::db
