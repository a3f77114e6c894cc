#include "adapters/emulator/devices/pod.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/fabric.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

std::optional<std::string> new_disagreement(const Device& one, const Device& other) {
  const bool are_alike = one.items().data() == other.items().data();
  for (std::size_t item = 0; item < one.items().size(); ++item) {
    const auto twin = are_alike ? item : other.position_of(one.items()[item].id);
    if (!twin || &one.running(item) == &other.running(*twin)) continue;
    const std::string& ours = one.running(item).version;
    const std::string& theirs = other.running(*twin).version;
    // A spare comes with firmware of its own, which is no excuse.
    const bool differed = !one.is_replacement() && one.as_found(item).version != other.as_found(*twin).version;
    if (ours == theirs || differed) continue;
    return fmt::format("{} is {} on {} and {} on {}", one.items()[item].id, ours, one.name(), theirs, other.name());
  }
  return {};
}

std::optional<std::string> unvalidated_change(const Device& device, const ComputeTray& tray) {
  // The diagnostics are of GPUs, and are run over SSH.
  if (tray.host().gpus().model().per_tray == 0 || tray.host_address().empty()) return {};
  if (device.changed_at() <= tray.host().validated_at()) return {};
  return fmt::format("it has passed no diagnostic since {} was changed", device.name());
}

}  // namespace

Pod::Pod(World& world, const PodSpec& spec)
    : world_(world),
      name_(spec.name),
      model_(spec.model),
      blueprint_(blueprint_of(spec.model)),
      performance_luck_(world.luck_of(spec.name, "performance")),
      tallies_(world.tallies_of(spec.name)),
      draws_(world.draws_of(spec.name)) {
  fabric_ = blueprint_.make_fabric ? blueprint_.make_fabric(*this) : std::make_unique<Fabric>();
  for (const DeviceSpec& device : spec.devices) {
    const bool is_switch = device.kind == DeviceKind::switch_tray;
    const Blueprint::MakeDevice& make = is_switch ? blueprint_.make_switch : blueprint_.make_shelf;
    if (device.kind == DeviceKind::compute_tray ? !blueprint_.make_bmc : !make) {
      throw InputError(
          fmt::format("{}: an emulated {} has no {} device", device.name, name_of(model_), name_of(device.kind)));
    }
    if (device.kind == DeviceKind::compute_tray) {
      devices_.push_back(trays_.emplace_back(std::make_unique<ComputeTray>(*this, device, trays_.size())).get());
    } else {
      devices_.push_back((is_switch ? switches_ : shelves_).emplace_back(make(*this, device)).get());
    }
  }
  recount();
}

Pod::~Pod() = default;

void Pod::judge_disruption(const Device& cause, std::string_view what) {
  note_disruption();
  for (const auto& tray : trays_) world_.jobs().interrupt(tray->node().job);
  for (const auto& tray : trays_) {
    if (const auto use = tray->use()) {
      return cause.count(Violation::Kind::job_hurt, fmt::format("{} while {} {}", what, tray->name(), *use));
    }
  }
}

bool Pod::has_updated_switch() const {
  return std::ranges::any_of(switches_, [](const auto& tray) { return tray->is_updated(); });
}

void Pod::add_test_power(int watts) {
  for (World::Draw* draw : draws_) {
    const PowerLimit& limit = *draw->limit;
    const bool was_within = static_cast<double>(draw->watts) <= limit.most_watts;
    draw->watts += watts;
    if (!was_within || static_cast<double>(draw->watts) <= limit.most_watts) continue;
    world_.count(Violation::Kind::power_budget, name_,
                 fmt::format("its test makes {} W; {} allows {:.0f} W", draw->watts, limit.name, limit.most_watts));
  }
}

std::size_t Pod::serving_trays() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(trays_, [](const auto& tray) { return tray->is_in_service(); }));
}

bool Pod::recount() {
  for (const auto& tray : trays_) tray->note_use();
  constexpr double rounding = 1e-9;
  const double needed = world_.spec().min_healthy_gpus * static_cast<double>(trays_.size());
  const bool is_down = static_cast<double>(serving_trays()) + rounding < needed;
  if (is_down == is_down_) return false;
  is_down_ = is_down;
  const std::size_t gpus = trays_.size() * static_cast<std::size_t>(blueprint_.gpu.per_tray);
  for (World::Tally* tally : tallies_) {
    tally->pods = is_down ? tally->pods + 1 : tally->pods - 1;
    tally->gpus = is_down ? tally->gpus + gpus : tally->gpus - gpus;
  }
  if (!is_down) world_.jobs().offer();
  return is_down;
}

void Pod::judge_drain() {
  if (!recount()) return;
  draining_since_ = world_.now();
  for (const World::Tally* tally : tallies_) {
    const DownLimit& limit = *tally->limit;
    if (tally->pods <= 1 || (tally->pods <= limit.most_pods && tally->gpus <= limit.most_gpus)) continue;
    world_.count(Violation::Kind::limit_exceeded, name_,
                 fmt::format("its drain makes {} down, with {}; {} allows {} and {}", count_of(tally->pods, "pod"),
                             count_of(tally->gpus, "GPU"), limit.name, limit.most_pods, limit.most_gpus));
  }
}

Instant Pod::last_job_ends() const {
  Instant last = Instant::min();
  for (const auto& tray : trays_) last = std::max(last, tray->node().job_ends);
  return last;
}

Pod::DrainCost Pod::drain_cost() const {
  DrainCost cost = earlier_drains_;
  if (!draining_since_) return cost;
  const Instant now = world_.now();
  for (const auto& tray : trays_) {
    const Node& node = tray->node();
    // A tray that was out before would not have served anyway.
    if (!node.is_drained || node.reason_set_at < *draining_since_) continue;
    cost.draining += (now - *draining_since_) * blueprint_.gpu.per_tray;
    cost.idle += (now - std::clamp(node.job_ends, *draining_since_, now)) * blueprint_.gpu.per_tray;
  }
  return cost;
}

void Pod::end_draining() {
  earlier_drains_ = drain_cost();
  draining_since_.reset();
}

void Pod::note_disruption() {
  if (draining_since_ && !has_job()) end_draining();
}

void Pod::judge_return(const ComputeTray& tray) const {
  if (const auto objection = objection_to(tray)) {
    tray.count(Violation::Kind::half_updated_pod_served, "resumed although " + *objection);
  }
}

std::optional<std::string> Pod::objection_to(const ComputeTray& tray) const {
  for (const auto* peers : {&switches_, &shelves_}) {
    for (const auto& one : *peers) {
      if (const auto work = one->unfinished_work()) return fmt::format("{} {}", one->name(), *work);
      for (const auto& other : *peers) {
        if (auto disagreement = new_disagreement(*one, *other)) return disagreement;
      }
    }
  }
  if (const auto work = tray.unfinished_work()) return fmt::format("it {}", *work);
  if (auto change = unvalidated_change(tray, tray)) return change;
  for (const auto* peers : {&switches_, &shelves_}) {
    for (const auto& one : *peers) {
      if (auto change = unvalidated_change(*one, tray)) return change;
    }
  }
  for (const auto& other : trays_) {
    if (!other->is_in_service()) continue;
    if (auto disagreement = new_disagreement(tray, *other)) return disagreement;
  }
  return {};
}

}  // namespace podwave::emulator
