#include "db/postgres/schema.hpp"

#include <array>

#include <fmt/core.h>

#include "db/postgres/dialect.hpp"
#include "db/schema_parts.hpp"
#include "plans/base/concat.hpp"
#include "plans/base/error.hpp"

namespace podwave::db::postgres {
namespace {

/// As `db::migrations`, and of the same length.
std::span<const std::string> scripts() {
  static const std::array all{concat("CREATE SCHEMA podwave;", first_helpers, translate_schema(first_tables),
                                     first_views, first_guards, first_campus)};
  return all;
}

}  // namespace

std::size_t newest_version() {
  return scripts().size();
}

std::size_t version_of(Connection& connection) {
  std::size_t version = 0;
  if (!connection.query("SELECT 1 FROM pg_namespace WHERE nspname = 'podwave'").next()) return version;
  // With its schema's name, so that a login without a role is told so.
  connection.query("SELECT version FROM podwave.schema_version").next(version);
  if (version > newest_version()) throw connection.error(describe_newer_schema(version, newest_version()));
  return version;
}

std::vector<std::string> role_names(Connection& connection) {
  std::vector<std::string> names;
  auto rows = connection.query("SELECT role_name(duty) FROM unnest(duties()) AS duty");
  for (std::string name; rows.next(name);) names.push_back(name);
  return names;
}

std::vector<std::string> set_up(Connection& connection) {
  std::string encoding;
  connection.query("SELECT current_setting('server_encoding')").next(encoding);
  if (encoding != "UTF8")
    throw InputError{
        fmt::format("{} has the encoding {}; create it with UTF8", connection.location().text(), encoding)};
  // One script is one transaction.
  std::string script;
  for (const std::string& step : scripts().subspan(version_of(connection))) script += step;
  connection.run_script(
      fmt::format("{} UPDATE schema_version SET version = {}; SELECT grant_rights()", script, newest_version()));
  std::vector<std::string> missing = role_names(connection);
  std::erase_if(missing, [&](const std::string& role) {
    return connection.query("SELECT 1 FROM pg_roles WHERE rolname = ?", role).next();
  });
  return missing;
}

}  // namespace podwave::db::postgres
