#include "orchestrator/engine/crew.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/ranges.hpp"

namespace podwave {
namespace {

constexpr std::size_t alike_failures_that_blame = 3;

}  // namespace

Crew::Crew(const Fleet& fleet, const Ledger& ledger, const Plan& plan, const PlannedPod& planned,
           Share min_healthy_gpus)
    : fleet_(fleet),
      gpus_needed_(planned.is_partial ? 0 : min_healthy_gpus.of_rounded_up(fleet.gpus(*fleet.find_pod(planned.name)))) {
  for (const PlannedDevice& device : planned.devices) {
    const DeviceId id = *fleet.find_device(device.name);
    if (plan.takes_serving_pods() ? ledger.is_usable(id) : fleet[id].state != HardwareState::absent) {
      members_.push_back({id, &device});
    } else if (fleet[id].gpus == 0 && fleet[id].state != HardwareState::absent) {
      missing_ = id;
    }
  }
}

const Crew::Member* Crew::find(DeviceId device) const {
  const auto found = std::ranges::find(members_, device, &Member::id);
  return found == members_.end() ? nullptr : &*found;
}

void Crew::keep_only(const std::function<bool(DeviceId)>& wanted) {
  std::erase_if(members_, [&](const Member& member) { return !wanted(member.id); });
}

void Crew::mark_failed(DeviceId device, std::string fault) {
  faults_.emplace(device, std::move(fault));
}

std::size_t Crew::failures_that_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      faults_, [&](const auto& entry) { return fleet_[entry.first].role == Role::compute && !entry.second.empty(); }));
}

std::optional<std::string> Crew::shortfall(const std::set<DeviceId>& others) const {
  const auto needs = [&](DeviceId device) { return fmt::format("the pod cannot do without {}", fleet_[device].name); };
  if (missing_) return needs(*missing_);
  std::size_t gpus = 0;
  for (const Member& member : members_) {
    if (!has_failed(member.id) && !others.contains(member.id)) {
      gpus += static_cast<std::size_t>(fleet_[member.id].gpus);
    } else if (fleet_[member.id].gpus == 0) {
      return needs(member.id);
    }
  }
  if (gpus >= gpus_needed_) return std::nullopt;
  return fmt::format("{} GPUs are left and min_healthy_gpus asks for {}", gpus, gpus_needed_);
}

std::vector<DeviceId> Crew::witnesses(DeviceId device) const {
  const std::string& fault = faults_.at(device);
  if (fault.empty()) return {};
  std::vector<DeviceId> alike;
  for (const auto& [other, its_fault] : faults_) {
    if (its_fault == fault) alike.push_back(other);
  }
  const auto of_role = static_cast<std::size_t>(
      std::ranges::count(members_, fleet_[device].role, [&](const Member& member) { return fleet_[member.id].role; }));
  // A role of one device cannot tell its hardware from the release; the failure rate over pods does.
  const bool is_whole_role = of_role > 1 && alike.size() == of_role;
  if (alike.size() < alike_failures_that_blame && !is_whole_role) alike.clear();
  return alike;
}

std::string names_of(const Fleet& fleet, const std::vector<DeviceId>& devices) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const DeviceId device : devices) names.push_back(fleet[device].name);
  return fold_ranges(names);
}

}  // namespace podwave
