#pragma once

#include <span>

#include "db/sqlite.hpp"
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
};

/// Empty if there is no roster yet.
std::optional<SiteFacts> read_site_facts(Connection& connection);

/// Writes only if something has changed. `files` are those that the fleet was read from.
void keep_roster(Connection& connection, const Fleet& fleet, const Profiles& profiles,
                 std::span<const std::filesystem::path> files, Instant now);
/// Whether it is a site's own, and its files are as they were.
bool is_roster_current(Connection& connection);

void mark_as_rehearsal(Connection& connection, Instant ended);
void note_scheduled_scan(Connection& connection, Instant began);

}  // namespace podwave::db
