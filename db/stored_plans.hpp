#pragma once

#include "db/database.hpp"

namespace podwave::db {

/// The plan that was applied from exactly this text, or null. A large plan takes a second to read, so it is read once.
std::shared_ptr<const Plan> stored_plan(Database& database, std::string_view text);

}  // namespace podwave::db
