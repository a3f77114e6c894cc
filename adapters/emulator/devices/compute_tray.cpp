#include "adapters/emulator/devices/compute_tray.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/pod.hpp"

namespace podwave::emulator {

ComputeTray::ComputeTray(Pod& pod, const DeviceSpec& spec, std::size_t index)
    : Device(pod, spec),
      index_(index),
      first_started_(now() - age_at_start),
      node_{.is_drained = !spec.drain_reason.empty(),
            .reason = spec.drain_reason,
            .reason_set_at = first_started_,
            .job_ends = now() + spec.busy_for},
      bmc_(pod.blueprint().make_bmc(*this)),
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
  if (!host_.is_running()) return being_down;
  for (const TrayPart* part : host_.parts()) {
    if (const auto work = part->unfinished_work()) return work;
  }
  if (!host_.does_driver_match()) return awaiting_activation;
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
      return is_updated(Component::tray_hmc) || is_updated(Component::tray_bmc) || is_updated(Component::tray_bios) ||
             is_updated(Component::motherboard) || is_updated(Component::bundle);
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

void ComputeTray::cycle_power(std::string_view what) {
  judge_disruption(what);
  record(Effect::Kind::aux_cycle);
  ++outages().power_cycles;
  host_.lose_power();
  for (TrayPart* part : host_.parts()) part->on_power_cycle();
}

DeviceTruth ComputeTray::truth() const {
  DeviceTruth truth = Device::truth();
  truth.in_service = is_in_service();
  truth.drain_reason = node_.reason;
  for (const TrayPart* part : host_.parts()) part->add_to(truth);
  return truth;
}

}  // namespace podwave::emulator
