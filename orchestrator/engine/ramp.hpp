#pragma once

#include <deque>

#include "plans/policy.hpp"

namespace podwave {

/// A stress test, as the site's supply sees it.
struct Load {
  Instant start;
  double watts = 0;
  StressRule rule;
};

/// The most that booked loads can raise, and drop, the site's draw in each window of 60 s. It supposes the worst: that
/// nothing offsets anything else, that each load is a little late, and that all pulses fall together.
class Ramp {
 public:
  /// A load that has not begun so long after its booking is booked anew.
  static constexpr Duration lateness = std::chrono::seconds{10};

  [[nodiscard]] bool has_room(const Load& load, Power limit) const;
  void book(const Load& load);
  void forget_before(Instant now);
  /// The time between loads of this size at which they just keep to the limit.
  static Duration spacing(double watts, const StressRule& rule, Power limit);

 private:
  struct Swing {
    double rise = 0;
    double drop = 0;
  };

  template <class Use>
  static void for_each_window(const Load& load, Use use);

  /// By the tick at which a window begins, from `first_` on.
  std::deque<Swing> windows_;
  Duration::rep first_ = 0;
};

}  // namespace podwave
