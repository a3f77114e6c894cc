#pragma once

#include <span>
#include <vector>

#include "plans/base/random.hpp"
#include "plans/base/time.hpp"

namespace podwave::emulator {

class ComputeTray;
class World;

/// The moments at which a GPU interrupts its job. One stream serves the whole site and never wakes the runtime.
class Interruptions {
 public:
  struct Event {
    Instant when;
    const ComputeTray* tray;
  };

  Interruptions(World& world, std::vector<const ComputeTray*> trays);

  [[nodiscard]] const std::vector<const ComputeTray*>& trays() const { return trays_; }
  /// Those after `from` and up to `to`, in order.
  [[nodiscard]] std::span<const Event> between(Instant from, Instant to) const;

 private:
  void await_next();
  void strike();

  World& world_;
  std::vector<const ComputeTray*> trays_;
  Random random_;
  /// How many times as often a tray on the bad release is struck.
  double factor_;
  int most_gpus_;
  /// For the site, if every tray had that many GPUs, were busy and ran the bad release.
  double most_per_hour_;
  std::vector<Event> events_;
};

}  // namespace podwave::emulator
