#include "db/sightings.hpp"

namespace podwave::db {

void Sightings::record(std::string_view device, const Observation& seen, Instant at) {
  if (seen.state != Observation::State::read) return;
  Transaction transaction{connection_, Transaction::Mode::write};
  const std::int64_t inventory = inventories_.id_of(seen);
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
  std::int64_t inventory = 0;
  std::string serial;
  std::string domain;
  auto rows = connection_.query(
      "SELECT inventory, serial, iif(is_domain_doubted, '', domain) FROM sightings "
      "WHERE device = ? ORDER BY id DESC LIMIT 1",
      device);
  if (!rows.next(inventory, serial, domain)) return std::nullopt;
  Observation seen = inventories_.read(inventory);
  seen.serial = std::move(serial);
  seen.domain = std::move(domain);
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
