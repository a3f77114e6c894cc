#include "db/sqlite/driver.hpp"

#include <cerrno>
#include <cstring>

#include <fmt/core.h>
#include <sqlite3.h>

#include "db/failures.hpp"
#include "plans/base/text.hpp"

namespace podwave::db {
namespace sqlite {
namespace {

class FileDriver : public Driver {
 public:
  FileDriver(const Location& location, Rights rights) : name_(location.text()) {
    constexpr int wait_for_other_writer_ms = 60'000;
    // SQLite's count of its memory takes a lock for each allocation.
    [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    const int access = rights == Rights::read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    sqlite3* opened = nullptr;
    // Made absolute, as some builds of SQLite take a name that begins with "file:" for a URI.
    const int result =
        sqlite3_open_v2(absolute(location.file()).c_str(), &opened, access | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(opened);
    if (result != SQLITE_OK) fail_to_open();
    sqlite3_busy_timeout(handle(), wait_for_other_writer_ms);
  }

  [[nodiscard]] sqlite3* handle() const { return handle_.get(); }

  std::unique_ptr<Statement> prepare(const char* sql, Fetch /*fetch*/) override;

  void run_script(const std::string& sql) override {
    if (sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
  }

  void begin(bool writes) override { writes ? run(begin_writing_, "BEGIN IMMEDIATE") : run(begin_reading_, "BEGIN"); }
  void commit() override { run(commit_, "COMMIT"); }

  bool roll_back() noexcept override {
    const bool has_written = sqlite3_txn_state(handle(), nullptr) == SQLITE_TXN_WRITE;
    if (is_in_transaction()) sqlite3_exec(handle(), "ROLLBACK", nullptr, nullptr, nullptr);
    return has_written;
  }

  [[nodiscard]] bool is_in_transaction() const override { return sqlite3_get_autocommit(handle()) == 0; }

  std::int64_t revision() override {
    return run(by_others_, "PRAGMA data_version") + sqlite3_total_changes64(handle());
  }

  /// Throws what SQLite's latest complaint amounts to.
  [[noreturn]] void fail() const {
    switch (sqlite3_errcode(handle())) {
      case SQLITE_CORRUPT:
      case SQLITE_NOTADB:
        fail_as_damaged(sqlite3_errmsg(handle()));
      case SQLITE_IOERR:
        if (const int cause = sqlite3_system_errno(handle()); cause != 0)
          throw Unwritable{fmt::format("{}: {}", complaint(), std::strerror(cause))};
        [[fallthrough]];
      case SQLITE_FULL:
      case SQLITE_BUSY:
        throw Unwritable{complaint()};
      default:
        throw std::runtime_error{complaint()};
    }
  }

  [[noreturn]] void fail_as_damaged(std::string_view finding) const {
    const std::string message = fmt::format(
        "{}: it is damaged, or no database ({}), and is left as it is. Move it away with its -wal and -shm "
        "files, and put a backup in its place",
        name_, printable(finding, 200));
    // Closing would otherwise copy the log into the damaged file.
    sqlite3_db_config(handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    throw std::runtime_error{message};
  }

 private:
  [[nodiscard]] std::string complaint() const { return fmt::format("{}: {}", name_, sqlite3_errmsg(handle())); }

  [[noreturn]] void fail_to_open() const {
    const int cause = sqlite3_system_errno(handle());
    if (cause == 0) throw std::runtime_error{complaint()};
    throw std::runtime_error{fmt::format("cannot open {}: {}{}", name_, std::strerror(cause),
                                         cause == EACCES ? "; run podwave as the user who owns it" : "")};
  }

  /// Gives its first value, or 0.
  std::int64_t run(std::unique_ptr<Statement>& kept, const char* sql) {
    if (!kept) kept = prepare(sql, Fetch::at_once);
    std::int64_t first = 0;
    Rows{*kept, name_}.next(first);
    return first;
  }

  std::string name_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
  std::unique_ptr<Statement> begin_reading_, begin_writing_, commit_, by_others_;
};

class FileStatement final : public Statement {
 public:
  FileStatement(const FileDriver& driver, const char* sql) : driver_(driver) {
    check(sqlite3_prepare_v3(driver.handle(), sql, -1, SQLITE_PREPARE_PERSISTENT, &handle_, nullptr));
  }
  ~FileStatement() override { sqlite3_finalize(handle_); }
  FileStatement(const FileStatement&) = delete;
  FileStatement& operator=(const FileStatement&) = delete;

  void bind(const Value& value, bool lasts) override {
    // A null pointer would store NULL.
    const auto start_of = [](std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); };
    const auto keeping = lasts ? SQLITE_STATIC : SQLITE_TRANSIENT;
    borrows_ |= lasts;
    ++bound_;
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      check(sqlite3_bind_text64(handle_, bound_, start_of(*text), text->size(), keeping, SQLITE_UTF8));
    } else if (const auto* whole = std::get_if<std::int64_t>(&value)) {
      check(sqlite3_bind_int64(handle_, bound_, *whole));
    } else if (const auto* fraction = std::get_if<double>(&value)) {
      check(sqlite3_bind_double(handle_, bound_, *fraction));
    } else if (const auto* blob = std::get_if<Blob>(&value)) {
      check(sqlite3_bind_blob64(handle_, bound_, start_of(blob->bytes), blob->bytes.size(), keeping));
    } else {
      check(sqlite3_bind_null(handle_, bound_));
    }
  }

  void run() override { step(); }

  bool step() override {
    const int result = sqlite3_step(handle_);
    if (result != SQLITE_ROW && result != SQLITE_DONE) driver_.fail();
    return result == SQLITE_ROW;
  }

  void reset() noexcept override {
    sqlite3_reset(handle_);
    if (borrows_) sqlite3_clear_bindings(handle_);
    borrows_ = false;
    bound_ = 0;
  }

  [[nodiscard]] int columns() const override { return sqlite3_column_count(handle_); }
  [[nodiscard]] std::string_view name(int column) const override { return sqlite3_column_name(handle_, column); }
  [[nodiscard]] bool is_null(int column) const override { return sqlite3_column_type(handle_, column) == SQLITE_NULL; }
  [[nodiscard]] std::int64_t number(int column) const override { return sqlite3_column_int64(handle_, column); }
  [[nodiscard]] double real(int column) const override { return sqlite3_column_double(handle_, column); }

  std::string_view text(int column) override {
    const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(handle_, column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_, column))};
  }

  Value value(int column) override {
    switch (sqlite3_column_type(handle_, column)) {
      case SQLITE_INTEGER:
        return number(column);
      case SQLITE_FLOAT:
        return real(column);
      case SQLITE_TEXT:
        return text(column);
      case SQLITE_BLOB:
        return Blob{text(column)};
      default:
        return {};
    }
  }

 private:
  void check(int result) const {
    if (result != SQLITE_OK) driver_.fail();
  }

  const FileDriver& driver_;
  sqlite3_stmt* handle_ = nullptr;
  int bound_ = 0;
  bool borrows_ = false;
};

std::unique_ptr<Statement> FileDriver::prepare(const char* sql, Fetch /*fetch*/) {
  return std::make_unique<FileStatement>(*this, sql);
}

}  // namespace

sqlite3* handle_of(Connection& connection) {
  return dynamic_cast<FileDriver&>(connection.driver()).handle();
}

void require_sound(Connection& connection, std::int64_t most_bytes) {
  std::int64_t bytes = 0;
  connection.query("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").next(bytes);
  if (bytes > most_bytes) return;
  std::string finding;
  connection.query("PRAGMA quick_check(1)").next(finding);
  // A heading comes before it.
  if (finding != "ok") dynamic_cast<FileDriver&>(connection.driver()).fail_as_damaged(split(finding, '\n').back());
}

}  // namespace sqlite

std::unique_ptr<Driver> open_sqlite(const Location& location, Rights rights) {
  return std::make_unique<sqlite::FileDriver>(location, rights);
}

}  // namespace podwave::db
