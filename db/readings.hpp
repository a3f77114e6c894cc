#pragma once

#include "db/connection.hpp"
#include "plans/fleet.hpp"

namespace podwave::db {

/// How far a device's stored reading can be trusted.
struct ReadingAge {
  /// When it was last read whole. Empty if it never was.
  std::optional<Instant> read;
  /// podwave has begun to stage or install something on it since.
  bool is_outdated = false;
};

/// By device id.
std::vector<ReadingAge> reading_ages(Connection& connection, const Fleet& fleet);

}  // namespace podwave::db
