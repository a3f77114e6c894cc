#include "tests/bench/interrupted_fleet.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>

namespace podwave::bench {
namespace {

using namespace std::chrono_literals;

constexpr double duration_spread = 0.1;
constexpr double performance_noise = 0.01;
constexpr double gpu_hours_between_interruptions = 50'000;

double exponential(Random& luck) {
  return -std::log(1 - luck.between(0, 1));
}

double normal(Random& luck) {
  return std::sqrt(2 * exponential(luck)) * std::cos(luck.between(0, 2 * std::numbers::pi));
}

}  // namespace

InterruptedFleet::InterruptedFleet(const Fleet& fleet, Observations devices, double ratio, emulator::Faults faults,
                                   std::uint64_t seed, Instant start)
    : ModelExecutor(fleet, std::move(devices), duration_spread, seed, start),
      fleet_(fleet),
      ratio_(ratio),
      rates_(emulator::benchmark::rates_of(faults)),
      luck_(seed, "interruptions"),
      fault_luck_(seed, "faults"),
      next_candidate_(start) {
  for (std::size_t index = 0; index < fleet.devices().size(); ++index) {
    if (fleet.devices()[index].gpus == 0) continue;
    trays_.emplace_back(index);
    gpus_ += fleet.devices()[index].gpus;
  }
}

/// Draws events at the rate of a wholly updated fleet, and keeps those that the tray's state at the time allows.
void InterruptedFleet::catch_up() {
  while (next_candidate_ <= now()) {
    const DeviceId tray = trays_[luck_.next() % trays_.size()];
    if (!drained_.contains(tray) && (updated_.contains(tray) || luck_.chance(1 / ratio_)))
      interruptions_.emplace(next_candidate_, tray);
    next_candidate_ += scaled(1h, exponential(luck_) * gpu_hours_between_interruptions / (gpus_ * ratio_));
  }
}

void InterruptedFleet::inquire(Inquiry inquiry) {
  catch_up();
  Finding finding{inquiry.id};
  const Instant since = std::get<PastValues>(inquiry.question).since;
  for (auto event = interruptions_.lower_bound(since); event != interruptions_.end(); ++event) {
    finding.series.push_back(
        {.device = event->second, .pod = fleet_[event->second].pod, .samples = {{event->first, 1}}});
  }
  report(std::move(finding));
}

Duration InterruptedFleet::begin(const Action& action) {
  catch_up();
  const std::vector<DeviceId> subjects = action.device ? std::vector{*action.device} : action.members;
  if (action.step->op == operations::drain) drained_.insert(subjects.begin(), subjects.end());
  if (action.step->op == operations::resume)
    std::ranges::for_each(subjects, [&](DeviceId tray) { drained_.erase(tray); });
  if (action.step->installs()) updated_.insert(*action.device);
  if (action.step->gate == Gate::stress) draw_load(action);
  const bool is_boot = action.step->name == "compute.boot";
  if (is_boot && fault_luck_.chance(rates_.gpu_dies)) short_of_a_gpu_.insert(*action.device);
  if (!(is_boot || action.step->installs()) || !fault_luck_.chance(is_boot ? rates_.boot_hangs : rates_.install_fails))
    return ModelExecutor::begin(action);
  failing_.insert(action.id);
  return is_boot ? action.allowed : action.takes / 2;
}

std::variant<Success, Failure> InterruptedFleet::finish(const Action& action) {
  if (failing_.erase(action.id) > 0) return Failure{Failure::Kind::passing, "it failed by chance"};
  auto outcome = ModelExecutor::finish(action);
  auto* health = std::get_if<HealthMeasurement>(&std::get<Success>(outcome).measurement);
  if (health != nullptr && short_of_a_gpu_.contains(*action.device)) health->gpus.pop_back();
  if (auto* test = std::get_if<BandwidthMeasurement>(&std::get<Success>(outcome).measurement))
    *test->gigabytes_per_second *= 1 + performance_noise * normal(luck_);
  return outcome;
}

void InterruptedFleet::draw_load(const Action& action) {
  const GpuSpec& gpus = action.profile->role(fleet_[*action.device].role)->gpus;
  const double watts = gpus.count * gpus.watts;
  const Instant end = now() + action.takes;
  load_changes_[now()] += watts;
  load_changes_[end] -= watts;
  for (Instant drop = now() + action.load.sustained + action.pulse_delay; drop < end; drop += action.load.period) {
    load_changes_[drop] -= watts * action.load.depth.fraction();
    load_changes_[std::min(end, drop + action.load.period / 2)] += watts * action.load.depth.fraction();
  }
}

double InterruptedFleet::steepest_minute() const {
  double load = 0;
  double steepest = 0;
  // Each level, with when it ended.
  std::deque<std::pair<Instant, double>> recent;
  for (const auto& [when, change] : load_changes_) {
    recent.emplace_back(when, load);
    load += change;
    while (recent.front().first < when - 60s) recent.pop_front();
    for (const auto& [ended, level] : recent) steepest = std::max(steepest, std::abs(load - level));
  }
  return steepest;
}

}  // namespace podwave::bench
