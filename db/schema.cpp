#include "db/schema.hpp"

#include <array>

#include <fmt/core.h>

#include "db/postgres/schema.hpp"
#include "db/schema_parts.hpp"
#include "db/sqlite/driver.hpp"
#include "plans/base/concat.hpp"
#include "plans/base/error.hpp"

namespace podwave::db {
namespace {

constexpr int application_id = 0x706f6477;  // "podw"

std::size_t checked_version(Connection& connection, std::size_t newest) {
  std::size_t version = 0;
  int owner = 0;
  bool has_tables = false;
  connection
      .query(
          "SELECT user_version, application_id, EXISTS (SELECT 1 FROM sqlite_schema) "
          "FROM pragma_user_version, pragma_application_id")
      .next(version, owner, has_tables);
  if (has_tables && owner != application_id)
    throw connection.error("this is not a podwave database, and is left as it is; move it away, or name another file");
  if (version > newest) throw connection.error(describe_newer_schema(version, newest));
  // Builds from before the first release gave that number to other schemas too.
  if (version == 1 && !sqlite::has_first_tables(connection)) {
    throw connection.error(
        "its tables are not this podwave's, so an unreleased build wrote it or someone has altered them. It is left as "
        "it is. Move it away with its -wal and -shm files to begin a new history, or use the build that wrote it");
  }
  return version;
}

/// Only its owner can change a server's schema, and an empty one is more often a wrong URL than a new site.
void require_set_up(Connection& connection) {
  const std::size_t version = postgres::version_of(connection);
  if (version == postgres::newest_version()) return;
  throw InputError{fmt::format("{} {}", connection.location().text(),
                               version == 0 ? "is empty; its owner starts it with `podwave db init`, or brings the "
                                              "site's history there with `podwave db migrate`"
                                            : "is of an earlier podwave; its owner updates it with `podwave db init`")};
}

}  // namespace

std::string describe_newer_schema(std::size_t version, std::size_t newest) {
  return fmt::format("a newer podwave wrote it (schema {}; this one knows {}), so use that one", version, newest);
}

void require_sound(Connection& connection) {
  if (!connection.location().is_server()) sqlite::require_sound(connection, INT64_MAX);
}

std::span<const std::string_view> migrations() {
  static const std::string first = concat(first_tables, first_views, first_sqlite_only);
  static const std::array<std::string_view, 1> all{first};
  return all;
}

bool is_current(Connection& connection) {
  if (!connection.location().is_server())
    return checked_version(connection, migrations().size()) == migrations().size();
  require_set_up(connection);
  return true;
}

void migrate(Connection& connection, std::span<const std::string_view> scripts) {
  if (connection.location().is_server()) return require_set_up(connection);
  const bool is_done = checked_version(connection, scripts.size()) == scripts.size();
  // A larger file would hold up a `stop` or a recovery. It is read whole before each new rollout.
  sqlite::require_sound(connection, 64 << 20);
  // A page of steps is written many times, and a long log lets a checkpoint copy it once.
  // The cache is small because SQLite 3.40 walks all of it at each commit that has split a page.
  connection.run_script(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -8192; "
      "PRAGMA wal_autocheckpoint = 8000");
  if (is_done) return;

  Transaction transaction{connection, Transaction::Mode::write};
  // Read again, as another process may have got here first.
  for (const std::string_view script : scripts.subspan(checked_version(connection, scripts.size()))) {
    connection.run_script(std::string{script});
  }
  connection.run_script(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, scripts.size()));
  transaction.commit();
}

}  // namespace podwave::db
