#include "adapters/nvidia/switch_restart.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/restart.hpp"
#include "adapters/nvidia/nvue.hpp"
#include "adapters/nvidia/tray.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/connect.hpp"
#include "adapters/redfish/power.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

using namespace std::chrono_literals;

/// A starting BMC turns down good logins, which may count against the account. NVIDIA's tools ask at this rate.
constexpr Cadence while_bmc_starts{15s, 15s};

class SwitchPower : public Restartable {
 public:
  SwitchPower(Attempt& attempt, SwitchTray& tray) : attempt_(attempt), tray_(tray) {}

  io::Task<Reading> prepare() override {
    co_await tray_.await_rest(attempt_);
    const std::string id = co_await tray_.boot_id();
    Reading reading{{boot, id}};
    co_return reading;
  }

  io::Task<Answer> request() override {
    co_await tray_.save_configuration();
    co_return co_await tray_.web.send(io::Method::post, "/nvue_v1/system",
                                      R"({"@power-cycle":{"state":"start","parameters":{"force":true}}})");
  }

  io::Task<std::optional<std::string>> boot_mark() override { return tray_.shell.glance_at_boot_id(); }

 protected:
  Attempt& attempt_;
  SwitchTray& tray_;
};

class SwitchPowerByBmc final : public SwitchPower {
 public:
  SwitchPowerByBmc(Attempt& attempt, SwitchTray& tray, Web& bmc) : SwitchPower(attempt, tray), bmc_(bmc) {}

  io::Task<Reading> prepare() override {
    const Json system = co_await bmc_.read(system_path);
    const redfish::PowerState state{system};
    if (state.reset_link.empty()) refuse("its BMC offers no ComputerSystem.Reset");
    path_ = bmc_.path_of(state.reset_link);
    co_await await_no_flash(attempt_, bmc_);
    co_return co_await SwitchPower::prepare();
  }

  io::Task<Answer> request() override {
    co_await tray_.save_configuration();
    co_return co_await bmc_.send(io::Method::post, path_, R"({"ResetType":"PowerCycle"})");
  }

 private:
  Web& bmc_;
  std::string path_;
};

/// Empty if it is ready.
std::string unreadiness(const Json& system) {
  const std::string_view status = system["status"].text();
  if (status != "System is ready") return fmt::format("its status is \"{}\"", status);
  const std::string_view health = (system["health"].is_object() ? system["health"]["status"] : system["health"]).text();
  return health.empty() || health == "OK" ? "" : fmt::format("its health is \"{}\"", health);
}

io::Task<> await_ready(SwitchTray& tray, Watch watch) {
  std::string hindrance;
  while (co_await watch.next()) {
    const Json system = co_await tray.web.glance("/nvue_v1/system");
    hindrance = system || tray.web.trouble().empty() ? unreadiness(system) : tray.web.trouble();
    if (hindrance.empty()) co_return;
    if (system["status"].text().ends_with("(failed)")) break;
  }
  fail(fmt::format("it restarted, and is not ready: {}", hindrance));
}

/// Until then it may answer 401 or 403.
io::Task<> await_bmc(Attempt& attempt, Web& bmc) {
  attempt.expect_restart(attempt.action().allowed + while_bmc_starts.slow);
  Watch watch = Watch::for_state(attempt, attempt.action().allowed, while_bmc_starts);
  while (co_await watch.next()) {
    const Json system = co_await bmc.glance(system_path);
    if (system["PowerState"].text() != "On") continue;
    const Json inventory = co_await bmc.glance(redfish::firmware_inventory_path);
    if (!inventory["Members"].items().empty()) co_return;
  }
  const std::string cause = bmc.trouble().empty() ? "it shows no power or no firmware" : bmc.trouble();
  attempt.give_up("it restarted, and its BMC is not back: " + cause);
}

/// The members, then the pod's other switch trays: the controller need not be on one that the visit has touched.
std::vector<DeviceId> switch_trays_of(const Attempt& attempt) {
  const Fleet& fleet = attempt.peers().fleet();
  std::vector<DeviceId> trays = attempt.action().members;
  for (const DeviceId id : fleet[attempt.action().pod].devices) {
    if (fleet[id].state == HardwareState::active && std::ranges::count(trays, id) == 0) trays.push_back(id);
  }
  std::erase_if(trays, [&](DeviceId id) { return fleet[id].role != Role::switch_tray; });
  return trays;
}

}  // namespace

io::Task<Success> restart_switch(Attempt& attempt) {
  SwitchTray tray{attempt, attempt.device()};
  SwitchPower power{attempt, tray};
  const Watch watch = co_await restart_once(attempt, power, "power-cycle the switch");
  co_await await_ready(tray, watch);
  co_return Success();
}

io::Task<Success> power_cycle_switch(Attempt& attempt) {
  SwitchTray tray{attempt, attempt.device()};
  Web bmc = redfish::connect(attempt);
  SwitchPowerByBmc power{attempt, tray, bmc};
  const Watch watch = co_await restart_once(attempt, power, "power-cycle the switch through its BMC");
  co_await await_ready(tray, watch);
  co_await await_bmc(attempt, bmc);
  co_return Success();
}

io::Task<Success> await_fabric(Attempt& attempt) {
  const Fleet& fleet = attempt.peers().fleet();
  std::vector<DeviceId> candidates = switch_trays_of(attempt);
  Watch watch = Watch::until_due(attempt);
  std::string hindrance;
  while (co_await watch.next()) {
    hindrance = "no switch tray runs nmx-controller";
    std::vector<DeviceId> listing;
    std::vector<std::string> configured;
    bool all_answered = true;
    for (const DeviceId id : candidates) {
      Web web{attempt, os_of(fleet[id])};
      const Answer answer = co_await web.try_get("/nvue_v1/cluster/apps");
      const Json controller = answer && answer->ok() ? answer->body["nmx-controller"] : Json{};
      const std::string_view status = controller["status"].text();
      const std::string_view progress = controller["addition-info"].text();
      all_answered = all_answered && answer;
      if (!answer) hindrance = fmt::format("{}: {}", fleet[id].name, web.trouble());
      if (controller) {
        listing.push_back(id);
        hindrance = fmt::format("nmx-controller on {} says \"{}\", \"{}\"", fleet[id].name, status, progress);
      }
      if (status == "ok" && progress == "CONTROL_PLANE_STATE_CONFIGURED") configured.push_back(fleet[id].name);
    }
    if (configured.size() > 1)
      refuse(fmt::format("nmx-controller must run on one tray, and runs on {}", join(configured)));
    if (configured.size() == 1) co_return Success();
    if (all_answered && !listing.empty()) candidates = std::move(listing);
  }
  fail(fmt::format("the fabric is not ready after {}: {}", format_duration(attempt.action().allowed), hindrance));
}

}  // namespace podwave::adapters::nvidia
