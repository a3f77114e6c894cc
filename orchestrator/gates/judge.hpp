#pragma once

#include <span>

#include "orchestrator/gates/verdict.hpp"
#include "orchestrator/measurements.hpp"
#include "plans/fleet.hpp"
#include "plans/profile.hpp"
#include "plans/release.hpp"

namespace podwave {

/// What one device, or a pod, is held to.
struct Standard {
  /// For a pod, that of its trays.
  GpuSpec gpus;
  std::span<const Target* const> targets;
  /// Those of the device's earlier verdicts in this visit, the later over the earlier.
  Marks earlier;
  /// For a pod, the GPUs that take part.
  std::size_t pod_gpus = 0;
  StressRule stress;
  /// Names the devices of alarms. May be null.
  const Fleet* fleet = nullptr;
  /// `targets` also has variants that are for other devices.
  bool has_every_variant = false;
  /// What was noted before the update.
  Traits configuration;
};

/// The mark that a pod-wide test leaves: its gigabytes per second.
constexpr std::string_view bandwidth_mark = "bandwidth";

/// The mark that says how many inventory entries matched a pattern before the update.
inline std::string entries_mark(const std::string& pattern) {
  return "entries " + pattern;
}

/// For the gates of a visit. `performance` only measures there: it passes once it has a figure.
Verdict judge(Gate gate, const Measurement& measurement, const Standard& standard);

}  // namespace podwave
