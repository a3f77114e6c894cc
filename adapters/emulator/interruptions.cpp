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

}  // namespace

Interruptions::Interruptions(World& world, std::vector<const ComputeTray*> trays)
    : world_(world),
      trays_(std::move(trays)),
      random_(world.spec().seed, "interruptions"),
      factor_(factor_of(world.spec().bad_release)),
      most_per_hour_(usual_rate(world.spec()) * factor_ * gpus_per_tray * static_cast<double>(trays_.size())) {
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
