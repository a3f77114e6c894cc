#pragma once

#include "adapters/emulator/blueprint.hpp"

// Helios's switch trays, and the Pensando cards of AMD's servers.
namespace podwave::emulator {

/// What can go wrong with a SONiC switch tray, once it is given an image that it did not start with.
enum class SonicQuirk {
  /// Something fills the disk during the first install, which reports nothing.
  disk_fills,
  /// The first install ends with errors and status 0.
  migration_errors,
  /// Every migration of packages fails, after the image has become the default.
  migration_fails,
  /// Someone restarts it during the first install, after the image has become the default.
  restarts_in_install,
  other_platform,
  /// `reboot` fails its own checks.
  never_restarts,
  loses_configuration,
  loses_port,
  fabric_manager_fails,
  /// No watchdog ends it.
  hangs,
  /// These two on any image.
  dead_port,
  fabric_manager_stopped,
};
constexpr auto enum_names(SonicQuirk /*tag*/) {
  return words("sonic-disk-fills", "sonic-migration-errors", "sonic-migration-fails", "sonic-restarts-in-install",
               "sonic-other-platform", "sonic-never-restarts", "sonic-loses-configuration", "sonic-loses-port",
               "sonic-fabric-manager-fails", "sonic-hangs", "sonic-dead-port", "sonic-fabric-manager-stopped");
}

enum class PensandoQuirk {
  /// The first write to its last NIC prints an error and exits with 0.
  error_with_success,
  /// The same write does nothing and prints nothing amiss.
  silent_failure,
  /// A card that is reset is gone until the host's next boot.
  no_hot_plug,
  dotted_versions,
  /// The first NIC's port is down: on new firmware, or until then.
  loses_port,
  mends_port,
  /// Nothing on the host sets QoS again after a power cycle.
  loses_qos,
  dpu_needs_reset,
  no_cards,
  no_tools,
};
constexpr auto enum_names(PensandoQuirk /*tag*/) {
  return words("nicctl-error-with-success", "nicctl-silent-failure", "nicctl-no-hot-plug", "nicctl-dotted-versions",
               "nicctl-loses-port", "nicctl-mends-port", "nicctl-loses-qos", "nicctl-dpu-needs-reset",
               "nicctl-no-cards", "nicctl-no-tools");
}

std::unique_ptr<Device> make_sonic_switch(Pod& pod, const DeviceSpec& spec);
Fitting sonic_image();

/// Six for each GPU.
constexpr int switch_ports_per_tray = 24;
/// The switch's end of one of its links to a compute tray, whatever the other end does.
bool is_switch_port_up(const Device& switch_tray, std::size_t tray_position, int port);

/// Twelve NICs and a DPU; eight NICs. Each comes after the fitting of the host's package manager.
Fitting vulcano_cards();
Fitting pollara_cards();

}  // namespace podwave::emulator
