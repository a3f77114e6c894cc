#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <vector>

#include "db/driver.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/ids.hpp"
#include "plans/base/time.hpp"

// SQL in podwave's types, on either database. Times are milliseconds; enums are words.
namespace podwave::db {

/// When a connection waits for the disk.
enum class Sync {
  every_commit,
  /// For a scratch database: a power cut may destroy it.
  never,
};

/// A process that holds a lease on a PostgreSQL site, or once did. A controller's id is its generation.
using MemberId = Id<struct MemberTag>;

/// One use of a prepared statement.
class Rows {
 public:
  Rows(Statement& statement, const std::string& database) : statement_(statement), database_(database) {}
  ~Rows() { statement_.reset(); }
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  template <class... Values>
  Rows(Statement& statement, const std::string& database, const Values&... values) : Rows(statement, database) {
    (bind(values), ...);
  }

  /// Reads the next row's columns, in order. False if there is no next row.
  template <class... Values>
  bool next(Values&... values) {
    if (!statement_.step()) return false;
    [[maybe_unused]] int column = 0;
    (read(column++, values), ...);
    return true;
  }
  /// The same for columns of any number and type. Their texts hold until the next row is read.
  bool next_values(std::vector<Value>& values);

 private:
  friend class Connection;

  [[noreturn]] void reject(int column) const;

  void bind(std::string_view value) { statement_.bind(value, borrows_); }
  void bind(Blob value) { statement_.bind(value, borrows_); }
  void bind(double value) { statement_.bind(value, borrows_); }
  void bind(std::integral auto value) { statement_.bind(static_cast<std::int64_t>(value), borrows_); }
  void bind(Duration value) { bind(value.count()); }
  void bind(Instant value) { bind(value.time_since_epoch()); }
  void bind(NamedEnum auto value) { bind(name_of(value)); }
  template <class Tag>
  void bind(Id<Tag> value) {
    bind(value.index());
  }
  template <class T>
  void bind(const std::optional<T>& value) {
    value ? bind(*value) : statement_.bind(Value{}, borrows_);
  }

  void read(int column, std::string& value) const { value = statement_.text(column); }
  /// It holds until the next row is read.
  void read(int column, std::string_view& value) const { value = statement_.text(column); }
  void read(int column, double& value) const { value = statement_.real(column); }
  void read(int column, Duration& value) const { value = Duration{statement_.number(column)}; }
  void read(int column, Instant& value) const { value = Instant{Duration{statement_.number(column)}}; }
  template <std::integral T>
  void read(int column, T& value) const {
    value = static_cast<T>(statement_.number(column));
  }
  template <NamedEnum E>
  void read(int column, E& value) const {
    const auto parsed = parse_enum<E>(statement_.text(column));
    if (!parsed) reject(column);
    value = *parsed;
  }
  template <class Tag>
  void read(int column, Id<Tag>& value) const {
    value = Id<Tag>{static_cast<std::size_t>(statement_.number(column))};
  }
  template <class T>
  void read(int column, std::optional<T>& value) const {
    value.reset();
    if (!statement_.is_null(column)) read(column, value.emplace());
  }

  Statement& statement_;
  const std::string& database_;
  /// The values outlive this, so their texts need no copy.
  bool borrows_ = false;
};

class Connection {
 public:
  explicit Connection(Location location, Rights rights = Rights::read_write);

  /// `sql` is a literal, so that no value can become SQL. It is prepared once.
  template <std::size_t Length, class... Values>
  Rows query(const char (&sql)[Length], const Values&... values) {
    return Rows{prepare(sql), location_.text(), values...};
  }
  /// The same for an answer that may not fit in memory, or may be left early. Only a transaction has it in batches.
  template <std::size_t Length, class... Values>
  Rows scan(const char (&sql)[Length], const Values&... values) {
    return Rows{prepare(sql, Driver::Fetch::in_batches), location_.text(), values...};
  }
  template <std::size_t Length, class... Values>
  void run(const char (&sql)[Length], const Values&... values) {
    Rows rows{prepare(sql), location_.text()};
    rows.borrows_ = true;
    (rows.bind(values), ...);
    execute(rows.statement_);
  }
  void run_script(const std::string& sql) { driver_->run_script(sql); }
  /// These two are for SQL that is put together from the schema's own names.
  Rows scan_composed(const std::string& sql);
  void run_composed(const std::string& sql, std::span<const Value> values);

  /// While a generation is set, nothing commits unless that controller still leads.
  void write_as(std::optional<MemberId> generation) { generation_ = generation; }
  /// How many writing transactions were rolled back. What is remembered of rows holds only while this stays the same.
  [[nodiscard]] std::size_t rollbacks() const { return rollbacks_; }
  /// Changes whenever anything is written, by any process. It is cheap to ask.
  std::int64_t revision() { return driver_->revision(); }

  [[nodiscard]] const Location& location() const { return location_; }
  Driver& driver() { return *driver_; }
  /// An error that names the database and `cause`.
  [[nodiscard]] std::runtime_error error(std::string_view cause) const;
  /// The same for rows that podwave cannot have written so, with what to do about it.
  [[nodiscard]] std::runtime_error damage(std::string_view finding) const;

 private:
  friend class Transaction;
  Statement& prepare(const char* sql, Driver::Fetch fetch = Driver::Fetch::at_once);
  void execute(Statement& statement);

  Location location_;
  std::unique_ptr<Driver> driver_;
  std::set<std::string> composed_;
  std::map<const char*, std::unique_ptr<Statement>> statements_;
  std::optional<MemberId> generation_;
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
