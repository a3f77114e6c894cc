#include "adapters/nvidia/tray_power.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/host/arrival.hpp"
#include "adapters/host/shell.hpp"
#include "adapters/nvidia/smi.hpp"
#include "adapters/nvidia/tray.hpp"
#include "adapters/redfish/connect.hpp"
#include "adapters/redfish/power.hpp"

namespace podwave::adapters::nvidia {
namespace {

using namespace std::chrono_literals;

/// Empty once every GPU that answers has joined.
std::string fabric_shortfall(const io::CommandOutput& output) {
  const auto health = parse_gpu_state(output);
  if (!health || health->gpus.empty()) return fmt::format("nvidia-smi lists no GPU ({})", host::describe(output));
  const auto waiting =
      std::ranges::count_if(health->gpus, [](const GpuState& gpu) { return gpu.fabric_joined != true; });
  return waiting == 0 ? "" : fmt::format("{} of its GPUs did not join the fabric", waiting);
}

io::Task<Success> await_fabric_join(Attempt& attempt, Watch watch) {
  host::Shell shell{attempt, os_of(attempt.device())};
  const Duration fabric_wait = attempt.duration_setting("fabric_wait", 3min);
  // sshd turns users away until the boot is complete.
  attempt.expect_restart(redfish::power_lag);
  bool answered = false;
  std::string shortfall;
  while (co_await watch.next()) {
    const host::Output output = co_await shell.try_run(query_command(essential_fields));
    shortfall = output ? fabric_shortfall(*output) : output.error().message;
    if (shortfall.empty()) co_return Success();
    if (output && !answered) {
      co_await host::await_late_driver(attempt);
      watch.allow(fabric_wait);
    }
    if (output) answered = true;
  }
  if (!answered) fail(fmt::format("the host booted, and SSH does not answer: {}", shortfall));
  co_return noted(shortfall);
}

}  // namespace

io::Task<std::string> power_off(Attempt& attempt, Web& bmc) {
  redfish::HostPower power{attempt, bmc, system_path, true};
  const std::function<io::Task<>()> at_rest = [&] { return await_no_flash(attempt, bmc); };
  co_return co_await power.turn_off(at_rest);
}

io::Task<Success> shut_down_host(Attempt& attempt) {
  Web bmc = redfish::connect(attempt);
  std::string note = co_await power_off(attempt, bmc);
  co_return noted(std::move(note));
}

io::Task<Success> boot_host(Attempt& attempt) {
  Web bmc = redfish::connect(attempt);
  Watch watch = Watch::until_due(attempt);
  redfish::HostPower power{attempt, bmc, system_path, true};
  co_await power.turn_on(watch, redfish::HostPower::Until::booted);
  watch.look_at_once();
  co_return co_await await_fabric_join(attempt, watch);
}

io::Task<Success> await_gpus(Attempt& attempt) {
  return await_fabric_join(attempt, Watch::until_due(attempt));
}

}  // namespace podwave::adapters::nvidia
