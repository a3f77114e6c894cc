#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "adapters/emulator/site.hpp"

// The fixed model of the hardware. docs/emulator.md gives each figure's evidence; none is tuned to improve a result.
namespace podwave::emulator::benchmark {

using namespace std::chrono_literals;

constexpr Duration web_request = 300ms;
constexpr std::size_t web_requests_at_once = 4;
constexpr Duration polling_floor = 2s;

constexpr std::uint64_t tray_package_bytes = 117'000'000;
constexpr std::uint64_t switch_package_bytes = 30'000'000;
constexpr std::uint64_t switch_os_bytes = 1'500'000'000;
constexpr double bmc_bytes_per_second = tray_package_bytes / 60.0;
constexpr double switch_bytes_per_second = switch_os_bytes / 30.0;
constexpr Duration upload_spacing = 30s;

constexpr Duration stage = 11min + 35s;
constexpr Duration install_staged = 1min + 15s;
constexpr Duration install_unstaged = 10min + 40s;
constexpr Duration background_copy = 7min + 30s;
constexpr Duration driver_install = 5min;
constexpr Duration host_shutdown = 1min;
constexpr Duration aux_until_bmc = 4min;
constexpr Duration aux_until_hmc = 5min;
constexpr Duration host_boot = 7min;
constexpr Duration fabric_join = 1min;

constexpr Duration switch_bmc_install = 8min;
constexpr Duration switch_bios_install = 4min;
constexpr Duration switch_cpld_install = 3min;
constexpr Duration switch_os_install = 5min;
constexpr Duration switch_restart = 11min;
constexpr Duration fabric_configuration = 2min;

constexpr Duration health_check = 2min;
constexpr Duration link_test = 3min;

// Steps that a well-run update does not wait for.
constexpr Duration bmc_restart = 3min;
constexpr Duration hmc_restart = 1min;
constexpr Duration package_inspection = 5s;
constexpr Duration node_registration = 1s;

struct FaultRates {
  double duration_spread = 0;
  double install_fails = 0;
  double boot_hangs = 0;
  double gpu_dies = 0;
  double reply_lost = 0;
  /// Of a compute BMC's requests.
  double bmc_restarts = 0;
  double task_vanishes = 0;
  /// One standard deviation, as a share.
  double performance_spread = 0;
  double interruptions_per_gpu_hour = 0;
};

constexpr FaultRates rates_of(Faults faults) {
  if (faults == Faults::none) return {};
  const bool storm = faults == Faults::storm;
  const double times = storm ? 10 : 1;
  return {.duration_spread = 0.1,
          .install_fails = 0.01 * times,
          .boot_hangs = 0.005 * times,
          .gpu_dies = 0.001 * times,
          .reply_lost = 0.002 * times,
          .bmc_restarts = storm ? 0.0005 : 0,
          .task_vanishes = storm ? 0.02 : 0,
          .performance_spread = 0.01,
          .interruptions_per_gpu_hour = times / 50'000};
}

}  // namespace podwave::emulator::benchmark
