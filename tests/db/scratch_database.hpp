#pragma once

#include <cstdlib>

#include "db/postgres/schema.hpp"
#include "tests/support/postgres.hpp"

namespace podwave::test {

/// A new, empty database for a test of the store: a SQLite file, or with PODWAVE_STORE=postgresql one on a real server.
class ScratchDatabase {
 public:
  ScratchDatabase() {
    if (is_postgres()) administer("CREATE DATABASE " + name_ + " TEMPLATE blank");
  }
  ~ScratchDatabase() {  // NOLINT(bugprone-exception-escape): without the server, no further test could run.
    if (is_postgres()) administer("DROP DATABASE " + name_ + " WITH (FORCE)");
  }
  ScratchDatabase(const ScratchDatabase&) = delete;
  ScratchDatabase& operator=(const ScratchDatabase&) = delete;

  [[nodiscard]] db::Location location() const {
    return is_postgres() ? server().url(name_) : (folder_ / "podwave.db").string();
  }

  /// As someone who would tamper with the history.
  void drop_guards() const {
    db::Connection{location()}.run_script(
        is_postgres() ? "DROP TRIGGER append_only ON events"
                      : "DROP TRIGGER events_are_not_changed; DROP TRIGGER events_are_not_deleted");
  }

  static bool is_postgres() {
    const char* store = std::getenv("PODWAVE_STORE");
    return store != nullptr && std::string_view{store} == "postgresql";
  }

 private:
  static void administer(const std::string& sql) { db::Connection{server().url("postgres")}.run_script(sql); }

  /// One for all the tests of the process.
  static PostgresServer& server() {
    static PostgresServer shared;
    [[maybe_unused]] static const bool is_set_up = [] {
      if (!shared.start()) std::exit(0);
      shared.sql("postgres", "CREATE DATABASE blank");
      db::Connection blank{shared.url("blank")};
      return db::postgres::set_up(blank).empty();
    }();
    return shared;
  }

  static inline int count = 0;
  std::string name_ = "site" + std::to_string(++count);
  ScratchFolder folder_;
};

}  // namespace podwave::test
