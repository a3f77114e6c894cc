#pragma once

#include <cstddef>
#include <optional>

#include "plans/base/enum_names.hpp"

// Exact 95% intervals for counts of events that come at a steady rate, each by itself.
namespace podwave::db {

/// An empty end is unbounded.
struct Estimate {
  std::optional<double> value;
  double low = 0;
  std::optional<double> high;
};

struct Tally {
  std::size_t interruptions = 0;
  double gpu_hours = 0;

  /// In GPU-hours. These two need some of those.
  [[nodiscard]] Estimate mtbi() const;
  [[nodiscard]] Estimate per_8000_gpus_a_day() const;
};

/// The rate after, as a multiple of the rate before. Empty unless both have GPU-hours, and one an interruption.
std::optional<Estimate> rate_ratio(const Tally& before, const Tally& after);

enum class TargetStanding { met, missed, undecided };
constexpr auto enum_names(TargetStanding /*tag*/) {
  return words("met", "missed", "undecided");
}

/// Met or missed only if the whole interval is on that side.
TargetStanding compare(const Tally& tally, double target_mtbi);

}  // namespace podwave::db
