#pragma once

#include <string>
#include <string_view>

// Our own SQL is written once, for SQLite, and turned into PostgreSQL's here.
namespace podwave::db::postgres {

class Session;

/// Numbers the parameters, drops `INDEXED BY`, lets the server fill a leading NULL id, and makes `REPLACE` an upsert,
/// for which it asks the server about the table.
std::string translate_statement(std::string_view sql, Session& session);

/// Gives the types their names here, and has text sort by its bytes, as in SQLite.
std::string translate_schema(std::string_view sql);

}  // namespace podwave::db::postgres
