#include "db/backup.hpp"

#include <cstring>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include "db/copying.hpp"
#include "db/schema.hpp"
#include "db/sqlite/driver.hpp"
#include "plans/base/error.hpp"
#include "plans/base/files.hpp"

namespace podwave::db {
namespace {

std::filesystem::path folder_of(const std::filesystem::path& file) {
  return absolute(file).parent_path();
}

void copy_pages(Connection& source, Connection& copy) {
  copy.run_script("PRAGMA journal_mode = OFF");
  sqlite3_backup* backup = sqlite3_backup_init(sqlite::handle_of(copy), "main", sqlite::handle_of(source), "main");
  if (backup == nullptr) throw copy.error(sqlite3_errmsg(sqlite::handle_of(copy)));
  // In one step, which is one reading. In several it would start again at each of the controller's commits.
  const int result = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  if (result != SQLITE_DONE) throw copy.error(sqlite3_errstr(result));
}

void fill(Connection& source, const std::filesystem::path& file, Instant now) {
  Connection copy{file};
  if (source.location().is_server()) {
    migrate(copy);
    copy_history(source, copy);
  } else {
    copy_pages(source, copy);
  }
  // Out of WAL mode it is one file, and opens from a read-only disk.
  copy.run_script("PRAGMA journal_mode = DELETE");
  copy.run("UPDATE site SET as_of = coalesce(as_of, ?)", now);
}

void sync(const std::filesystem::path& path) {
  const Descriptor opened{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!opened.is_open() || fsync(opened.get()) != 0)
    throw std::system_error{errno, std::generic_category(), "cannot write " + path.string()};
}

}  // namespace

void require_free_for_copy(const std::filesystem::path& file) {
  // SQLite would replay a log that another database has left under this name.
  for (const char* ending : {"", "-wal", "-journal"}) {
    if (const std::filesystem::path taken = file.string() + ending; exists(symlink_status(taken)))
      throw InputError{fmt::format("{} is there already; name a new file", taken.string())};
  }
  if (file.empty() || access(folder_of(file).c_str(), W_OK) != 0)
    throw InputError{fmt::format("cannot write `{}`: {}", file.string(), std::strerror(file.empty() ? ENOENT : errno))};
}

void write_copy(Connection& source, const std::filesystem::path& file, Instant now) {
  require_free_for_copy(file);
  const std::filesystem::path draft = fmt::format("{}.{}.tmp", file.string(), getpid());
  if (!Descriptor{open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)}.is_open())
    throw std::system_error{errno, std::generic_category(), "cannot create " + draft.string()};
  try {
    fill(source, draft, now);
    sync(draft);
    require_free_for_copy(file);
    rename(draft, file);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
  sync(folder_of(file));
}

}  // namespace podwave::db
