#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/gates/judges.hpp"

namespace podwave {
namespace {

/// A load that stays below this share of the GPU's rating has tested nothing.
constexpr double least_share_of_rated_power = 0.75;
/// How far a pulse's depth may be from the one asked for, since a load seldom draws all that it may.
constexpr double depth_tolerance = 0.1;

double median(std::vector<double> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

void check_pulses(const GpuPower& gpu, const StressRule& rule, double least_watts, Findings& findings) {
  if (gpu.crests.empty() || gpu.troughs.empty()) {
    return findings.doubt(fmt::format("GPU {}: no pulse was sampled", gpu.index));
  }
  const double lowest_crest = std::ranges::min(gpu.crests);
  findings.show({gpu_figure(gpu.index, "lowest_crest_watts"), lowest_crest, least_watts});
  if (!(lowest_crest >= least_watts)) {
    return findings.fail("power droops under pulses", fmt::format("GPU {} came back to only {:.0f} W, below {:.0f}",
                                                                  gpu.index, lowest_crest, least_watts));
  }
  const double asked = rule.depth.fraction();
  const double depth = 1 - median(gpu.troughs) / median(gpu.crests);
  const double least = std::max(asked - depth_tolerance, asked / 2);
  const double most = asked + depth_tolerance;
  findings.show({gpu_figure(gpu.index, "pulse_depth_percent"), 100 * depth, 100 * least, 100 * most});
  if (depth >= least && depth <= most) return;
  std::string detail = fmt::format("GPU {} pulsed by {:.0f}%, not {:.0f}%", gpu.index, 100 * depth, 100 * asked);
  if (depth > most) return findings.fail("power droops under pulses", std::move(detail));
  findings.doubt(std::move(detail));
}

}  // namespace

Verdict judge_stress(const StressMeasurement& stress, const Standard& standard) {
  const StressRule& rule = standard.stress;
  const double least = standard.gpus.watts * least_share_of_rated_power;
  const bool has_pulses = rule.pulse > Duration::zero();
  Findings findings;
  check_hazards(stress.hazards, standard, findings);
  findings.check_tests(stress.tests);
  if (stress.tests.empty()) findings.doubt("the load left no result");
  // The samples of a load that was cut short say nothing about the GPUs.
  const bool load_ran = stress.hazards.alarms.empty() && stress.hazards.unread.empty() && !stress.tests.empty() &&
                        std::ranges::count(stress.tests, TestResult::Status::not_run, &TestResult::status) == 0;
  std::vector<double> held;
  for (const GpuPower& gpu : stress.gpus) {
    if (gpu.watts.empty()) continue;
    held.push_back(median(gpu.watts));
    findings.show({gpu_figure(gpu.index, "sustained_watts"), held.back(), least});
    if (!load_ran) continue;
    if (!(held.back() >= least)) {
      findings.fail("power not sustained",
                    fmt::format("GPU {} held {:.0f} W, below {:.0f}", gpu.index, held.back(), least));
    } else if (has_pulses) {
      check_pulses(gpu, rule, least, findings);
    }
  }
  if (load_ran && std::ssize(held) < standard.gpus.count) {
    findings.doubt(fmt::format("power was sampled on {} of {} GPUs", held.size(), standard.gpus.count));
  }
  return std::move(findings).verdict(
      fmt::format("every GPU held {:.0f} W or more{}, with no alarm; {:.0f} W is the least",
                  held.empty() ? 0 : std::ranges::min(held),
                  has_pulses ? fmt::format(" and pulsed by about {:.0f}%", 100 * rule.depth.fraction()) : "", least));
}

}  // namespace podwave
