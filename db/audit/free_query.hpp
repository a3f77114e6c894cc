#pragma once

#include "db/audit/cell.hpp"
#include "db/sqlite.hpp"

namespace podwave::db {

/// Runs a user's own SELECT. Throws InputError if it is wrong, is several statements, or would do more than read.
void run_free_query(Connection& connection, const std::string& sql, RowSink& sink);

}  // namespace podwave::db
