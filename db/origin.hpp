#pragma once

#include "db/sqlite.hpp"

namespace podwave::db {

/// How a device came to be as a reading found it.
enum class Origin {
  /// It had never been read.
  found,
  rollout,
  /// podwave took back what it had installed. No reading may have seen that run.
  rollback,
  outside,
  /// It shows another serial.
  swap,
  /// It runs what it ran. Something else has changed, such as what is staged.
  unchanged,
};
constexpr auto enum_names(Origin /*tag*/) {
  return words("found", "rollout", "rollback", "outside", "swap", "unchanged");
}

struct Cause {
  Origin origin{};
  std::optional<RolloutId> rollout;
  /// Until then the device was as it had been.
  std::optional<Instant> after;
};

/// The same, for a device that is the unit that was last read at `last_seen`, by what podwave has done to it since.
Cause find_cause(Connection& connection, std::string_view pod, std::string_view device, Instant last_seen,
                 bool have_versions_changed);

}  // namespace podwave::db
