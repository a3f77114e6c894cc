#pragma once

#include <map>
#include <optional>
#include <vector>

// What any vendor's tool says of its GPUs' power.
namespace podwave::adapters::loads {

struct PowerSetting {
  int index = 0;
  std::optional<double> limit;
  std::optional<double> least_limit;
  /// How long heat or a power fault have slowed it so far, in the vendor's own unit.
  std::optional<double> slowed;
};
using GpuSettings = std::vector<PowerSetting>;

struct PowerSample {
  std::optional<double> watts;
  /// The vendor's own bits.
  long clock_reasons = 0;
};
/// By GPU, in the order they were taken.
using PowerSamples = std::map<int, std::vector<PowerSample>>;

/// Watts by GPU.
using PowerLimits = std::map<int, double>;

}  // namespace podwave::adapters::loads
