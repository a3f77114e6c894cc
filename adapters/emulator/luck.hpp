#pragma once

#include <cmath>
#include <numbers>
#include <string_view>

#include "adapters/emulator/benchmark.hpp"
#include "plans/base/random.hpp"

namespace podwave::emulator {

/// One part's own stream of faults, so that what happens to it does not depend on its neighbours.
class Luck {
 public:
  using Rate = double benchmark::FaultRates::*;

  Luck(const benchmark::FaultRates& rates, std::uint64_t seed, std::string_view name)
      : rates_(&rates), random_(seed, name) {}

  bool strikes(Rate rate) { return random_.chance(rates_->*rate); }
  /// The factor by which one duration differs from the table's.
  double spread() { return 1 + random_.between(-rates_->duration_spread, rates_->duration_spread); }
  Duration vary(Duration usual) { return scaled(usual, spread()); }
  /// The factor by which one measurement of performance is off. It is normal, by Box and Muller's method.
  double performance() {
    const double radius = std::sqrt(-2 * std::log1p(-random_.between(0, 1)));
    return 1 + rates_->performance_spread * radius * std::cos(random_.between(0, 2 * std::numbers::pi));
  }

  struct Install {
    Duration takes;
    bool fails;
  };
  /// An install that fails does so half-way, and the next one works.
  Install install(Duration usual) {
    last_install_failed_ = strikes(&benchmark::FaultRates::install_fails) && !last_install_failed_;
    return {vary(usual) / (last_install_failed_ ? 2 : 1), last_install_failed_};
  }

 private:
  const benchmark::FaultRates* rates_;
  Random random_;
  bool last_install_failed_ = false;
};

}  // namespace podwave::emulator
