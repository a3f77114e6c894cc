#include "adapters/emulator/interruptions.hpp"

#include <algorithm>
#include <cmath>

#include "adapters/emulator/devices/compute_tray.hpp"

namespace podwave::emulator {
namespace {

double factor_of(std::optional<BadRelease> release) {
  if (release == BadRelease::mtbi_5x) return 5;
  return release == BadRelease::mtbi_10x ? 10 : 1;
}

/// A release that multiplies the rate needs one to multiply, also on the trays that it is compared with.
double usual_rate(const SiteSpec& spec) {
  const bool is_needed = spec.faults == Faults::none && factor_of(spec.bad_release) > 1;
  return benchmark::rates_of(is_needed ? Faults::standard : spec.faults).interruptions_per_gpu_hour;
}

int gpus_of(const ComputeTray* tray) {
  return tray->host().gpus().model().per_tray;
}

int most_gpus_of(const std::vector<const ComputeTray*>& trays) {
  int most = 0;
  for (const ComputeTray* tray : trays) most = std::max(most, gpus_of(tray));
  return most;
}

}  // namespace

Interruptions::Interruptions(World& world, std::vector<const ComputeTray*> trays)
    : world_(world),
      trays_(std::move(trays)),
      random_(world.spec().seed, "interruptions"),
      factor_(factor_of(world.spec().bad_release)),
      most_gpus_(most_gpus_of(trays_)),
      most_per_hour_(usual_rate(world.spec()) * factor_ * most_gpus_ * static_cast<double>(trays_.size())) {
  if (most_per_hour_ > 0) await_next();
}

void Interruptions::await_next() {
  const double hours = -std::log1p(-random_.between(0, 1)) / most_per_hour_;
  world_.agenda().quietly_at(world_.now() + scaled(std::chrono::hours(1), hours), [this] {
    strike();
    await_next();
  });
}

// Thinning: candidates come at the highest rate, and each tray takes its own rate's share of them.
void Interruptions::strike() {
  const ComputeTray* tray = trays_[random_.next() % trays_.size()];
  const bool is_usual = random_.chance(1 / factor_);
  if (gpus_of(tray) < most_gpus_ && !random_.chance(static_cast<double>(gpus_of(tray)) / most_gpus_)) return;
  if (!tray->was_busy_at(world_.now())) return;
  if (is_usual || tray->suffers(BadRelease::mtbi_5x) || tray->suffers(BadRelease::mtbi_10x)) {
    events_.push_back({world_.now(), tray});
  }
}

std::span<const Interruptions::Event> Interruptions::between(Instant from, Instant to) const {
  return {std::ranges::upper_bound(events_, from, {}, &Event::when),
          std::ranges::upper_bound(events_, std::max(from, to), {}, &Event::when)};
}

}  // namespace podwave::emulator
