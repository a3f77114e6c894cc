#include "adapters/emulator/nvidia/tray_bmc.hpp"

#include <fmt/core.h>

#include "adapters/emulator/devices/web/redfish.hpp"

namespace podwave::emulator {

NvidiaBmc::NvidiaBmc(ComputeTray& tray)
    : tray_(tray),
      luck_(tray.world().luck_of(tray.name(), "power")),
      request_luck_(tray.world().luck_of(tray.name(), "restarts")),
      bmc_(tray, Component::tray_bmc),
      hmc_(tray, Component::tray_hmc) {}

std::optional<std::string> NvidiaBmc::fragile_work() const {
  if (!hmc_.is_writing()) return {};
  return "while compute.hmc was being written";
}

std::optional<std::string_view> NvidiaBmc::unfinished_work() const {
  if (bmc_.is_installing() || hmc_.is_installing()) return being_written;
  if (bmc_.has_image_to_activate() || hmc_.has_image_to_activate()) return awaiting_activation;
  return {};
}

void NvidiaBmc::judge_power_cut(const Controller& controller, std::string_view what) const {
  if (!controller.is_writing()) return;
  tray_.count(Violation::Kind::power_cut_during_flash,
              fmt::format("{} while {} was being written", what, name_of(controller.component())));
}

void NvidiaBmc::on_power_cycle() {
  const double spread = luck_.spread();
  for (Controller* controller : {&bmc_, &hmc_}) {
    judge_power_cut(*controller, "an AUX power cycle");
    const Duration away = controller == &bmc_ ? benchmark::aux_until_bmc : benchmark::aux_until_hmc;
    controller->restart(Controller::Restart::aux_cycle, scaled(away, spread));
  }
}

void NvidiaBmc::reset(Controller& controller) {
  constexpr std::string_view what = "a controller reset";
  if (controller.is_disruptive()) tray_.judge_disruption(what);
  judge_power_cut(controller, what);
  tray_.record_restart(name_of(controller.component()));
  controller.restart(Controller::Restart::reset,
                     luck_.vary(&controller == &bmc_ ? benchmark::bmc_restart : benchmark::hmc_restart));
}

std::optional<Reply> NvidiaBmc::answer(const Request& request) {
  if (request_luck_.strikes(&benchmark::FaultRates::bmc_restarts)) {
    bmc_.restart(Controller::Restart::reset, request_luck_.vary(benchmark::bmc_restart));
    return {};
  }
  if (request.is_get()) return read_tray(tray_, request);
  if (!request.is_logged_in) return redfish::unauthorised();
  if (request.method != "POST") return redfish::not_allowed();
  return request.path == push_path ? push_update(tray_, request) : command_tray(tray_, request);
}

}  // namespace podwave::emulator
