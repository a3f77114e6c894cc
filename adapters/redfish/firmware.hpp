#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "adapters/redfish/collection.hpp"
#include "plans/inventory.hpp"

namespace podwave::adapters::redfish {

/// A BMC's firmware inventory, with the running images told from the spare banks.
struct Firmware {
  Firmware() = default;
  /// With a manager and a system, it also has the entries BMC and BIOS.
  explicit Firmware(Collection listed, const Json& manager = Json(), const Json& system = Json());

  /// By ids that stay the same over an update.
  Inventory running;
  std::map<std::string, Json, std::less<>> running_entries;
  /// The versions of images that have been written, and wait to be run.
  std::vector<std::string> staged;
  /// As the BMC lists them.
  std::vector<Json> entries;
  /// Why some may be missing; empty if none is.
  std::string gap;
};

/// Adds the running versions, their software ids, and the images that the BMC tells to be waiting.
void add_firmware(const Firmware& firmware, Observation& found);

/// What NVIDIA's spare slot of an entry holds, if that is to run later.
struct WaitingSlot {
  std::string version;
  /// It waits for another upload, and not for a power cycle.
  bool is_staged = false;
};
std::optional<WaitingSlot> waiting_slot(const Json& entry);

bool is_being_written(const Json& entry);

/// The link to the part that an entry is for; empty if it names none.
std::string first_related(const Json& entry);

}  // namespace podwave::adapters::redfish
