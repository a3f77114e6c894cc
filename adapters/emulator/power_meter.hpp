#pragma once

#include <cstdint>
#include <deque>

#include "plans/base/time.hpp"

namespace podwave::emulator {

/// A load, and how far it has moved within the last minute. A change costs the same however many came before it.
class PowerMeter {
 public:
  /// Returns how far the load now is from the minute's lowest if it rose, and from its highest if it fell.
  std::int64_t add(Instant now, std::int64_t watts);

 private:
  struct Level {
    Instant until;
    std::int64_t watts;
  };

  std::int64_t watts_ = 0;
  Instant changed_at_ = Instant::min();
  /// The levels that no later one has undercut, and those that none has topped. The extreme is in front.
  std::deque<Level> lows_;
  std::deque<Level> highs_;
};

}  // namespace podwave::emulator
