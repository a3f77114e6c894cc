#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/access/web.hpp"
#include "adapters/host/shell.hpp"
#include "adapters/operations.hpp"

// What the operations on an NVLink switch tray share.
namespace podwave::adapters::nvidia {

/// An action that NVUE runs in the background. Jobs are numbered from the switch's start, and lost with it.
struct SwitchJob {
  enum class State { running, succeeded, failed };

  long number = 0;
  State state{};
  /// All that it says. Only `state` tells the outcome.
  std::string text;
};

SwitchJob parse_switch_job(long number, const Json& job);

/// The NVOS version that `current` or `next` of /system/image selects, without its `nvos-`.
std::optional<std::string> nvos_version(const Json& images, std::string_view selector);

/// A switch tray's operating system: NVUE over HTTPS, and SSH.
struct SwitchTray {
  SwitchTray(Errand& errand, const Device& device) : web(errand, os_of(device)), shell(errand, os_of(device)) {}

  io::Task<std::string> boot_id();
  /// Returns the jobs, oldest first, once none is running.
  io::Task<std::vector<SwitchJob>> await_rest(Attempt& attempt);
  /// Returns the job once it has ended, or nothing if it is gone.
  io::Task<std::optional<SwitchJob>> follow(Attempt& attempt, long number, Duration takes);
  /// Settings that are applied but not saved are lost at a restart.
  io::Task<> save_configuration();

  Web web;
  host::Shell shell;
};

/// Running versions only, and without NVOS.
io::Task<Inventory> read_switch_firmware(Web& web);
io::Task<Json> read_switch_images(Web& web);

/// The probe `nvue.inventory`.
io::Task<> probe_switch(Probing probing);
/// The probe `nvue.os_version`, for a tray whose firmware is read from its BMC.
io::Task<> probe_switch_os(Probing probing);

}  // namespace podwave::adapters::nvidia
