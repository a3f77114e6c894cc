#include "db/audit/catalogue.hpp"

#include <algorithm>

#include "db/encodings.hpp"
#include "plans/base/text.hpp"

namespace podwave::db {

Catalogue::Catalogue(History& history, const Filter& filter) : history_(history), filter_(filter) {
  // The most exact pattern decides.
  auto rows = history.connection().query(
      "SELECT * FROM component_entries ORDER BY instr(pattern, '*') > 0, length(pattern) DESC, 1, 2, 3");
  for (Pattern row; rows.next(row.platform, row.component, row.entries);) patterns_.push_back(row);
}

const Inventory& Catalogue::inventory(InventoryId id) {
  if (const auto known = inventories_.find(id); known != inventories_.end()) return known->second;
  std::string entries;
  if (!history_.connection().query("SELECT entries FROM inventories WHERE id = ?", id).next(entries))
    throw history_.connection().damage("a sighting's inventory is missing");
  return inventories_[id] = decode_inventory(entries);
}

std::string_view Catalogue::platform_of(const Sighting& sighting) {
  const auto pod = history_.pods().find(sighting.pod);
  return pod == history_.pods().end() ? std::string_view{} : pod->second.platform;
}

std::string Catalogue::component_of(const Sighting& sighting, const std::string& entry) {
  std::string role;
  history_.connection().query("SELECT role FROM devices WHERE name = ?", sighting.device).next(role);
  const std::string_view id = std::string_view{entry}.substr(0, entry.find(spelling_mark));
  const auto found = std::ranges::find_if(patterns_, [&](const Pattern& pattern) {
    return pattern.platform == platform_of(sighting) && pattern.component.starts_with(role) &&
           matches_pattern(pattern.entries, id);
  });
  return found == patterns_.end() ? "" : found->component;
}

bool Catalogue::wants(const std::string& component, const std::string& entry) const {
  return matches_any(filter_.components, component) || matches_any(filter_.components, entry);
}

bool Catalogue::wants_version(const std::string& version) const {
  return filter_.versions.empty() || podwave::is_among(version, filter_.versions);
}

const std::vector<Catalogue::Entry>& Catalogue::entries_of(const Sighting& sighting) {
  const auto [known, is_new] = entries_.try_emplace({sighting.inventory, platform_of(sighting)});
  if (!is_new) return known->second;
  for (const auto& [id, version] : inventory(sighting.inventory)) {
    Entry entry{id, component_of(sighting, id), version.value_or("unknown")};
    if (wants(entry.component, id) && wants_version(entry.version)) known->second.push_back(std::move(entry));
  }
  return known->second;
}

const std::vector<Catalogue::Move>& Catalogue::moves_between(const Sighting& before, const Sighting& after) {
  const auto [known, is_new] = moves_.try_emplace({before.inventory, after.inventory, platform_of(after)});
  if (!is_new) return known->second;
  for (const VersionChange& change : changes_between(inventory(before.inventory), inventory(after.inventory))) {
    Move move{component_of(after, change.entry), change};
    if (wants(move.component, change.entry) && (wants_version(change.from) || wants_version(change.to)))
      known->second.push_back(std::move(move));
  }
  return known->second;
}

bool Catalogue::is_among(const std::string& component, const std::string& list, bool only_rollbacks) {
  return !list.empty() && std::ranges::any_of(installs(list), [&](const Install& install) {
    return install.target.component == component && (install.is_rollback || !only_rollbacks);
  });
}

Cause Catalogue::cause_of(const std::string& component, const Sighting& sighting) {
  if (!sighting.cause.rollout || is_among(component, sighting.installed)) return sighting.cause;
  return {Origin::alongside, sighting.cause.rollout, sighting.previously_seen};
}

std::vector<std::pair<const Install*, Catalogue::Entry>> Catalogue::unseen_of(const std::string& list,
                                                                              const Sighting& sighting) {
  std::vector<std::pair<const Install*, Entry>> unseen;
  if (list.empty()) return unseen;
  for (const Install& install : installs(list)) {
    for (const Expectation& expected : install.target.expect) {
      Entry entry{expected.pattern, install.target.component, expected.versions.front()};
      if (wants(entry.component, entry.id) && wants_version(entry.version) &&
          !Target{.expect = {expected}}.is_met_by(inventory(sighting.inventory)))
        unseen.emplace_back(&install, std::move(entry));
    }
  }
  return unseen;
}

std::string_view Catalogue::person_behind(const Cause& cause, const Sighting& sighting) {
  const RolloutEntry* rollout = history_.find(cause.rollout);
  if (rollout == nullptr || cause.origin == Origin::alongside) return {};
  if (cause.origin != Origin::rollback) return rollout->applied_by;
  if (!recalls_) {
    auto rows = history_.connection().query(
        "SELECT rollout, at, person, named_pods FROM events WHERE pod = '' AND kind = 'request' AND step = 'rollback' "
        "AND outcome = 'granted' ORDER BY id DESC");
    recalls_.emplace();
    for (Recall row; rows.next(row.rollout, row.at, row.person, row.named_pods);) recalls_->push_back(row);
  }
  const auto recall = std::ranges::find_if(*recalls_, [&](const Recall& one) {
    return one.rollout == rollout->id && one.at <= sighting.first_seen &&
           (one.named_pods.empty() || std::ranges::count(split(one.named_pods, ','), sighting.pod) > 0);
  });
  return recall == recalls_->end() ? std::string_view{} : recall->person;
}

std::set<std::string> known_components(History& history) {
  auto rows = history.connection().query(
      "SELECT component FROM component_entries UNION SELECT entry.key FROM inventories, json_each(entries) AS entry");
  std::set<std::string> names;
  for (std::string name; rows.next(name);) names.insert(name);
  return names;
}

}  // namespace podwave::db
