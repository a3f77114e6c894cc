#pragma once

#include "adapters/emulator/blueprint.hpp"
#include "adapters/emulator/devices/web/web.hpp"
#include "adapters/emulator/shell/machine.hpp"

namespace podwave::emulator {

/// A part of a compute tray that follows the host's power, and has a say in whether the tray is fit to serve.
class TrayPart {
 public:
  virtual ~TrayPart() = default;

  /// The host begins to shut down, or loses its power. Its processes end after this.
  virtual void on_power_off() {}
  /// It begins to boot, from off or in a restart.
  virtual void on_power_on() {}
  /// Its operating system is up.
  virtual void on_boot() {}
  /// Standby power is cut too: an AUX or AC cycle.
  virtual void on_power_cycle() {}

  /// What it is writing that the host's power-off would spoil, as in "during a package install".
  [[nodiscard]] virtual std::optional<std::string> fragile_work() const { return {}; }
  /// Why the tray is not fit to serve, such as `being_written`.
  [[nodiscard]] virtual std::optional<std::string_view> unfinished_work() const { return {}; }
  /// For what it holds beyond the tray's items.
  virtual void add_to(DeviceTruth& /*truth*/) const {}
};

/// What answers at a compute tray's `bmc` address. It is made before the tray's host.
class Bmc : public TrayPart, public WebServer {
 public:
  /// A power-on is accepted and does nothing while this is false.
  [[nodiscard]] virtual bool can_power_host() const { return true; }
};

/// Programs, kernel files and services on a compute tray's host.
class HostSoftware : public TrayPart, public shell::Software {
 public:
  /// Units that `systemctl` knows, without ".service". A boot starts them all.
  [[nodiscard]] virtual std::span<const std::string_view> services() const { return {}; }
  /// False if the GPUs cannot be used until the next boot, or at all.
  [[nodiscard]] virtual bool does_driver_match() const { return true; }
};

using HostProgram = shell::Job (*)(Host&, shell::Call&);
/// Software that has no state of its own.
Fitting programs(std::map<std::string_view, HostProgram> by_name, std::vector<std::string_view> services = {});

}  // namespace podwave::emulator
