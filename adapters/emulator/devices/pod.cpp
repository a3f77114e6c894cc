#include "adapters/emulator/devices/pod.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/power_shelf.hpp"
#include "adapters/emulator/devices/switch_tray.hpp"

namespace podwave::emulator {
namespace {

std::optional<std::string> new_disagreement(const Device& one, const Device& other) {
  for (std::size_t item = 0; item < one.items().size(); ++item) {
    const std::string& ours = one.running(item).version;
    const std::string& theirs = other.running(item).version;
    if (ours == theirs || one.as_found(item).version != other.as_found(item).version) continue;
    return fmt::format("{} is {} on {} and {} on {}", one.items()[item].id, ours, one.name(), theirs, other.name());
  }
  return {};
}

std::optional<std::string> unvalidated_change(const Device& device, const ComputeTray& tray) {
  if (device.changed_at() <= tray.host().validated_at()) return {};
  return fmt::format("it has passed no diagnostic since {} was changed", device.name());
}

}  // namespace

Pod::Pod(World& world, const PodSpec& spec)
    : world_(world), name_(spec.name), model_(spec.model), luck_(world.luck_of(spec.name, "fabric")) {
  for (const DeviceSpec& device : spec.devices) {
    switch (device.kind) {
      case DeviceKind::compute_tray:
        trays_.push_back(std::make_unique<ComputeTray>(*this, device, trays_.size()));
        break;
      case DeviceKind::switch_tray:
        switches_.push_back(std::make_unique<SwitchTray>(*this, device));
        break;
      case DeviceKind::power_shelf:
        shelves_.push_back(std::make_unique<PowerShelf>(*this, device));
        break;
    }
  }
  recount();
}

Pod::~Pod() = default;

std::optional<int> Pod::fabric() const {
  if (world_.now() < fabric_configured_at_) return {};
  return switch_restarts_;
}

void Pod::note_switch_restart(Instant back_at) {
  ++switch_restarts_;
  last_switch_back_at_ = std::max(last_switch_back_at_, back_at);
  fabric_configured_at_ = last_switch_back_at_ + luck_.vary(benchmark::fabric_configuration);
}

std::size_t Pod::serving_trays() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(trays_, [](const auto& tray) { return tray->is_in_service(); }));
}

bool Pod::recount() {
  constexpr double rounding = 1e-9;
  const double needed = world_.spec().min_healthy_gpus * static_cast<double>(trays_.size());
  const bool is_down = static_cast<double>(serving_trays()) + rounding < needed;
  if (is_down == is_down_) return false;
  is_down_ = is_down;
  world_.note_pod(is_down);
  return is_down;
}

void Pod::judge_drain() {
  const auto& limit = world_.spec().most_pods_down;
  if (!recount() || !limit || world_.pods_down() <= *limit) return;
  world_.count(Violation::Kind::limit_exceeded, name_,
               fmt::format("drained with {} down already; the limit is {}", world_.pods_down() - 1, *limit));
}

void Pod::judge_return(const ComputeTray& tray) const {
  if (const auto objection = objection_to(tray)) {
    tray.count(Violation::Kind::half_updated_pod_served, "resumed although " + *objection);
  }
}

std::optional<std::string> Pod::objection_to(const ComputeTray& tray) const {
  for (const auto& one : switches_) {
    if (const auto work = one->unfinished_work()) return fmt::format("{} {}", one->name(), *work);
    for (const auto& other : switches_) {
      if (auto disagreement = new_disagreement(*one, *other)) return disagreement;
    }
  }
  if (const auto work = tray.unfinished_work()) return fmt::format("it {}", *work);
  if (auto change = unvalidated_change(tray, tray)) return change;
  for (const auto& one : switches_) {
    if (auto change = unvalidated_change(*one, tray)) return change;
  }
  for (const auto& other : trays_) {
    if (!other->is_in_service()) continue;
    if (auto disagreement = new_disagreement(tray, *other)) return disagreement;
  }
  return {};
}

}  // namespace podwave::emulator
