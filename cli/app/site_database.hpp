#pragma once

#include <vector>

#include "db/location.hpp"

// Which database the site in the current folder has.
namespace podwave::cli {

/// `--db`, which takes the place of the fleet file's `database` for this process. Throws InputError unless it is a URL.
void choose_database(const std::string& url);
/// The arguments that pass that choice on to another podwave.
std::vector<std::string> database_arguments();

/// It is settled at the first call, since a controller cannot move to another while it runs.
const db::Location& site_database();
/// The same, for a command that needs PostgreSQL. Throws InputError if the site has SQLite.
const db::Location& require_server();
/// A server's always counts as there.
bool has_site_database();

/// On PostgreSQL the database login, and else the login name of whoever runs this, seen through sudo.
std::string person();

}  // namespace podwave::cli
