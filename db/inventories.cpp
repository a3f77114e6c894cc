#include "db/inventories.hpp"

#include <utility>

#include "db/encodings.hpp"

namespace podwave::db {
namespace {

/// They are searched one by one.
constexpr std::size_t most_known = 64;

bool share_row(const Observation& left, const Observation& right) {
  return left.traits == right.traits && left.inventory == right.inventory && left.obstacles == right.obstacles &&
         left.inactive == right.inactive && left.staged == right.staged && left.software_ids == right.software_ids;
}

}  // namespace

std::int64_t Inventories::id_of(const Observation& seen) {
  forget_if_stale();
  for (const auto& [id, known] : known_) {
    if (share_row(known, seen)) return id;
  }
  const std::int64_t id = find_or_add(seen);
  remember(id);
  return id;
}

Observation Inventories::read(std::int64_t id) {
  forget_if_stale();
  const auto found = known_.find(id);
  return found != known_.end() ? found->second : remember(id);
}

/// The id of a row that was rolled back is given out again.
void Inventories::forget_if_stale() {
  if (std::exchange(rollbacks_, connection_.rollbacks()) != connection_.rollbacks()) known_.clear();
}

std::int64_t Inventories::find_or_add(const Observation& seen) {
  const std::string entries = encode(seen.inventory);
  const std::string traits = encode(seen.traits);
  const std::string obstacles = encode(seen.obstacles);
  const std::string inactive = encode(seen.inactive);
  const std::string staged = encode(std::set<std::string>{seen.staged.begin(), seen.staged.end()});
  const std::string software_ids = encode(seen.software_ids);
  std::int64_t id = 0;
  if (connection_
          .query("SELECT id FROM inventories WHERE entries = ? AND traits = ? AND obstacles = ? AND inactive = ? "
                 "AND staged = ? AND software_ids = ?",
                 entries, traits, obstacles, inactive, staged, software_ids)
          .next(id)) {
    return id;
  }
  connection_
      .query("INSERT INTO inventories VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id", entries, traits, obstacles,
             inactive, staged, software_ids)
      .next(id);
  return id;
}

const Observation& Inventories::remember(std::int64_t id) {
  std::string entries;
  std::string traits;
  std::string obstacles;
  std::string inactive;
  std::string staged;
  std::string software_ids;
  auto rows = connection_.query(
      "SELECT entries, traits, obstacles, inactive, staged, software_ids FROM inventories WHERE id = ?", id);
  if (!rows.next(entries, traits, obstacles, inactive, staged, software_ids))
    throw connection_.damage("a sighting's inventory is missing");
  Observation seen{.inventory = decode_inventory(entries),
                   .traits = decode_reading(traits),
                   .obstacles = decode_reading(obstacles),
                   .inactive = decode_reading(inactive),
                   .software_ids = decode_reading(software_ids)};
  seen.staged.merge(decode_names(staged));
  if (known_.size() >= most_known) known_.clear();
  return known_[id] = std::move(seen);
}

}  // namespace podwave::db
