#include "adapters/emulator/devices/compute_tray.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/devices/redfish.hpp"

namespace podwave::emulator {
namespace {

constexpr Duration age_at_start = std::chrono::days(1);

}  // namespace

ComputeTray::ComputeTray(Pod& pod, const DeviceSpec& spec, std::size_t index)
    : Device(pod, spec),
      index_(index),
      first_started_(now() - age_at_start),
      host_address_(spec.os),
      luck_(world().luck_of(spec.name, "power")),
      request_luck_(world().luck_of(spec.name, "restarts")),
      node_{.is_drained = !spec.drain_reason.empty(),
            .reason = spec.drain_reason,
            .reason_set_at = first_started_,
            .job_ends = now() + spec.busy_for},
      bmc_(*this, Component::tray_bmc),
      hmc_(*this, Component::tray_hmc),
      host_(*this) {
  if (has(Defect::leak)) log({Trouble::Kind::leak, first_started_});
}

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

bool ComputeTray::was_busy_at(Instant when) const {
  return (std::ranges::upper_bound(use_changes_, when) - use_changes_.begin()) % 2 == 1;
}

void ComputeTray::note_use() {
  const bool is_busy = is_in_service() && (has_job() || !world().spec().jobs);
  if (is_busy == (use_changes_.size() % 2 == 1)) return;
  const bool is_from_the_start = use_changes_.empty() && now() == first_started_ + age_at_start;
  use_changes_.push_back(is_from_the_start ? Instant::min() : now());
}

bool ComputeTray::suffers(BadRelease flaw) const {
  if (pod().flaw() != flaw) return false;
  switch (flaw) {
    case BadRelease::no_boot:
      return is_updated(Component::tray_hmc) || is_updated(Component::tray_bmc);
    case BadRelease::link_flap:
    case BadRelease::slow_5:
    case BadRelease::mtbi_5x:
    case BadRelease::mtbi_10x:
      return is_updated() || pod().has_updated_switch();
    case BadRelease::tray_1_in_20:
      return is_updated() && Random(world().spec().seed, name() + "/flaw").chance(1.0 / 20);
    default:
      return is_updated();
  }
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
