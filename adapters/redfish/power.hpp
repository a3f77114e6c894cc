#pragma once

#include <functional>
#include <string>

#include "adapters/access/watch.hpp"
#include "adapters/access/web.hpp"

namespace podwave::adapters::redfish {

/// What a ComputerSystem resource says of its host.
struct PowerState {
  explicit PowerState(const Json& system);

  /// Many BMCs never report more than the end of POST, or nothing at all.
  [[nodiscard]] bool may_run_os() const;

  bool off;
  bool powering_off;
  bool os_running;
  std::string boot_progress;
  std::string last_reset;
  std::string reset_link;
};

/// Switches one host off and on.
class HostPower {
 public:
  /// `reports_os` says that the BMC's boot progress reaches OSRunning whenever an operating system does.
  HostPower(Attempt& attempt, Web& bmc, std::string system_path, bool reports_os);

  io::Task<PowerState> read();
  /// Gracefully if an operating system may run and will stop, else by force. `await_no_flash` is awaited before each
  /// of the two. Returns a note.
  io::Task<std::string> turn_off(const std::function<io::Task<>()>& await_no_flash);

  /// `booted` is as far as the BMC can tell.
  enum class Until { powered, booted };
  io::Task<> turn_on(Watch& watch, Until until);

 private:
  io::Task<PowerState> await_off(Watch watch, Duration allowed);
  io::Task<PowerState> stop_gracefully(PowerState state);
  [[nodiscard]] bool has_booted(const PowerState& state) const;

  Attempt& attempt_;
  Web& bmc_;
  std::string system_path_;
  bool reports_os_;
};

/// How long a power state may lag behind its request; NVIDIA's tools repeat at this rate.
constexpr Duration power_lag = std::chrono::minutes{1};

}  // namespace podwave::adapters::redfish
