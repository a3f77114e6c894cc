#include "db/readings.hpp"

namespace podwave::db {

std::vector<ReadingAge> reading_ages(Connection& connection, const Fleet& fleet) {
  std::vector<ReadingAge> ages(fleet.devices().size());
  std::string name;
  Instant at;
  auto readings = connection.query("SELECT device, max(last_seen_at) FROM sightings GROUP BY device");
  while (readings.next(name, at)) {
    if (const auto device = fleet.find_device(name)) ages[device->index()].read = at;
  }
  auto writes = connection.query(
      "SELECT device, max(coalesce(ended_at, started_at)) FROM steps WHERE had_effect AND "
      "change IS NOT NULL AND device IS NOT NULL AND started_at IS NOT NULL GROUP BY device");
  while (writes.next(name, at)) {
    const auto device = fleet.find_device(name);
    if (device) ages[device->index()].is_outdated = ages[device->index()].read < at;
  }
  return ages;
}

}  // namespace podwave::db
