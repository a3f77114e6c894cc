#include "db/audit/free_query.hpp"

#include <deque>
#include <memory>
#include <vector>

#include <fmt/core.h>
#include <sqlite3.h>

#include "db/sqlite/driver.hpp"
#include "plans/base/error.hpp"

namespace podwave::db::sqlite {
namespace {

using Prepared = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

/// A read-only connection alone would still attach, and so create, other files.
int allow_reading(void* /*context*/, int action, const char* first, const char* second, const char* /*database*/,
                  const char* /*view*/) {
  if (action == SQLITE_FUNCTION) {
    const std::string_view name = second;
    return name == "load_extension" || name == "fts3_tokenizer" ? SQLITE_DENY : SQLITE_OK;
  }
  // SQLite asks for this when it first sets up json_each, and writes nothing.
  if (action == SQLITE_UPDATE && std::string_view{first} == "sqlite_master") return SQLITE_IGNORE;
  return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE ? SQLITE_OK : SQLITE_DENY;
}

class OnlyReading {
 public:
  explicit OnlyReading(sqlite3* handle) : handle_(handle) { sqlite3_set_authorizer(handle_, allow_reading, nullptr); }
  ~OnlyReading() { sqlite3_set_authorizer(handle_, nullptr, nullptr); }
  OnlyReading(const OnlyReading&) = delete;
  OnlyReading& operator=(const OnlyReading&) = delete;

 private:
  sqlite3* handle_;
};

[[noreturn]] void refuse_writing() {
  throw InputError{"--sql only reads: give it one SELECT"};
}

[[noreturn]] void fail(Connection& connection) {
  const int code = sqlite3_errcode(handle_of(connection));
  if (code == SQLITE_AUTH || code == SQLITE_READONLY) refuse_writing();
  if (code != SQLITE_ERROR && code != SQLITE_TOOBIG && code != SQLITE_MISMATCH)
    throw connection.error(sqlite3_errmsg(handle_of(connection)));
  throw InputError{fmt::format("--sql: {}", sqlite3_errmsg(handle_of(connection)))};
}

/// Null if only blanks and comments are left. Moves `rest` past it.
Prepared prepare_next(Connection& connection, const char*& rest) {
  sqlite3_stmt* statement = nullptr;
  while (statement == nullptr && *rest != '\0') {
    if (sqlite3_prepare_v2(handle_of(connection), rest, -1, &statement, &rest) != SQLITE_OK) fail(connection);
  }
  return {statement, sqlite3_finalize};
}

Cell cell_of(sqlite3_stmt* statement, int column, std::deque<std::string>& made_texts) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return std::int64_t{sqlite3_column_int64(statement, column)};
  if (type == SQLITE_FLOAT) return sqlite3_column_double(statement, column);
  const auto* start = static_cast<const char*>(sqlite3_column_blob(statement, column));
  const std::string_view bytes{start, static_cast<std::size_t>(sqlite3_column_bytes(statement, column))};
  if (type == SQLITE_TEXT) return bytes;
  return std::string_view{made_texts.emplace_back(as_hex(bytes))};
}

}  // namespace

void run_free_query(Connection& connection, const std::string& sql, RowSink& sink) {
  const OnlyReading guard{handle_of(connection)};
  const char* rest = sql.c_str();
  const Prepared statement = prepare_next(connection, rest);
  if (!statement || prepare_next(connection, rest) || sqlite3_stmt_readonly(statement.get()) == 0) refuse_writing();
  if (sqlite3_bind_parameter_count(statement.get()) > 0)
    throw InputError{"--sql takes no parameters; write the values into the query"};

  std::vector<std::string_view> columns(static_cast<std::size_t>(sqlite3_column_count(statement.get())));
  // Before the names, so that a query that fails at once prints nothing.
  int result = sqlite3_step(statement.get());
  if (result != SQLITE_ROW && result != SQLITE_DONE) fail(connection);
  for (int column = 0; std::string_view & name : columns) name = sqlite3_column_name(statement.get(), column++);
  sink.begin(columns);
  std::vector<Cell> row(columns.size());
  for (; result == SQLITE_ROW; result = sqlite3_step(statement.get())) {
    std::deque<std::string> made_texts;
    for (int column = 0; Cell & cell : row) cell = cell_of(statement.get(), column++, made_texts);
    sink.add(row);
  }
  if (result != SQLITE_DONE) fail(connection);
}

}  // namespace podwave::db::sqlite
