#pragma once

#include <set>

#include "adapters/emulator/oddities.hpp"

namespace podwave::emulator {

/// What NVIDIA's sources, documents and users tell of compute trays.
enum class TrayQuirk {
  /// As of December 2024: no StageOnly, and no word of the slots.
  old_bmc,
  /// The background copy is never started, and rests at Pending.
  manual_copy,
  /// The HMC's last background copy has failed, which blocks updates until it restarts.
  failed_copy,
  /// The running image is the lowest security version that is still taken.
  security_floor,
  wrong_sku,
  /// That it holds an image already is noticed only when the image is verified, and ends the task as an error.
  identical_at_verify,
  /// The FPGA's version is shown as the hex of its letters.
  hex_versions,
  /// Accepts every request to change the power, and changes nothing.
  deaf,
  /// From the first AUX cycle on.
  dead_erot,
  never_joins_fabric,
  no_aux_reset,
  dell_bmc,
  lenovo_bmc,
  supermicro_bmc,
  /// The memory test passes with an allocation error among its warnings, or is skipped.
  dcgm_warning,
  dcgm_skips,
  /// On an 8-GPU server, it does not start.
  broken_fabric_manager,

  // These happen once.
  deaf_once,
  hmc_stays_away,
  erot_stays_away,
  /// An AUX cycle leaves the old images running.
  misses_activation,
  /// An update makes no progress, and is cancelled after an hour.
  stalled_update,
  /// Only the last part of a package fails.
  bad_write,
  busy_relay,
};
constexpr auto enum_names(TrayQuirk /*tag*/) {
  return words("nvl-old-bmc", "nvl-manual-copy", "nvl-failed-copy", "nvl-security-floor", "nvl-wrong-sku",
               "nvl-identical-at-verify", "nvl-hex-versions", "nvl-deaf", "nvl-dead-erot", "nvl-never-joins-fabric",
               "nvl-no-aux-reset", "nvl-dell-bmc", "nvl-lenovo-bmc", "nvl-supermicro-bmc", "dcgm-warning", "dcgm-skips",
               "broken-fabric-manager", "nvl-deaf-once", "nvl-hmc-stays-away", "nvl-erot-stays-away",
               "nvl-misses-activation", "nvl-stalled-update", "nvl-bad-write", "nvl-busy-relay");
}

enum class NvosQuirk {
  /// Its part in the cluster was applied and never saved.
  unsaved_settings,
  /// After a restart, the fabric controller never configures the domain.
  stuck_controller,
  failed_start,
  /// Its BMC turns logins down until well after NVOS is back.
  slow_bmc,
  /// Its BMC accepts the first power cycle, and does nothing.
  deaf_bmc_once,
};
constexpr auto enum_names(NvosQuirk /*tag*/) {
  return words("nvos-unsaved-settings", "nvos-stuck-controller", "nvos-failed-start", "nvos-slow-bmc",
               "nvos-deaf-bmc-once");
}

/// The quirks that have had their one turn.
template <class Quirk>
class Once {
 public:
  bool strikes(const Oddities& oddities, Quirk quirk) { return oddities.has(quirk) && spent_.insert(quirk).second; }

 private:
  std::set<Quirk> spent_;
};

}  // namespace podwave::emulator
