#pragma once

#include <span>

#include "db/journal.hpp"
#include "plans/fleet.hpp"
#include "plans/inventory.hpp"

// What the history holds about one piece of hardware. It is known by its serial, or by its device's name if it has
// none.
namespace podwave::db {

/// Empty if the device has never shown one.
std::string latest_serial(Connection& connection, std::string_view device);
std::string serial_at(Connection& connection, std::string_view device, Instant when);

/// A time in which a device had one serial and ran the same versions.
struct Stint {
  std::string device;
  std::string serial;
  Inventory inventory;
  Instant first_seen;
  Instant last_seen;
};

struct PastQuarantine {
  std::string pod;
  /// Both are empty for a whole pod.
  std::string device;
  std::string serial;
  Instant since;
  std::string reason;
  std::optional<Instant> lifted;
  bool was_validated = false;
};

/// Oldest first: those under this name, and those of this serial under any.
std::vector<Stint> stints_of(Connection& connection, std::string_view device, std::string_view serial);
/// Likewise, with those of its whole pod.
std::vector<PastQuarantine> quarantines_of(Connection& connection, std::string_view pod, std::string_view device,
                                           std::string_view serial);
/// The events of the device, and of its pod as a whole.
std::vector<JournalEntry> events_of(Connection& connection, std::string_view pod, std::string_view device);

struct RetirementFlag {
  enum class Kind { repeat_offender, memory_errors };

  Kind kind{};
  std::string serial;
  /// Where it was last seen.
  std::string device;
  /// That device has shown no other serial since.
  bool is_installed = true;
  std::string reason;
};
constexpr auto enum_names(RetirementFlag::Kind /*tag*/) {
  return words("repeat-offender", "memory-errors");
}

/// In the order of their devices' names.
std::vector<RetirementFlag> retirement_flags(Connection& connection, Instant now);
/// A sentence for each flag on the hardware that these devices last held.
std::vector<std::string> retirement_warnings(Connection& connection, const Fleet& fleet,
                                             std::span<const DeviceId> devices, Instant now);

}  // namespace podwave::db
