#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "plans/base/time.hpp"

namespace podwave {

/// A weekly time for maintenance, by the clocks of its zone. If `to` is not after `from`, it ends on the next day.
struct Window {
  /// The days on which it begins, from Monday.
  std::bitset<7> days;
  std::chrono::minutes from{};
  std::chrono::minutes to{};
  std::string zone;
};

/// A time in which no pod is taken.
struct Freeze {
  std::string name;
  Instant from;
  Instant to;
};

enum class Freezes { kept, crossed };

struct Calendar {
  /// With none, any time will do. Windows that touch or overlap are one.
  std::vector<Window> windows;
  std::vector<Freeze> freezes;

  /// The first moment from `from` on at which work of this length lies within the windows and outside the freezes.
  /// Empty if there never is one.
  [[nodiscard]] std::optional<Instant> earliest_start(Instant from, Duration length, Freezes freezing) const;
  /// A freeze that overlaps that time, or null.
  [[nodiscard]] const Freeze* freeze_during(Instant from, Duration length) const;
};

}  // namespace podwave
