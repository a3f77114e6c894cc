#include "db/installs.hpp"

#include <algorithm>

#include "plans/base/text.hpp"

namespace podwave::db {
namespace {

/// A word is " ROLLOUT:CHANGE:IS_ROLLBACK".
Install read_install(Connection& connection, std::string_view word) {
  const auto parts = split(word, ':');
  Install install{.word = " " + std::string{word}};
  auto rows = connection.query(
      "SELECT rollout, is_way_back, component, pattern, version FROM planned_versions JOIN planned_changes USING "
      "(rollout, change) "
      "WHERE rollout = ? AND change = ? AND is_way_back = ? ORDER BY planned_versions.rowid",
      parts.at(0), parts.at(1), parts.at(2));
  auto& expected = install.target.expect;
  for (std::string pattern, version;
       rows.next(install.rollout, install.is_rollback, install.target.component, pattern, version);) {
    if (expected.empty() || expected.back().pattern != pattern) expected.push_back({pattern});
    expected.back().versions.push_back(version);
  }
  return install;
}

}  // namespace

void note_effect(Connection& connection, VisitId visit, StepId step, Instant at) {
  // One statement, so that a commit does not wait for a server's answer.
  connection.run(
      "UPDATE sightings SET installing = installing || word, installing_since = coalesce(installing_since, ?3) FROM ("
      "SELECT (SELECT max(id) FROM sightings WHERE device = steps.device) AS latest, "
      "' ' || rollout || ':' || change || ':' || CAST(visits.kind != 'update' AS INTEGER) AS word FROM steps, visits "
      "WHERE steps.id = ?1 << 24 | ?2 AND steps.kind = 'install' AND visits.id = ?1) AS install "
      "WHERE id = latest AND instr(installing, word) = 0",
      visit, step, at);
}

const std::vector<Install>& Installs::in(const std::string& list) {
  if (const auto found = known_.find(list); found != known_.end()) return found->second;
  std::vector<Install> installs;
  for (const std::string_view word : split(list, ' ')) {
    if (!word.empty()) installs.push_back(read_install(connection_, word));
  }
  return known_[list] = std::move(installs);
}

std::string Installs::still_unseen(const std::string& list, const Inventory& inventory) {
  const auto& installs = in(list);
  std::string unseen;
  for (auto install = installs.begin(); install != installs.end(); ++install) {
    const auto settles_it = [&](const Install& later) {
      return later.target.component == install->target.component && later.target.is_met_by(inventory);
    };
    if (std::none_of(install, installs.end(), settles_it)) unseen += install->word;
  }
  return unseen;
}

}  // namespace podwave::db
