#pragma once

#include <span>

#include "db/connection.hpp"
#include "plans/fleet.hpp"
#include "plans/profile.hpp"

// The database's own copy of what the fleet file says, so that the history is read without that file. Hardware that
// leaves the fleet stays in it.
namespace podwave::db {

struct SiteFacts {
  std::string name;
  ClockRate clock;
  bool is_rehearsal = false;
  /// When a copy was taken, or a rehearsal ended. Empty in a site's own database.
  std::optional<Instant> as_of;
  /// When `serve` last began a scan.
  std::optional<Instant> scheduled_scan;
  /// Empty unless the history goes on in another database.
  std::string moved_to;
};

/// Empty if there is no roster yet.
std::optional<SiteFacts> read_site_facts(Connection& connection);

/// Writes only if something has changed. `files` are those that the fleet was read from.
void keep_roster(Connection& connection, const Fleet& fleet, const Profiles& profiles,
                 std::span<const std::filesystem::path> files, Instant now);
/// Whether it is a site's own, and its files are as they were.
bool is_roster_current(Connection& connection);

void mark_as_rehearsal(Connection& connection, Instant ended);
void mark_as_moved(Connection& connection, const Location& destination, Instant now);
/// Not every login may.
bool may_keep_roster(Connection& connection);
void note_scheduled_scan(Connection& connection, Instant began);

}  // namespace podwave::db
