#pragma once

#include <optional>
#include <string>
#include <vector>

#include "adapters/access/web.hpp"

// Where a BMC keeps what tells of hazards, as found by following its links.
namespace podwave::adapters::redfish {

/// A resource that lists parts of one kind.
struct SensorSource {
  enum class Kind { leak_detectors, supplies, sensors };

  Kind kind{};
  std::string path;
  /// The older Power and Thermal resources hold their parts in arrays, and are no collections.
  bool is_collection = true;
  bool has_had_parts = false;
  bool gives_readings = false;
  /// When it last listed nothing of concern, as most of a tray's many chassis do.
  std::optional<Instant> found_empty;

  struct Part {
    std::string path;
    bool is_alarmed = false;
  };
  /// Known only where each costs a request of its own, so that a watch can read them in turns.
  std::vector<Part> parts;
  std::size_t turn = 0;
};
constexpr auto enum_names(SensorSource::Kind /*tag*/) {
  return words("leak detectors", "power supplies", "sensors");
}

struct SensorMap {
  /// The links of all chassis, and of those that say whether they are write-protected.
  std::vector<std::string> chassis;
  std::vector<std::string> guarded_chassis;
  /// Until its inventory has been seen to say nothing of that.
  bool has_guarded_firmware = true;
  std::vector<SensorSource> sources;
};

/// Gives up unless every chassis could be read.
io::Task<SensorMap> discover_sensors(Web& bmc);
/// Whether the BMC still lists the same chassis. Those behind a second controller come and go with it.
io::Task<bool> is_current(Web& bmc, const SensorMap& map);

/// The log services of the members of a collection, such as the systems, that have one of these ids.
io::Task<std::vector<Json>> find_logs(Web& bmc, std::string owners_path, std::vector<std::string> ids);

}  // namespace podwave::adapters::redfish
