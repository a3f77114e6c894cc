#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "db/location.hpp"

// What SQLite and PostgreSQL each provide. The SQL is SQLite's, kept to what postgres/dialect.hpp can translate.
namespace podwave::db {

struct Blob {
  std::string_view bytes;
};

using Value = std::variant<std::monostate, std::int64_t, double, std::string_view, Blob>;

enum class Rights { read_write, read_only };

/// It is used once at a time: bound, run or stepped, and reset.
class Statement {
 public:
  virtual ~Statement() = default;

  /// The next parameter. If it `lasts` until the reset, it need not be copied.
  virtual void bind(const Value& value, bool lasts) = 0;
  /// Inside a transaction this may return before the statement has run; a later call then throws its failure.
  virtual void run() = 0;
  /// False if there is no next row.
  virtual bool step() = 0;
  virtual void reset() noexcept = 0;

  [[nodiscard]] virtual int columns() const = 0;
  [[nodiscard]] virtual std::string_view name(int column) const = 0;
  [[nodiscard]] virtual bool is_null(int column) const = 0;
  [[nodiscard]] virtual std::int64_t number(int column) const = 0;
  [[nodiscard]] virtual double real(int column) const = 0;
  /// These two hold until the next step.
  virtual std::string_view text(int column) = 0;
  virtual Value value(int column) = 0;
};

class Driver {
 public:
  enum class Fetch { at_once, in_batches };

  virtual ~Driver() = default;

  virtual std::unique_ptr<Statement> prepare(const char* sql, Fetch fetch) = 0;
  virtual void run_script(const std::string& sql) = 0;

  /// A reader sees one moment. Writers take turns.
  virtual void begin(bool writes) = 0;
  virtual void commit() = 0;
  /// Returns whether writes may have been undone.
  virtual bool roll_back() noexcept = 0;
  [[nodiscard]] virtual bool is_in_transaction() const = 0;

  virtual std::int64_t revision() = 0;
};

std::unique_ptr<Driver> open_sqlite(const Location& location, Rights rights);
std::unique_ptr<Driver> open_postgres(const Location& location, Rights rights);

}  // namespace podwave::db
