#pragma once

#include "adapters/emulator/blueprint.hpp"

// What an AMD Instinct server has in band, and its GPU bundle.
namespace podwave::emulator {

enum class InstinctQuirk {
  /// From the next boot on, something must run `modprobe amdgpu`.
  blacklisted,
  /// No GPU starts if amdgpu is loaded during the boot.
  early_load_fails,
  /// No GPU starts at the next boot, and all do at the one after.
  discovery_fails_once,
  /// These two with a driver other than the one that it started with. The second only on the bundle that it started
  /// with: power can then be neither read nor capped.
  microcode_missing,
  old_power_firmware,
  /// From the next boot on, the kernel's own amdgpu is loaded instead.
  in_box_driver,
  /// The last GPU keeps its old bundle, whatever the BMC says.
  stale_gpu_firmware,

  smi_hangs,
  smi_cuts_json,
  /// It cannot start its library, and says so with status 0.
  smi_errs,
  smi_warns,
  /// ROCm 6 and ROCm 10, instead of 7.2.
  smi_of_2024,
  smi_of_2026,
  no_agfhc,
  agent_stopped,

  /// Under load GPU 1 reaches its power for a moment, or never, and then holds 60%.
  power_sags,
  power_stays_low,
  /// On GPU 1: one station half on, or one deliberately off.
  half_station,
  station_off,
  /// These three from the next boot on.
  station_goes_off,
  vpod_moves,
  fabric_stalls,
};
constexpr auto enum_names(InstinctQuirk /*tag*/) {
  return words("amdgpu-blacklisted", "amdgpu-early-load-fails", "amdgpu-discovery-fails-once",
               "amdgpu-microcode-missing", "amdgpu-old-power-firmware", "amdgpu-in-box", "amdgpu-stale-firmware",
               "amd-smi-hangs", "amd-smi-cuts-json", "amd-smi-errs", "amd-smi-warns", "amd-smi-of-2024",
               "amd-smi-of-2026", "no-agfhc", "ifoe-agent-stopped", "amdgpu-power-sags", "amdgpu-power-stays-low",
               "ifoe-half-station", "ifoe-station-off", "ifoe-station-goes-off", "ifoe-vpod-moves",
               "ifoe-fabric-stalls");
}

/// The entry "bundle_active". `family` names its images.
Fitting instinct_bundle(std::string_view family, const Releases& versions);
/// amdgpu at work, and AMD's tools. It comes before the host's packages and kernel, whose files it overrides.
Fitting instinct_tools();

/// A tray joins some minutes after its boot, if every switch tray was up when it was switched on. It then stays while
/// any is up.
std::unique_ptr<Fabric> make_ifoe_fabric(Pod& pod);

}  // namespace podwave::emulator
