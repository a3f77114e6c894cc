#include "cli/app/site_history.hpp"

#include <fmt/core.h>

#include "cli/app/site.hpp"
#include "db/backup.hpp"
#include "db/schema.hpp"
#include "db/site_lock.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

void bring_up_to_date(const Console& console) {
  bool has_roster = false;
  if (db::Connection connection{site_database(), db::Rights::read_only}; db::is_current(connection)) {
    if (db::is_roster_current(connection) || !db::may_keep_roster(connection)) return;
    if (site_database().is_server() && !std::filesystem::exists(fleet_file)) return;
    const auto facts = db::read_site_facts(connection);
    has_roster = facts && !facts->is_rehearsal && facts->moved_to.empty();
  }
  try {
    Site{NamedFiles::unchecked}.database();
  } catch (const InputError& mistake) {
    if (!has_roster) throw;
    console.say(fmt::format("Going by the fleet as it last was, since it does not load: {}",
                            split(mistake.what(), '\n').front()),
                Tone::warning);
  }
}

}  // namespace

std::unique_ptr<db::History> open_history(const std::string& file, const Console& console) {
  if (!file.empty()) return std::make_unique<db::History>(file);
  if (!has_site_database()) {
    const Site must_be_one{NamedFiles::unchecked};
    return nullptr;
  }
  bring_up_to_date(console);
  return std::make_unique<db::History>(site_database());
}

std::unique_ptr<db::History> require_history(const std::string& file, const Console& console) {
  auto history = open_history(file, console);
  if (!history) throw InputError{"this site has no history yet; `podwave scan` begins one"};
  return history;
}

bool has_controller(const std::string& file) {
  return db::is_site_held(file.empty() ? site_database() : db::Location{file});
}

void require_free_for_history(const std::filesystem::path& file) {
  db::require_free_for_copy(file);
  if (!exists(absolute(file).parent_path() / fleet_file)) return;
  for (const char* ending : {"", "-wal", "-shm", "-journal", ".lock"}) {
    if (file.filename() == std::string{database_file}.append(ending))
      throw InputError{fmt::format("{} is a name of the site's own database; name another file", file.string())};
  }
}

}  // namespace podwave::cli
