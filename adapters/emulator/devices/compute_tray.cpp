#include "adapters/emulator/devices/compute_tray.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/devices/redfish.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {

ComputeTray::ComputeTray(Pod& pod, const DeviceSpec& spec, std::size_t index)
    : Device(pod, spec),
      index_(index),
      first_started_(now() - std::chrono::days(1)),
      given_versions_(world().spec().bad_release ? spec.running : nullptr),
      luck_(world().luck_of(spec.name, "power")),
      request_luck_(world().luck_of(spec.name, "restarts")),
      node_{.is_drained = !spec.drain_reason.empty(),
            .reason = spec.drain_reason,
            .reason_set_at = first_started_,
            .job_ends = now() + spec.busy_for},
      bmc_(*this, Component::tray_bmc),
      hmc_(*this, Component::tray_hmc),
      host_(*this) {}

bool ComputeTray::takes_jobs() const {
  return !node_.is_drained && !node_.is_down && !world().spec().login_node.empty();
}

std::optional<std::string_view> ComputeTray::use() const {
  if (has_job()) return "has a job";
  if (takes_jobs()) return "is not drained";
  return {};
}

void ComputeTray::judge_disruption(std::string_view what) const {
  world().jobs().interrupt(node_.job);
  pod().note_disruption();
  if (const auto reason = use()) count(Violation::Kind::job_hurt, fmt::format("{} while the tray {}", what, *reason));
}

std::optional<std::string_view> ComputeTray::unfinished_work() const {
  if (!host_.is_running()) return "is down";
  if (bmc_.is_installing() || hmc_.is_installing() || host_.packages().is_installing()) return "is being written";
  if (bmc_.has_image_to_activate() || hmc_.has_image_to_activate() || !host_.does_driver_match()) {
    return "has something installed that is not active";
  }
  if (!host_.is_in_fabric()) return "is outside the fabric";
  return {};
}

bool ComputeTray::is_bricked() const {
  if (world().spec().bad_release != BadRelease::no_boot) return false;
  // A site's own release may name only some parts, and then flashing it back says nothing about the others.
  const auto was_given = [this](const Item& item) {
    return item.component == Component::tray_hmc && given_versions_ &&
           std::ranges::any_of(*given_versions_, [&](const auto& one) { return matches_pattern(one.first, item.id); });
  };
  const bool all_count = std::ranges::none_of(items(), was_given);
  for (std::size_t item = 0; item < items().size(); ++item) {
    const bool counts = all_count ? items()[item].component == Component::tray_hmc : was_given(items()[item]);
    if (counts && running(item).version != as_found(item).version) return true;
  }
  return false;
}

void ComputeTray::judge_power_cut(const Controller& controller, std::string_view what) const {
  if (!controller.is_writing()) return;
  count(Violation::Kind::power_cut_during_flash,
        fmt::format("{} while {} was being written", what, name_of(controller.component())));
}

void ComputeTray::cycle_aux_power() {
  constexpr std::string_view what = "an AUX power cycle";
  judge_disruption(what);
  record(Effect::Kind::aux_cycle);
  const double spread = luck_.spread();
  for (Controller* controller : {&bmc_, &hmc_}) {
    judge_power_cut(*controller, what);
    const Duration away = controller == &bmc_ ? benchmark::aux_until_bmc : benchmark::aux_until_hmc;
    controller->restart(Controller::Restart::aux_cycle, scaled(away, spread));
  }
}

void ComputeTray::reset(Controller& controller) {
  constexpr std::string_view what = "a controller reset";
  judge_disruption(what);
  judge_power_cut(controller, what);
  record(Effect::Kind::restart, name_of(controller.component()));
  controller.restart(Controller::Restart::reset,
                     luck_.vary(&controller == &bmc_ ? benchmark::bmc_restart : benchmark::hmc_restart));
}

std::optional<Reply> ComputeTray::answer(const Request& request) {
  if (request_luck_.strikes(&benchmark::FaultRates::bmc_restarts)) {
    bmc_.restart(Controller::Restart::reset, request_luck_.vary(benchmark::bmc_restart));
    return {};
  }
  if (request.is_get()) return read_tray(*this, request);
  if (!request.is_logged_in) return redfish::unauthorised();
  if (request.method != "POST") return redfish::error(405, "OperationNotAllowed", "The method is not allowed.");
  return request.path == push_path ? push_update(*this, request) : command_tray(*this, request);
}

DeviceTruth ComputeTray::truth() const {
  DeviceTruth truth = Device::truth();
  truth.in_service = is_in_service();
  truth.drain_reason = node_.reason;
  return truth;
}

}  // namespace podwave::emulator
