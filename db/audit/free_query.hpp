#pragma once

#include "db/audit/cell.hpp"
#include "db/connection.hpp"

namespace podwave::db {

/// Runs a user's own SELECT. Throws InputError if it is wrong, is several statements, or would do more than read.
void run_free_query(Connection& connection, const std::string& sql, RowSink& sink);

/// How an answer shows a blob.
std::string as_hex(std::string_view bytes);

}  // namespace podwave::db
