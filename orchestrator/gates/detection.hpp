#pragma once

#include "orchestrator/gates/rate_ratio.hpp"
#include "plans/fleet.hpp"
#include "plans/plan.hpp"

// What a plan's gates will probably catch, by the expected growth of their tests. That errs on the late side of
// the median rollout.
namespace podwave {

/// How much a pod's change in performance is taken to vary.
constexpr double assumed_noise = 0.01;

/// When a flaw of one size shows.
struct Discovery {
  /// A share of trays, a share of performance, or a ratio of interruption rates.
  double size = 0;
  /// With its bake. Empty if the rollout ends first.
  std::optional<std::size_t> wave;
  /// How many of the platform's pods have been updated by then.
  std::size_t pods = 0;
};

/// A `require: clear` that a good release would probably not meet.
struct UnmetClearance {
  Gate gate{};
  std::size_t wave = 0;
};

struct Detection {
  std::string platform;
  /// The gates that judge each pod by itself, and so guard the first.
  std::vector<Gate> pod_gates;
  std::vector<Discovery> tray_failures;
  /// Empty if the gate is off, or has nothing to measure with.
  std::vector<Discovery> losses;
  /// Empty if the gate is off. It supposes that there is a source of events, and that all GPUs are busy.
  std::vector<Discovery> interruptions;
  /// The ratio of interruption rates that is ruled out at the end, for a good release.
  std::optional<double> ruled_out;
  std::vector<UnmetClearance> unmet;
  bool has_holdback = false;
};

/// For each platform of an update that has its forecast.
std::vector<Detection> forecast_detection(const Plan& plan, const Fleet& fleet);

/// How many pods show that the mean lies `margin` to one side of the limit. Empty if `most` do not.
std::optional<std::size_t> pods_to_tell(double margin, double deviation, double miss_chance, std::size_t most);

/// Adds the interruptions to be expected. `*_mtbis` are GPU-hours in units of the usual time between interruptions.
void add_expected(RateRatioTest& test, double ratio, double updated_mtbis, double untouched_mtbis);

}  // namespace podwave
