#include "db/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include "db/failures.hpp"

namespace podwave::db {

Rows::~Rows() {
  sqlite3_reset(statement_);
  if (borrows_) sqlite3_clear_bindings(statement_);
}

bool Rows::step() {
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) throw_failure(connection_);
  return result == SQLITE_ROW;
}

void Rows::bind(double value) {
  if (sqlite3_bind_double(statement_, ++bound_, value) != SQLITE_OK) throw connection_.error();
}

void Rows::read(int column, double& value) const {
  value = sqlite3_column_double(statement_, column);
}

void Rows::bind_null() {
  if (sqlite3_bind_null(statement_, ++bound_) != SQLITE_OK) throw connection_.error();
}

void Rows::bind_number(std::int64_t number) {
  if (sqlite3_bind_int64(statement_, ++bound_, number) != SQLITE_OK) throw connection_.error();
}

void Rows::bind(std::string_view value) {
  const char* bytes = value.empty() ? "" : value.data();  // a null pointer would store NULL
  const auto keeping = borrows_ ? SQLITE_STATIC : SQLITE_TRANSIENT;
  if (sqlite3_bind_text64(statement_, ++bound_, bytes, value.size(), keeping, SQLITE_UTF8) != SQLITE_OK)
    throw connection_.error();
}

bool Rows::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Rows::number(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::string_view Rows::text(int column) const {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

void Rows::reject(int column) const {
  throw connection_.error(fmt::format("column {} holds an unknown word", sqlite3_column_name(statement_, column)));
}

Connection::Connection(std::filesystem::path file, Mode mode) : file_(std::move(file)) {
  constexpr int wait_for_other_writer_ms = 60'000;
  // SQLite's count of its memory takes a lock for each allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  const int access = mode == Mode::read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  // Made absolute, as some builds of SQLite take a name that begins with "file:" for a URI.
  if (sqlite3_open_v2(absolute(file_).c_str(), &handle_, access | SQLITE_OPEN_NOMUTEX, nullptr) != SQLITE_OK) {
    const std::string cause = sqlite3_errmsg(handle_);
    sqlite3_close(handle_);
    throw error(cause);
  }
  sqlite3_busy_timeout(handle_, wait_for_other_writer_ms);
}

Connection::~Connection() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

sqlite3_stmt* Connection::prepare(const char* sql) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr &&
      sqlite3_prepare_v3(handle_, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr) != SQLITE_OK) {
    throw_failure(*this);
  }
  return statement;
}

void Connection::run_script(const std::string& sql) {
  if (sqlite3_exec(handle_, sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) throw_failure(*this);
}

std::int64_t Connection::last_row_id() const {
  return sqlite3_last_insert_rowid(handle_);
}

std::runtime_error Connection::error(std::string_view cause) const {
  return std::runtime_error{fmt::format("{}: {}", file_.string(), cause.empty() ? sqlite3_errmsg(handle_) : cause)};
}

Transaction::Transaction(Connection& connection, Mode mode)
    : connection_(connection),
      is_outermost_(sqlite3_get_autocommit(connection.handle_) != 0),
      has_unsaved_writes_(mode == Mode::write) {
  if (!is_outermost_) return;
  if (mode == Mode::write) {
    connection_.run("BEGIN IMMEDIATE");
  } else {
    connection_.run("BEGIN");
  }
}

Transaction::~Transaction() {
  const bool undoes_writes = is_outermost_ && sqlite3_txn_state(connection_.handle_, nullptr) == SQLITE_TXN_WRITE;
  if (has_unsaved_writes_ || undoes_writes) ++connection_.rollbacks_;
  if (is_outermost_ && sqlite3_get_autocommit(connection_.handle_) == 0) {
    sqlite3_exec(connection_.handle_, "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

void Transaction::commit() {
  if (is_outermost_) connection_.run("COMMIT");
  has_unsaved_writes_ = false;
}

}  // namespace podwave::db
