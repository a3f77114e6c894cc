#pragma once

#include <algorithm>
#include <cstdint>

#include "adapters/io/descriptor_watch.hpp"

namespace podwave::io {

/// An upload's most bytes per second, turned from site time into real time.
class Pace {
 public:
  Pace(double in_site_time, int speed) : bytes_per_second_(std::clamp(in_site_time * speed, 1.0, 1e15)) {}

  [[nodiscard]] double bytes_per_second() const { return bytes_per_second_; }
  /// At most a week, which every time-out can hold.
  [[nodiscard]] RealClock::duration time_for(std::uint64_t bytes) const {
    using Seconds = std::chrono::duration<double>;
    const Seconds needed{static_cast<double>(bytes) / bytes_per_second_};
    return std::chrono::ceil<RealClock::duration>(std::min<Seconds>(needed, std::chrono::weeks{1}));
  }

 private:
  double bytes_per_second_;
};

}  // namespace podwave::io
