#include "adapters/nvidia/tray_power.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/restart.hpp"
#include "adapters/host/jobs.hpp"
#include "adapters/nvidia/smi.hpp"
#include "adapters/nvidia/tray.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/inventory.hpp"
#include "adapters/redfish/power.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

using namespace std::chrono_literals;
using redfish::PowerState;

constexpr const char* system_path = "/redfish/v1/Systems/System_0";
/// How long a power state may lag behind its request; NVIDIA's tools repeat at this rate.
constexpr Duration power_lag = 1min;

io::Task<PowerState> read_power(Web& bmc) {
  const Json system = co_await bmc.read(system_path);
  co_return PowerState(system);
}

io::Task<PowerState> await_off(Web& bmc, Watch watch, Duration allowed) {
  watch.allow(allowed);
  std::optional<PowerState> state;
  while (co_await watch.next()) {
    state = co_await read_power(bmc);
    if (state->off) break;
  }
  co_return std::move(*state);
}

io::Task<PowerState> stop_gracefully(Attempt& attempt, Web& bmc, PowerState state) {
  const Duration takes = std::min(attempt.action().takes, power_lag);
  const Duration grace = attempt.duration_setting("grace", 4min);
  bool under_way = state.powering_off;
  if (!under_way && !attempt.seen("reset_type")) {
    under_way = co_await redfish::reset_system(attempt, bmc, state, "GracefulShutdown");
  }
  if (!under_way) {
    // The request may have arrived unanswered.
    state = co_await await_off(bmc, Watch::for_state(attempt, 0s), 2 * power_lag);
    if (state.off) co_return state;
    if (!state.powering_off) co_await redfish::reset_system(attempt, bmc, state, "GracefulShutdown");
  }
  co_return co_await await_off(bmc, Watch::for_effect(attempt, takes), grace);
}

io::Task<std::string> power_off(Attempt& attempt, Web& bmc) {
  PowerState state = co_await read_power(bmc);
  if (state.off) co_return "already off";
  // A host that is going down by our request was found free before it.
  if (state.os_running && !state.powering_off && !attempt.seen("reset_type")) co_await host::await_no_job(attempt);
  co_await await_no_flash(attempt, bmc);
  if ((state.os_running || state.powering_off) && attempt.seen("reset_type") != "ForceOff") {
    state = co_await stop_gracefully(attempt, bmc, state);
    if (state.off) co_return "";
  }
  for (int sends = 0; sends < most_sends; ++sends) {
    co_await redfish::reset_system(attempt, bmc, state, "ForceOff");
    state = co_await await_off(bmc, Watch::for_state(attempt, 0s), 2 * power_lag);
    if (state.off) co_return "forced off";
  }
  fail(fmt::format("the host is still on after {} requests to force it off", most_sends));
}

io::Task<long> count_hmc_entries(Web& bmc) {
  const redfish::Collection entries = co_await redfish::list_collection(bmc, redfish::firmware_inventory_path);
  co_return std::ranges::count(entries.members, Controller::hmc,
                               [](const Json& entry) { return controller_of(redfish::id_of(entry)); });
}

class AuxPower : public Restartable {
 public:
  AuxPower(Attempt& attempt, Web& bmc) : attempt_(attempt), bmc_(bmc) {}

  io::Task<Reading> prepare() override {
    co_await power_off(attempt_, bmc_);
    co_await await_no_flash(attempt_, bmc_);
    const redfish::Collection chassis = co_await redfish::read_collection(bmc_, redfish::chassis_path);
    for (const Json& one : chassis.members) {
      const std::string_view link = one["Actions"]["Oem"]["#NvidiaChassis.AuxPowerReset"]["target"].text();
      if (path_.empty() && !link.empty()) path_ = bmc_.path_of(link);
    }
    if (path_.empty() && !chassis.gap.empty()) fail(chassis.gap);
    if (path_.empty()) refuse("no chassis of its BMC offers NvidiaChassis.AuxPowerReset");
    co_await await_background_copies(attempt_, bmc_, chassis.members);
    const long entries = co_await count_hmc_entries(bmc_);
    const std::string last_reset = co_await read_last_reset(bmc_, Controller::bmc);
    Reading reading{{boot, last_reset}, {"hmc_entries", std::to_string(entries)}};
    co_return reading;
  }

  io::Task<Answer> request() override { return bmc_.send(io::Method::post, path_, R"({"ResetType":"AuxPowerCycle"})"); }

  io::Task<std::optional<std::string>> boot_mark() override {
    const Json manager = co_await bmc_.glance(manager_path(Controller::bmc));
    if (!manager) co_return std::nullopt;
    co_return std::string{manager["LastResetTime"].text()};
  }

 private:
  Attempt& attempt_;
  Web& bmc_;
  std::string path_;
};

io::Task<> power_on(Attempt& attempt, Web& bmc, Watch& watch) {
  std::optional<Instant> ask_again_at;
  std::string progress;
  while (co_await watch.next()) {
    const PowerState state = co_await read_power(bmc);
    if (state.os_running) co_return;
    progress = state.off ? "it is still off" : "its boot progress is " + printable(state.boot_progress, 60);
    if (state.off && attempt.now() >= ask_again_at.value_or(Instant{})) {
      co_await redfish::reset_system(attempt, bmc, state, "On");
      if (!ask_again_at) watch = Watch::for_effect(attempt, attempt.action().takes);
      ask_again_at = attempt.now() + power_lag;
    }
  }
  fail(fmt::format("the host did not boot in {}: {}", format_duration(attempt.action().allowed), progress));
}

/// Empty once every GPU that answers has joined.
std::string fabric_shortfall(const io::CommandOutput& output) {
  const auto health = parse_gpu_state(output);
  if (!health || health->gpus.empty()) return fmt::format("nvidia-smi lists no GPU ({})", host::describe(output));
  const auto waiting =
      std::ranges::count_if(health->gpus, [](const GpuState& gpu) { return gpu.fabric_joined != true; });
  return waiting == 0 ? "" : fmt::format("{} of its GPUs did not join the fabric", waiting);
}

}  // namespace

io::Task<Success> shut_down_host(Attempt& attempt) {
  Web bmc{attempt, bmc_of(attempt.device())};
  std::string note = co_await power_off(attempt, bmc);
  co_return noted(std::move(note));
}

io::Task<Success> cycle_aux_power(Attempt& attempt) {
  Web bmc{attempt, bmc_of(attempt.device())};
  AuxPower power{attempt, bmc};
  Watch watch = co_await restart_once(attempt, power, "cycle the AUX power");

  const long expected = std::max(parse_integer(attempt.seen("hmc_entries").value_or("")).value_or(1), 1L);
  long entries = 0;
  while (co_await watch.next()) {
    const long before = entries;
    entries = co_await count_hmc_entries(bmc);
    if (entries >= expected) co_return Success();
    // New firmware may list fewer entries, so the rest get only a while. The versions gate judges what is there.
    if (before == 0 && entries > 0) watch.allow(2min);
  }
  if (entries == 0) fail("the HMC did not come back after the AUX cycle");
  co_return noted(fmt::format("the HMC lists {} firmware entries, and listed {} before", entries, expected));
}

io::Task<Success> boot_host(Attempt& attempt) {
  Web bmc{attempt, bmc_of(attempt.device())};
  host::Shell shell{attempt, os_of(attempt.device())};
  const Duration fabric_wait = attempt.duration_setting("fabric_wait", 3min);
  Watch watch = Watch::until_due(attempt);
  co_await power_on(attempt, bmc, watch);

  // sshd turns users away until the boot is complete.
  attempt.expect_restart(power_lag);
  watch.look_at_once();
  bool answered = false;
  std::string shortfall;
  while (co_await watch.next()) {
    const host::Output output = co_await shell.try_run(query_command(essential_fields));
    shortfall = output ? fabric_shortfall(*output) : output.error().message;
    if (shortfall.empty()) co_return Success();
    if (output && !answered) watch.allow(fabric_wait);
    if (output) answered = true;
  }
  if (!answered) fail(fmt::format("the host booted, and SSH does not answer: {}", shortfall));
  co_return noted(shortfall);
}

}  // namespace podwave::adapters::nvidia
