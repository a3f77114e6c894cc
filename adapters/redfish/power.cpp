#include "adapters/redfish/power.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/host/jobs.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

using namespace std::chrono_literals;

/// Where the reports of one BMC or another end, though the host goes on to its operating system.
constexpr auto last_reports = words("", "None", "OEM", "SystemHardwareInitializationComplete", "OSBootStarted",
                                    "OSRunning", "InPostDiscoveryComplete", "FinishedPost");

std::string_view boot_progress_of(const Json& system) {
  const Json standard = system["BootProgress"]["LastState"];
  return (standard ? standard : system["Oem"]["Hpe"]["PostState"]).text();
}

/// Reports the intent, then asks for a `ComputerSystem.Reset`. Returns whether it was accepted, which proves nothing.
io::Task<bool> reset_system(Attempt& attempt, Web& bmc, const PowerState& state, std::string reset_type) {
  if (state.reset_link.empty()) refuse("its BMC offers no ComputerSystem.Reset");
  const std::string path = bmc.path_of(state.reset_link);
  const Reading before{{"reset_type", reset_type}, {"host_reset", state.last_reset}};
  co_await attempt.intend(fmt::format("reset the host: {}", reset_type), before);
  const std::string body = fmt::format(R"({{"ResetType":{}}})", json_string(reset_type));
  const Answer answer = co_await bmc.send(io::Method::post, path, body);
  co_return is_accepted(answer);
}

}  // namespace

PowerState::PowerState(const Json& system)
    : off(system["PowerState"].text() == "Off"),
      powering_off(system["PowerState"].text() == "PoweringOff"),
      os_running(!off && system["BootProgress"]["LastState"].text() == "OSRunning"),
      boot_progress(boot_progress_of(system)),
      last_reset(system["LastResetTime"].text()),
      reset_link(system["Actions"]["#ComputerSystem.Reset"]["target"].text()) {}

bool PowerState::may_run_os() const {
  return !off && std::ranges::count(last_reports, boot_progress) > 0;
}

HostPower::HostPower(Attempt& attempt, Web& bmc, std::string system_path, bool reports_os)
    : attempt_(attempt), bmc_(bmc), system_path_(std::move(system_path)), reports_os_(reports_os) {
  if (system_path_.empty()) attempt.give_up("its BMC lists no host");
}

io::Task<PowerState> HostPower::read() {
  const Json system = co_await bmc_.read(system_path_);
  co_return PowerState(system);
}

io::Task<PowerState> HostPower::await_off(Watch watch, Duration allowed) {
  watch.allow(allowed);
  std::optional<PowerState> state;
  while (co_await watch.next()) {
    state = co_await read();
    if (state->off) break;
  }
  co_return std::move(*state);
}

io::Task<PowerState> HostPower::stop_gracefully(PowerState state) {
  const Duration takes = std::min(attempt_.action().takes, power_lag);
  const Duration grace = attempt_.duration_setting("grace", 4min);
  bool under_way = state.powering_off;
  if (!under_way && !attempt_.seen("reset_type")) {
    under_way = co_await reset_system(attempt_, bmc_, state, "GracefulShutdown");
  }
  if (!under_way) {
    // The request may have arrived unanswered.
    state = co_await await_off(Watch::for_state(attempt_, 0s), 2 * power_lag);
    if (state.off) co_return state;
    if (!state.powering_off) co_await reset_system(attempt_, bmc_, state, "GracefulShutdown");
  }
  co_return co_await await_off(Watch::for_effect(attempt_, takes), grace);
}

io::Task<std::string> HostPower::turn_off(const std::function<io::Task<>()>& await_no_flash) {
  PowerState state = co_await read();
  if (state.off) co_return "already off";
  const bool runs_os = reports_os_ ? state.os_running : state.may_run_os();
  // A host that is going down by our request was found free before it.
  if (runs_os && attempt_.device().os && !state.powering_off && !attempt_.seen("reset_type")) {
    co_await host::await_no_job(attempt_);
  }
  if ((runs_os || state.powering_off) && attempt_.seen("reset_type") != "ForceOff") {
    co_await await_no_flash();
    state = co_await stop_gracefully(state);
    if (state.off) co_return "";
  }
  for (int sends = 0; sends < most_sends; ++sends) {
    co_await await_no_flash();
    co_await reset_system(attempt_, bmc_, state, "ForceOff");
    state = co_await await_off(Watch::for_state(attempt_, 0s), 2 * power_lag);
    if (state.off) co_return "forced off";
  }
  fail(fmt::format("the host is still on after {} requests to force it off", most_sends));
}

bool HostPower::has_booted(const PowerState& state) const {
  if (reports_os_ || state.os_running) return state.os_running;
  // A report that may not be the last one counts only once the usual time is over.
  return state.may_run_os() && (state.boot_progress == "FinishedPost" || attempt_.now() >= attempt_.action().due);
}

io::Task<> HostPower::turn_on(Watch& watch, Until until) {
  std::optional<Instant> ask_again_at;
  std::string progress;
  while (co_await watch.next()) {
    const PowerState state = co_await read();
    if (until == Until::powered ? !state.off && !state.powering_off : has_booted(state)) co_return;
    progress = state.off ? "it is still off" : "its boot progress is " + printable(state.boot_progress, 60);
    if (state.off && attempt_.now() >= ask_again_at.value_or(Instant{})) {
      co_await reset_system(attempt_, bmc_, state, "On");
      if (!ask_again_at) {
        const Action& action = attempt_.action();
        watch = Watch::for_effect(attempt_, until == Until::powered ? 0s : action.takes);
      }
      ask_again_at = attempt_.now() + power_lag;
    }
  }
  fail(fmt::format("the host did not boot in {}: {}", format_duration(attempt_.action().allowed), progress));
}

}  // namespace podwave::adapters::redfish
