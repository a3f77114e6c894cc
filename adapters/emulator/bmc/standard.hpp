#pragma once

#include "adapters/emulator/blueprint.hpp"
#include "adapters/emulator/bmc/quirks.hpp"

// A server's BMC that follows DMTF's Redfish, in one of several makers' dialects.
//
// It lists every item of its tray that is not in band, and writes those that an image names. An item of the bundle or
// the HMC, or with an id that begins with "HGX_", is on the GPU baseboard and starts with a power cycle. Of the others,
// one with "BMC" in its id starts with the BMC, and the rest with the host.
namespace podwave::emulator::bmc {

struct Design {
  enum class Baseboard {
    none,
    /// Its main item is "bundle_active". Supermicro starts it by a DC cycle, Dell by its extended reset, and the
    /// others by FullPowerCycle.
    amd,
    /// It is the target "HGX_0", and starts when the host is turned off and on.
    hgx,
  };

  /// Unless the device has one among its oddities, or is the twin of a device that has another.
  Dialect dialect = Dialect::dmtf;
  /// If not the dialect's.
  std::string_view model;
  bool is_liquid_cooled = false;

  Baseboard baseboard = Baseboard::none;
  std::string_view baseboard_system = "UBB";
  std::string_view baseboard_manager = "AMC";
  /// From the power cycle until it answers.
  Duration baseboard_start = std::chrono::minutes{12};
};

/// For `Blueprint::make_bmc`.
std::function<std::unique_ptr<Bmc>(ComputeTray&)> standard_bmc(const Design& design);

/// The items "BMC" and "BIOS" in the spelling of the device's dialect, and their images as variants by manufacturer.
Fitting server_firmware(const Design& design);

}  // namespace podwave::emulator::bmc
