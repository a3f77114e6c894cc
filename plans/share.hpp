#pragma once

#include <cstddef>

namespace podwave {

/// A percentage, kept in hundredths so that 29% of 100 is exactly 29.
struct Share {
  std::size_t basis_points = 0;

  [[nodiscard]] std::size_t of_rounded_down(std::size_t whole) const { return whole * basis_points / 10000; }
  [[nodiscard]] std::size_t of_rounded_up(std::size_t whole) const { return (whole * basis_points + 9999) / 10000; }
  [[nodiscard]] double fraction() const { return static_cast<double>(basis_points) / 10000; }
};

inline constexpr Share hundred_percent{10000};

}  // namespace podwave
