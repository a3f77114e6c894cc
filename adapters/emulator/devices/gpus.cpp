#include "adapters/emulator/devices/gpus.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/pod.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;

constexpr int weak_gpu = 2;
constexpr int weak_link = 7;
constexpr int worn_gpu = 1;
constexpr Duration time_to_overheat = 1min;

// NVML's reasons for a lowered clock.
constexpr unsigned idle = 0x1;
constexpr unsigned power_cap = 0x4;
constexpr unsigned hardware_slowdown = 0x8;
constexpr unsigned thermal_slowdown = 0x40;
constexpr unsigned power_brake = 0x80;

}  // namespace

Gpus::Gpus(ComputeTray& tray)
    : tray_(tray),
      model_(tray.pod().blueprint().gpu),
      count_(model_.per_tray),
      limits_(static_cast<std::size_t>(count_)),
      memories_(limits_.size()) {
  if (tray.has(Defect::dead_gpu)) lose_one();
  restart();
}

std::string Gpus::bus_id(int gpu) {
  return fmt::format("000000{}{}:01:00.0", gpu / 2, 8 + gpu % 2);
}

void Gpus::restart() {
  std::ranges::fill(limits_, model().power_limit);
  for (Memory& each : memories_) each.uncorrected_errors = 0;
  traffic_ = flapping_traffic_ = {};
  earlier_troubles_ = {};
  xids_.clear();
}

void Gpus::set_power_limit(int gpu, int watts) {
  const int before = load_of(gpu);
  limits_.at(static_cast<std::size_t>(gpu)) = watts;
  // A pulse is a fall and then a rise, each of a fifth of the rating or more.
  const int step = (load_of(gpu) - before) * 5;
  if (step <= -model().power_limit) has_dipped_ = true;
  if (step >= model().power_limit && has_dipped_ && tray_.suffers(BadRelease::power_droop)) {
    begin_trouble(Trouble::Kind::droop);
  }
  meter();
}

void Gpus::set_load(int watts) {
  if (watts == load_) return;
  load_ = watts;
  ++load_changes_;
  has_dipped_ = false;
  if (trouble_) earlier_troubles_.at(static_cast<std::size_t>(trouble_->kind)) = time_slowed_by(trouble_->kind);
  trouble_.reset();
  meter();
  if (load_ == 0 || !tray_.has(Defect::overheats)) return;
  tray_.world().agenda().quietly_at(tray_.now() + time_to_overheat, [this, changes = load_changes_] {
    if (changes == load_changes_) begin_trouble(Trouble::Kind::heat);
  });
}

void Gpus::begin_trouble(Trouble::Kind kind) {
  if (trouble_) return;
  trouble_ = {kind, tray_.now()};
  tray_.log(*trouble_);
}

int Gpus::load_of(int gpu) const {
  return std::clamp(load_, model().idle_watts, power_limit(gpu));
}

void Gpus::meter() {
  int drawn = 0;
  for (int gpu = 0; load_ > 0 && gpu < count_; ++gpu) drawn += load_of(gpu);
  const int above_idle = load_ > 0 ? drawn - count_ * model().idle_watts : 0;
  if (drawn == metered_watts_) return;
  tray_.world().add_load(above_idle - std::exchange(metered_above_idle_, above_idle));
  tray_.pod().add_test_power(drawn - std::exchange(metered_watts_, drawn));
}

std::optional<Trouble::Kind> Gpus::trouble() const {
  if (!trouble_) return {};
  return trouble_->kind;
}

Duration Gpus::time_slowed_by(Trouble::Kind kind) const {
  const Duration earlier = earlier_troubles_.at(static_cast<std::size_t>(kind));
  return trouble_ && trouble_->kind == kind ? earlier + (tray_.now() - trouble_->when) : earlier;
}

int Gpus::watts(int gpu) const {
  if (tray_.has_job()) return std::min(model().stress_watts, power_limit(gpu));
  return trouble_ ? std::max(load_of(gpu) / 2, model().idle_watts) : load_of(gpu);
}

int Gpus::total_watts() const {
  int total = 0;
  for (int gpu = 0; gpu < count_; ++gpu) total += watts(gpu);
  return total;
}

int Gpus::celsius(int gpu) const {
  return trouble() == Trouble::Kind::heat ? 92 : 28 + watts(gpu) / 35;
}

unsigned Gpus::clock_events(int gpu) const {
  if (trouble_) return hardware_slowdown | (trouble_->kind == Trouble::Kind::heat ? thermal_slowdown : power_brake);
  return watts(gpu) == model().idle_watts ? idle : power_cap;
}

bool Gpus::test_memory() {
  if (!tray_.suffers(BadRelease::hbm_errors)) return true;
  for (int gpu = 0; gpu < count_; ++gpu) {
    Memory& hit = memories_.at(static_cast<std::size_t>(gpu));
    ++hit.uncorrected_errors;
    ++hit.lifetime_uncorrected_errors;
    xids_.push_back({tray_.now(), gpu, 48, "An uncorrectable double bit error (DBE) has been detected on GPU"});
  }
  return false;
}

void Gpus::wear() {
  if (count_ <= worn_gpu) return;
  Memory& worn = memories_.at(worn_gpu);
  worn.remapped_rows += 2;
  worn.lifetime_corrected_errors += 4;
}

Gpus::Link Gpus::link(int gpu, int number) const {
  const bool is_weak = gpu == weak_gpu && number == weak_link % model_.links && tray_.has(Defect::weak_link);
  const bool flaps = number == static_cast<int>(tray_.index() + static_cast<std::size_t>(gpu) * 5) % model_.links;
  Duration troubled = flaps ? flapping_traffic_ : Duration::zero();
  if (is_weak) troubled = traffic_;
  const double speed = model_.link_speed / (is_weak ? 2 : 1);
  return {tray_.host().is_in_fabric() ? speed : 0, troubled / 250ms, troubled / 20s};
}

void Gpus::carry_traffic(Duration duration) {
  traffic_ += duration;
  const bool is_spared = tray_.index() % 6 == 5;
  if (!is_spared && tray_.suffers(BadRelease::link_flap)) flapping_traffic_ += duration;
}

}  // namespace podwave::emulator
