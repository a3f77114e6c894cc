#pragma once

#include <string>

#include "db/audit/cell.hpp"
#include "db/connection.hpp"

struct sqlite3;

namespace podwave::db::sqlite {

/// For the few uses of SQLite that are no prepared statement of ours.
sqlite3* handle_of(Connection& connection);

/// Reads every page, and throws if one is damaged. A file of more than `most_bytes` is let pass unread.
void require_sound(Connection& connection, std::int64_t most_bytes);

/// Whether it has each table of schema version 1, with those columns in that order. It may have others besides.
bool has_first_tables(Connection& connection);

void run_free_query(Connection& connection, const std::string& sql, RowSink& sink);

}  // namespace podwave::db::sqlite
