#include "plans/loader/coordination.hpp"

#include <algorithm>

#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/document.hpp"

namespace podwave {
namespace {

bool holds_password(std::string_view url) {
  const std::string_view rest = url.substr(url.find("//") + 2);
  const std::size_t at = rest.find('@');
  return (at != std::string_view::npos && rest.find(':') < at && at < rest.find('?')) ||
         lower_case(rest).find("password=") != std::string::npos;
}

/// A comment does not count, so that a mistake elsewhere in such a file keeps nobody from its history.
bool may_have_key(std::string_view bytes, std::string_view key) {
  for (auto at = bytes.find(key); at != std::string_view::npos; at = bytes.find(key, at + 1)) {
    if (!trim(bytes.substr(bytes.rfind('\n', at) + 1)).starts_with('#')) return true;
  }
  // UTF-16.
  return bytes.find('\0') != std::string_view::npos;
}

}  // namespace

Coordination loader::read_coordination(const Value& database, const Value& workers_by) {
  Coordination found{database.text().value_or(""), workers_by.name().value_or("")};
  if (found.database.empty()) return found;
  if (!found.database.starts_with("postgresql://") && !found.database.starts_with("postgres://")) {
    database.error("`database` takes a URL such as postgresql://HOST/podwave; leave it out for SQLite");
  } else if (holds_password(found.database)) {
    database.error("`database` holds a password; take it out, and put it in ~/.pgpass or PGPASSWORD");
  }
  return found;
}

Coordination read_coordination(const std::filesystem::path& fleet_file) {
  if (std::error_code absent; !std::filesystem::is_regular_file(fleet_file, absent)) return {};
  const std::string bytes = read_file(fleet_file);
  if (!may_have_key(bytes, "database") && !may_have_key(bytes, "workers_by")) return {};
  Problems problems;
  loader::Document document{bytes, fleet_file.string(), problems};
  const std::vector<loader::Value> entries = document.root().entries();
  const auto entry = [&](std::string_view key) {
    const auto found = std::ranges::find(entries, key, &loader::Value::key);
    return found != entries.end() ? *found : loader::Value{};
  };
  Coordination found = loader::read_coordination(entry("database"), entry("workers_by"));
  throw_if_errors(problems);
  return found;
}

}  // namespace podwave
