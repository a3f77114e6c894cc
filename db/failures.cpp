#include "db/failures.hpp"

#include <cstring>

#include <fmt/core.h>
#include <sqlite3.h>

#include "plans/base/text.hpp"

namespace podwave::db {
namespace {

[[noreturn]] void throw_damage(const Connection& connection, std::string_view finding) {
  const auto error = connection.error(
      fmt::format("it is damaged, or no database ({}), and is left as it is. Move it away with its -wal and -shm "
                  "files, and put a backup in its place",
                  printable(finding, 200)));
  // Closing would otherwise copy the log into the damaged file.
  sqlite3_db_config(connection.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  throw std::runtime_error{error};
}

}  // namespace

void throw_failure(const Connection& connection) {
  sqlite3* handle = connection.handle();
  switch (sqlite3_errcode(handle)) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      throw_damage(connection, sqlite3_errmsg(handle));
    case SQLITE_IOERR:
      if (const int cause = sqlite3_system_errno(handle); cause != 0)
        throw Unwritable{connection.error(fmt::format("{}: {}", sqlite3_errmsg(handle), std::strerror(cause))).what()};
      [[fallthrough]];
    case SQLITE_FULL:
    case SQLITE_BUSY:
      throw Unwritable{connection.error().what()};
    default:
      throw connection.error();
  }
}

void require_sound(Connection& connection, std::int64_t most_bytes) {
  std::int64_t bytes = 0;
  connection.query("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").next(bytes);
  if (bytes > most_bytes) return;
  std::string finding;
  connection.query("PRAGMA quick_check(1)").next(finding);
  // A heading comes before it.
  if (finding != "ok") throw_damage(connection, split(finding, '\n').back());
}

}  // namespace podwave::db
