#include "db/readings.hpp"

namespace podwave::db {

std::vector<ReadingAge> reading_ages(Connection& connection, const Fleet& fleet) {
  std::vector<ReadingAge> ages(fleet.devices().size());
  std::string name;
  Instant at;
  // In the tables' order: grouping by device would sort millions of rows.
  auto readings = connection.query("SELECT device, last_seen_at FROM sightings");
  while (readings.next(name, at)) {
    const auto device = fleet.find_device(name);
    if (device && ages[device->index()].read < at) ages[device->index()].read = at;
  }
  auto writes = connection.query(
      "SELECT device, coalesce(ended_at, started_at) FROM steps WHERE had_effect = 1 AND "
      "change IS NOT NULL AND device IS NOT NULL AND started_at IS NOT NULL");
  while (writes.next(name, at)) {
    const auto device = fleet.find_device(name);
    if (device && ages[device->index()].read < at) ages[device->index()].is_outdated = true;
  }
  return ages;
}

}  // namespace podwave::db
