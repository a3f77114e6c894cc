#include "cli/app/site_database.hpp"

#include <cstdlib>

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include "cli/app/site.hpp"
#include "db/postgres/driver.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/coordination.hpp"

namespace podwave::cli {
namespace {

std::string chosen_url;

db::Location find_database() {
  if (!chosen_url.empty()) return chosen_url;
  const std::string named = read_coordination(fleet_file).database;
  return named.empty() ? std::string{database_file} : named;
}

}  // namespace

void choose_database(const std::string& url) {
  if (!db::Location{url}.is_server()) {
    throw InputError{
        "--db takes a URL such as postgresql://HOST/podwave here. A file is only for `status`, `history`, `report`, "
        "`audit verify` and `serve --page-only`, after the command's name"};
  }
  chosen_url = url;
}

std::vector<std::string> database_arguments() {
  if (!site_database().is_server()) return {};
  return {"--db", site_database().text()};
}

const db::Location& site_database() {
  static const db::Location found = find_database();
  return found;
}

const db::Location& require_server() {
  if (site_database().is_server()) return site_database();
  throw InputError{
      "this is for a site on PostgreSQL; add `database: postgresql://HOST/podwave` to fleet.yaml, or give --db"};
}

bool has_site_database() {
  return site_database().is_server() || std::filesystem::exists(site_database().file());
}

std::string person() {
  if (site_database().is_server()) {
    static const std::string login = [] {
      db::Connection connection{site_database(), db::Rights::read_only};
      return db::postgres::login_of(connection);
    }();
    return login;
  }
  const char* behind_sudo = std::getenv("SUDO_USER");
  if (behind_sudo != nullptr && std::getenv("SUDO_UID") != nullptr) return printable(behind_sudo, 100);
  const passwd* account = getpwuid(getuid());
  return account != nullptr ? account->pw_name : fmt::format("uid {}", getuid());
}

}  // namespace podwave::cli
