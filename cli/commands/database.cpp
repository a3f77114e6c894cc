#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/image_needs.hpp"
#include "cli/app/site.hpp"
#include "cli/campus/shared_images.hpp"
#include "cli/commands/campus.hpp"
#include "cli/render/json_values.hpp"
#include "db/copying.hpp"
#include "db/postgres/schema.hpp"
#include "db/roster.hpp"
#include "db/schema.hpp"
#include "db/site_lock.hpp"

namespace podwave::cli {
namespace {

/// Returns the lines that tell of the roles.
Lines set_up_server(db::Connection& server, boost::json::object& result) {
  const std::vector<std::string> missing = db::postgres::set_up(server);
  const std::vector<std::string> roles = db::postgres::role_names(server);
  result["database"] = server.location().text();
  result["roles"] = texts_json(roles);
  result["missing_roles"] = texts_json(missing);
  if (missing.empty()) return {{fmt::format("Grant each login its roles: {}.", join(roles))}};
  return {{fmt::format("This login cannot create the roles {}. Have them created, and run `podwave db init` again.",
                       join(missing)),
           Tone::warning}};
}

bool has_unmoved_file() {
  if (!std::filesystem::exists(database_file)) return false;
  db::Connection file{database_file, db::Rights::read_only};
  const auto facts = db::is_current(file) ? db::read_site_facts(file) : std::nullopt;
  return facts && facts->moved_to.empty();
}

}  // namespace

ExitCode run_db_init(const DatabaseOptions& /*options*/, const Console& console) {
  db::Connection server{require_server()};
  if (db::postgres::version_of(server) == 0 && has_unmoved_file()) {
    throw InputError{fmt::format(
        "{} holds this site's history, drains and quarantines; `podwave db migrate` brings them along", database_file)};
  }
  boost::json::object result;
  Lines lines{{fmt::format("{} is ready.", server.location().text()), Tone::good}};
  append(lines, set_up_server(server, result));
  console.wants_json() ? console.result(result) : console.result(lines);
  return ExitCode::done;
}

ExitCode run_db_migrate(const DatabaseOptions& /*options*/, const Console& console) {
  Site site{NamedFiles::unchecked};
  db::Connection server{require_server()};
  if (!has_unmoved_file()) {
    throw InputError{fmt::format(
        "there is no history in {} that is yet to be moved; a new site begins with `podwave db init`", database_file)};
  }
  db::SiteLock lock{database_file};
  if (!lock.try_take()) throw InputError{fmt::format("a controller is at work on {}; stop it first", database_file)};
  db::Connection file{database_file};
  db::migrate(file);
  db::require_sound(file);
  // From before the copy to its mark, so that no request falls between the two.
  db::Transaction closing{file, db::Transaction::Mode::write};

  boost::json::object result;
  const Lines roles = set_up_server(server, result);
  console.say("Copying the history...");
  const db::ChainHead head = db::copy_history(file, server);
  db::mark_as_moved(file, server.location(), site.now());
  closing.commit();
  server.run_script("ANALYZE");
  share_images(server.location(), needed_images(site), console);

  result["events"] = head.id;
  result["head"] = head.text();
  Lines lines{
      {fmt::format("{} has the history, with {}. {} stays as a copy, which only --db reads.", server.location().text(),
                   count_of(static_cast<std::size_t>(head.id), "event"), database_file),
       Tone::good},
      {"Head: " + head.text()}};
  append(lines, roles);
  console.wants_json() ? console.result(result) : console.result(lines);
  return ExitCode::done;
}

}  // namespace podwave::cli
