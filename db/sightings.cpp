#include "db/sightings.hpp"

#include "db/encodings.hpp"

namespace podwave::db {
namespace {

/// The row that like devices share, made if there is none.
std::int64_t inventory_of(Connection& connection, const Observation& seen) {
  const std::string entries = encode(seen.inventory);
  const std::string traits = encode(seen.traits);
  const std::string obstacles = encode(seen.obstacles);
  const std::string inactive = encode(seen.inactive);
  const std::string staged = encode(std::set<std::string>{seen.staged.begin(), seen.staged.end()});
  const std::string software_ids = encode(seen.software_ids);
  std::int64_t id = 0;
  if (connection
          .query("SELECT id FROM inventories WHERE entries = ? AND traits = ? AND obstacles = ? AND inactive = ? "
                 "AND staged = ? AND software_ids = ?",
                 entries, traits, obstacles, inactive, staged, software_ids)
          .next(id)) {
    return id;
  }
  connection.run("INSERT INTO inventories VALUES (NULL, ?, ?, ?, ?, ?, ?)", entries, traits, obstacles, inactive,
                 staged, software_ids);
  return connection.last_row_id();
}

}  // namespace

void Sightings::record(std::string_view device, const Observation& seen, Instant at) {
  if (seen.state != Observation::State::read) return;
  Transaction transaction{connection_, Transaction::Mode::write};
  const std::int64_t inventory = inventory_of(connection_, seen);
  std::int64_t latest = 0;
  bool is_same_unit = false;
  bool runs_the_same = false;
  std::string domain;
  bool is_doubted = false;
  connection_
      .query(
          "SELECT id, serial = ?, inventory = ?, domain, is_domain_doubted FROM sightings "
          "WHERE device = ? ORDER BY id DESC LIMIT 1",
          seen.serial, inventory, device)
      .next(latest, is_same_unit, runs_the_same, domain, is_doubted);
  if (!seen.domain.empty() || !is_same_unit) {
    domain = seen.domain;
    is_doubted = false;
  }
  if (is_same_unit && runs_the_same) {
    connection_.run("UPDATE sightings SET last_seen_at = ?, domain = ?, is_domain_doubted = ? WHERE id = ?", at, domain,
                    is_doubted, latest);
  } else {
    connection_.run("INSERT INTO sightings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", device, seen.serial, inventory, at, at,
                    domain, is_doubted);
  }
  transaction.commit();
}

std::optional<Observation> Sightings::latest(std::string_view device) {
  Observation seen;
  std::string entries;
  std::string traits;
  std::string obstacles;
  std::string inactive;
  std::string staged;
  std::string software_ids;
  auto rows = connection_.query(
      "SELECT serial, iif(is_domain_doubted, '', domain), entries, traits, obstacles, inactive, staged, software_ids "
      "FROM sightings JOIN inventories ON inventories.id = inventory WHERE device = ? ORDER BY sightings.id DESC LIMIT "
      "1",
      device);
  if (!rows.next(seen.serial, seen.domain, entries, traits, obstacles, inactive, staged, software_ids))
    return std::nullopt;
  seen.inventory = decode_inventory(entries);
  seen.traits = decode_reading(traits);
  seen.obstacles = decode_reading(obstacles);
  seen.inactive = decode_reading(inactive);
  seen.staged.merge(decode_names(staged));
  seen.software_ids = decode_reading(software_ids);
  return seen;
}

std::vector<std::pair<std::string, std::string>> Sightings::latest_domains() {
  auto rows = connection_.query(
      "SELECT device, domain FROM sightings WHERE id IN (SELECT max(id) FROM sightings GROUP BY device) "
      "AND domain != ''");
  std::vector<std::pair<std::string, std::string>> found;
  for (std::string device, domain; rows.next(device, domain);) found.emplace_back(device, domain);
  return found;
}

}  // namespace podwave::db
