#include "db/sightings_by_scan.hpp"

namespace podwave::db {

void record_scan(Database& database, std::string_view device, const Observation& seen, Instant at) {
  database.sightings().record(device, seen, at);
  database.connection().run(
      "UPDATE sightings SET is_domain_doubted = 1 "
      "WHERE id = (SELECT max(id) FROM sightings WHERE device = ?) AND domain NOT IN ('', ?)",
      device, seen.domain);
}

}  // namespace podwave::db
