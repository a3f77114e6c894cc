#include "db/version_changes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/ranges.hpp"

namespace podwave::db {

std::vector<VersionChange> changes_between(const Inventory& before, const Inventory& after) {
  const auto version_in = [](const Inventory& inventory, const std::string& entry) -> std::string {
    const auto found = inventory.find(entry);
    return found == inventory.end() ? "none" : found->second.value_or("unknown");
  };
  Inventory either = before;
  either.insert(after.begin(), after.end());
  std::vector<VersionChange> changes;
  for (const auto& entry : either) {
    VersionChange change{entry.first, version_in(before, entry.first), version_in(after, entry.first)};
    if (change.from != change.to) changes.push_back(std::move(change));
  }
  return changes;
}

std::string brief_entries(const std::vector<std::string>& entries) {
  constexpr std::size_t longest = 32;
  std::string folded = fold_ranges(entries);
  if (entries.size() < 2 || folded.size() <= longest) return folded;
  const std::string shared{entries.front().begin(), std::ranges::mismatch(entries.front(), entries.back()).in1};
  const std::size_t slash = shared.find('/');
  if (shared.empty()) return folded;
  return fmt::format("{}* ({})", slash == std::string::npos ? shared : shared.substr(0, slash + 1), entries.size());
}

std::string describe(const std::vector<VersionChange>& changes) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> entries_by_move;
  for (const VersionChange& change : changes) entries_by_move[{change.from, change.to}].push_back(change.entry);
  std::set<std::string> moves;
  for (const auto& [move, entries] : entries_by_move)
    moves.insert(
        fmt::format("{} {}{}-> {}", brief_entries(entries), move.first, move.first.empty() ? "" : " ", move.second));
  return join(std::vector(moves.begin(), moves.end()), "; ");
}

}  // namespace podwave::db
