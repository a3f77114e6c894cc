#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "plans/base/enum_names.hpp"
#include "plans/base/ids.hpp"
#include "plans/base/time.hpp"

struct sqlite3;
struct sqlite3_stmt;

// The little of SQLite's C interface that is needed, in podwave's types. Times are milliseconds; enums are words.
namespace podwave::db {

class Connection;

/// When a connection waits for the disk.
enum class Sync {
  every_commit,
  /// For a scratch database: a power cut may destroy it.
  never,
};

/// One use of a prepared statement.
class Rows {
 public:
  Rows(const Connection& connection, sqlite3_stmt* statement) : connection_(connection), statement_(statement) {}
  ~Rows();
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  template <class... Values>
  Rows(const Connection& connection, sqlite3_stmt* statement, const Values&... values) : Rows(connection, statement) {
    (bind(values), ...);
  }

  /// Reads the next row's columns, in order. False if there is no next row.
  template <class... Values>
  bool next(Values&... values) {
    if (!step()) return false;
    [[maybe_unused]] int column = 0;
    (read(column++, values), ...);
    return true;
  }

 private:
  friend class Connection;

  bool step();
  void bind_null();
  void bind_number(std::int64_t number);
  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t number(int column) const;
  [[nodiscard]] std::string_view text(int column) const;
  [[noreturn]] void reject(int column) const;

  void bind(std::string_view value);
  void bind(double value);
  void bind(std::integral auto value) { bind_number(static_cast<std::int64_t>(value)); }
  void bind(Duration value) { bind(value.count()); }
  void bind(Instant value) { bind(value.time_since_epoch()); }
  void bind(NamedEnum auto value) { bind(name_of(value)); }
  template <class Tag>
  void bind(Id<Tag> value) {
    bind(value.index());
  }
  template <class T>
  void bind(const std::optional<T>& value) {
    value ? bind(*value) : bind_null();
  }

  void read(int column, std::string& value) const { value = text(column); }
  /// It holds until the next row is read.
  void read(int column, std::string_view& value) const { value = text(column); }
  void read(int column, double& value) const;
  void read(int column, Duration& value) const { value = Duration{number(column)}; }
  void read(int column, Instant& value) const { value = Instant{Duration{number(column)}}; }
  template <std::integral T>
  void read(int column, T& value) const {
    value = static_cast<T>(number(column));
  }
  template <NamedEnum E>
  void read(int column, E& value) const {
    const auto parsed = parse_enum<E>(text(column));
    if (!parsed) reject(column);
    value = *parsed;
  }
  template <class Tag>
  void read(int column, Id<Tag>& value) const {
    value = Id<Tag>{static_cast<std::size_t>(number(column))};
  }
  template <class T>
  void read(int column, std::optional<T>& value) const {
    value.reset();
    if (!is_null(column)) read(column, value.emplace());
  }

  const Connection& connection_;
  sqlite3_stmt* statement_;
  int bound_ = 0;
  /// The values outlive this, so their texts need no copy.
  bool borrows_ = false;
};

class Connection {
 public:
  enum class Mode { read_write, read_only };

  explicit Connection(std::filesystem::path file, Mode mode = Mode::read_write);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// `sql` is a literal, so that no value can become SQL. It is prepared once.
  template <std::size_t Length, class... Values>
  Rows query(const char (&sql)[Length], const Values&... values) {
    return Rows{*this, prepare(sql), values...};
  }
  template <std::size_t Length, class... Values>
  void run(const char (&sql)[Length], const Values&... values) {
    Rows rows{*this, prepare(sql)};
    rows.borrows_ = true;
    (rows.bind(values), ...);
    rows.next();
  }
  void run_script(const std::string& sql);
  [[nodiscard]] std::int64_t last_row_id() const;
  /// How many writing transactions were rolled back. What is remembered of rows holds only while this stays the same.
  [[nodiscard]] std::size_t rollbacks() const { return rollbacks_; }

  /// For the few uses of SQLite that are no prepared statement of ours.
  [[nodiscard]] sqlite3* handle() const { return handle_; }

  /// An error that names the database and `cause`, or SQLite's latest complaint.
  [[nodiscard]] std::runtime_error error(std::string_view cause = {}) const;

 private:
  friend class Transaction;
  sqlite3_stmt* prepare(const char* sql);

  std::filesystem::path file_;
  sqlite3* handle_ = nullptr;
  std::map<const char*, sqlite3_stmt*> statements_;
  std::size_t rollbacks_ = 0;
};

/// Rolls back unless it is committed. Inside another, it is part of that one.
class Transaction {
 public:
  enum class Mode { read, write };

  Transaction(Connection& connection, Mode mode);
  ~Transaction();
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  void commit();

 private:
  Connection& connection_;
  bool is_outermost_;
  bool has_unsaved_writes_;
};

}  // namespace podwave::db
