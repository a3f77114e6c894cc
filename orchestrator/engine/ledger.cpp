#include "orchestrator/engine/ledger.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {

Ledger::Ledger(const Fleet& fleet, std::span<const Quarantine> quarantines)
    : fleet_(fleet), holders_(fleet.pods().size()) {
  for (const Quarantine& quarantine : quarantines) add(quarantine);
}

void Ledger::obey(std::span<const Policy* const> policies) {
  const std::size_t pods = fleet_.present_pods();
  slots_ = pods;
  min_healthy_gpus_ = {};
  for (const Policy* policy : policies) {
    slots_ = std::min(slots_, policy->out_of_service.of(pods));
    min_healthy_gpus_.basis_points = std::max(min_healthy_gpus_.basis_points, policy->min_healthy_gpus.basis_points);
  }
  for (std::size_t index = 0; index < fleet_.pods().size(); ++index) recount(PodId{index});
}

std::optional<Hold> Ledger::hold_on_taking(PodId pod) const {
  // The pod itself may be down only by a stricter rollout's min_healthy_gpus, and still have jobs.
  if (down_.size() - down_.count(pod) < slots_) return std::nullopt;
  const std::size_t broken = down_.size() - taken_.size();
  Hold hold{fmt::format("a slot: out_of_service allows {}, and {} down", count_of(slots_, "pod"),
                        down_.size() == 1 ? "1 is" : with_commas(down_.size()) + " are")};
  if (broken > 0) hold.reason += fmt::format(" ({} in repair, quarantined or short of GPUs)", broken);
  hold.needs_person = broken >= slots_;
  return hold;
}

void Ledger::take(PodId pod) {
  taken_.insert(pod);
  down_.insert(pod);
}

void Ledger::give_back(PodId pod) {
  taken_.erase(pod);
  recount(pod);
}

void Ledger::add(const Quarantine& quarantine) {
  if (quarantine.device) {
    quarantined_devices_.insert(*quarantine.device);
  } else {
    quarantined_pods_.insert(quarantine.pod);
  }
  recount(quarantine.pod);
}

bool Ledger::is_usable(DeviceId device) const {
  return fleet_[device].state == HardwareState::active && !quarantined_devices_.contains(device);
}

void Ledger::recount(PodId pod) {
  std::size_t serving = 0;
  for (const DeviceId device : fleet_[pod].devices) {
    if (is_usable(device)) serving += static_cast<std::size_t>(fleet_[device].gpus);
  }
  const HardwareState state = fleet_[pod].state;
  const bool is_broken = state == HardwareState::repair || is_quarantined(pod) ||
                         serving < min_healthy_gpus_.of_rounded_up(fleet_.gpus(pod));
  if (taken_.contains(pod) || (is_broken && state != HardwareState::absent)) {
    down_.insert(pod);
  } else {
    down_.erase(pod);
  }
}

}  // namespace podwave
