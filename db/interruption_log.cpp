#include "db/interruption_log.hpp"

namespace podwave::db {

std::size_t log_interruptions(Connection& connection, const Fleet& fleet, std::span<const Interruption> events,
                              const Watch& watch, Instant now) {
  Transaction writing{connection, Transaction::Mode::write};
  std::size_t added = 0;
  for (const Interruption& event : events) {
    const Device& device = fleet[event.device];
    auto row = connection.query("INSERT INTO interruption_log VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1",
                                event.at, device.name, fleet[device.pod].name, event.job);
    if (row.next()) ++added;
  }
  connection.run("INSERT INTO watches VALUES (?, ?, ?, ?)", watch.since, watch.until, now, watch.source);
  writing.commit();
  return added;
}

std::optional<Instant> watched_until(Connection& connection, std::string_view source) {
  std::optional<Instant> until;
  connection.query("SELECT max(until) FROM watches WHERE source = ?", source).next(until);
  return until;
}

}  // namespace podwave::db
