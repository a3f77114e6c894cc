#include "db/sightings_by_scan.hpp"

namespace podwave::db {

void record_scan(Database& database, std::string_view device, const Observation& seen, Instant at) {
  database.sightings().record(device, seen, at);
  database.connection().run(
      "UPDATE sightings SET is_domain_doubted = 1 "
      "WHERE id = (SELECT max(id) FROM sightings WHERE device = ?) AND domain NOT IN ('', ?)",
      device, seen.domain);
}

bool was_read_between(Database& database, std::string_view device, Instant after, Instant until) {
  return database.connection()
      .query("SELECT 1 FROM sightings WHERE device = ? AND last_seen_at > ? AND last_seen_at <= ?", device, after,
             until)
      .next();
}

}  // namespace podwave::db
