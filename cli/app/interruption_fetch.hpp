#pragma once

#include "cli/app/site.hpp"
#include "cli/app/world.hpp"
#include "db/interruption_log.hpp"

namespace podwave::cli {

bool has_interruptions_query(const Fleet& fleet);

struct Fetched {
  std::size_t added = 0;
  db::Watch watch;
};

/// Keeps what the fleet file's `interruptions` query has up to now. Throws DeviceTrouble if that cannot be had.
Fetched fetch_interruptions(World& world, const Fleet& fleet, db::Database& database, Instant since);
/// Empty if there has been none.
std::optional<Instant> where_fetch_left_off(Site& site);

}  // namespace podwave::cli
