#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "db/connection.hpp"

namespace podwave::db::postgres {

/// What only PostgreSQL has in schema version 1: its own forms of a few things, who may write what, and the leases and
/// queues through which a site's processes work together.
extern const std::string_view first_helpers;
extern const std::string_view first_guards;
extern const std::string_view first_campus;

/// 0 if the database is empty. Throws if a newer podwave wrote it.
std::size_t version_of(Connection& connection);
std::size_t newest_version();

/// Creates the schema or brings it up to date, and gives the roles their rights. It takes the database's owner.
/// Returns the roles that are not there, and that this login cannot create.
std::vector<std::string> set_up(Connection& connection);

/// The site's roles, which are named after its database.
std::vector<std::string> role_names(Connection& connection);

}  // namespace podwave::db::postgres
