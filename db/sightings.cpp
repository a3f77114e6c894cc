#include "db/sightings.hpp"

#include "db/encodings.hpp"

namespace podwave::db {

void Sightings::record(std::string_view device, const Observation& seen, Instant at) {
  if (seen.state != Observation::State::read) return;
  Transaction transaction{connection_, Transaction::Mode::write};
  const std::string entries = encode(seen.inventory);
  const std::string traits = encode(seen.traits);
  const std::string obstacles = encode(seen.obstacles);
  std::int64_t inventory = 0;
  if (!connection_
           .query("SELECT id FROM inventories WHERE entries = ? AND traits = ? AND obstacles = ?", entries, traits,
                  obstacles)
           .next(inventory)) {
    connection_.run("INSERT INTO inventories VALUES (NULL, ?, ?, ?)", entries, traits, obstacles);
    inventory = connection_.last_row_id();
  }
  std::int64_t latest = 0;
  bool is_unchanged = false;
  connection_
      .query("SELECT id, serial = ? AND inventory = ? FROM sightings WHERE device = ? ORDER BY id DESC LIMIT 1",
             seen.serial, inventory, device)
      .next(latest, is_unchanged);
  if (is_unchanged) {
    connection_.run("UPDATE sightings SET last_seen_at = ? WHERE id = ?", at, latest);
  } else {
    connection_.run("INSERT INTO sightings VALUES (NULL, ?, ?, ?, ?, ?)", device, seen.serial, inventory, at, at);
  }
  transaction.commit();
}

std::optional<Observation> Sightings::latest(std::string_view device) {
  Observation seen;
  std::string entries;
  std::string traits;
  std::string obstacles;
  auto rows = connection_.query(
      "SELECT serial, entries, traits, obstacles FROM sightings JOIN inventories ON inventories.id = inventory "
      "WHERE device = ? ORDER BY sightings.id DESC LIMIT 1",
      device);
  if (!rows.next(seen.serial, entries, traits, obstacles)) return std::nullopt;
  seen.traits = decode_reading(traits);
  seen.obstacles = decode_reading(obstacles);
  seen.inventory = decode_inventory(entries);
  return seen;
}

}  // namespace podwave::db
