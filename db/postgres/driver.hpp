#pragma once

#include <string>

#include "db/audit/cell.hpp"
#include "db/connection.hpp"

// What only a connection to PostgreSQL can do.
namespace podwave::db::postgres {

/// Makes a connection fit for a process that others wait for: it gives up its locks within seconds if it stands still.
void keep_prompt(Connection& connection);

/// By this name the next leader finds the session, if it is in the way.
void name_after(Connection& connection, MemberId generation);

/// `channel` is one of our own names.
void listen(Connection& connection, std::string_view channel);
/// Whether a notification has come since the last call, or may have been missed. It does not wait.
bool was_notified(Connection& connection);

std::string login_of(Connection& connection);

/// The connection is one that only reads.
void run_free_query(Connection& connection, const std::string& sql, RowSink& sink);

}  // namespace podwave::db::postgres
