#include "orchestrator/gates/verdict.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

/// A load that stays below this share of the GPU's rating has tested nothing.
constexpr double least_share_of_rated_power = 0.75;
/// Tools round a link's speed differently.
constexpr double least_share_of_link_speed = 0.99;

/// Collects findings. The worst kind wins, and the first failure names the fault.
class Findings {
 public:
  void fail(std::string fault, std::string detail) {
    if (failures_.empty()) fault_ = std::move(fault);
    failures_.push_back(std::move(detail));
  }
  void doubt(std::string detail) { doubts_.push_back(std::move(detail)); }

  Verdict verdict(std::string if_passed) && {
    if (!failures_.empty()) return {Verdict::Kind::fail, std::move(fault_), join(failures_, "; ")};
    if (!doubts_.empty()) return {Verdict::Kind::undecided, {}, join(doubts_, "; ")};
    return {Verdict::Kind::pass, {}, std::move(if_passed)};
  }

 private:
  std::string fault_;
  std::vector<std::string> failures_;
  std::vector<std::string> doubts_;
};

std::string with_detail(std::string summary, const std::string& detail) {
  return detail.empty() ? summary : summary.append(": ").append(detail);
}

void check_tests(const std::vector<TestResult>& tests, Findings& findings) {
  for (const TestResult& test : tests) {
    if (test.status == TestResult::Status::failed) {
      findings.fail(test.name + " test failed", with_detail(test.name + " test failed", test.detail));
    } else if (test.status == TestResult::Status::not_run) {
      findings.doubt(with_detail(test.name + " test did not run", test.detail));
    }
  }
}

void check_gpu_count(std::size_t seen, const GpuSpec& spec, const std::string& complaint, Findings& findings) {
  if (seen == static_cast<std::size_t>(spec.count)) return;
  findings.fail("GPUs missing", with_detail(fmt::format("{} of {} GPUs answer", seen, spec.count), complaint));
}

Verdict judge_versions(const Observation& seen, const Standard& standard) {
  Findings findings;
  if (seen.state != Observation::State::read) findings.doubt(seen.error);
  std::vector<std::string> confirmed;
  for (const Target* target : standard.targets) {
    if (target->is_met_by(seen.inventory)) {
      confirmed.push_back(fmt::format("{} runs {}", target->component, join(target->running_versions(seen.inventory))));
    } else if (seen.state == Observation::State::read || target->can_judge(seen.inventory)) {
      findings.fail("wrong version of " + target->component, join(target->misses(seen.inventory)));
    }
  }
  return std::move(findings).verdict(confirmed.empty() ? "nothing was changed" : join(confirmed, "; "));
}

Verdict judge_health(const HealthMeasurement& health, const Standard& standard) {
  Findings findings;
  check_gpu_count(health.gpus.size(), standard.gpus, health.complaint, findings);
  for (const GpuState& gpu : health.gpus) {
    const auto check = [&](std::optional<bool> is_wrong, std::string_view fault) {
      if (!is_wrong) {
        findings.doubt(fmt::format("GPU {}: cannot rule out {}", gpu.index, fault));
      } else if (*is_wrong) {
        findings.fail(std::string{fault}, fmt::format("GPU {} has {}", gpu.index, fault));
      }
    };
    check(gpu.uncorrected_errors ? std::optional{*gpu.uncorrected_errors > 0} : std::nullopt,
          "uncorrected memory errors");
    check(gpu.row_remap_failed, "a failed row remap");
    check(gpu.row_remap_pending, "a pending row remap");
    check(gpu.throttled, "a thermal or power slowdown");
    check(gpu.fabric_joined ? std::optional{!*gpu.fabric_joined} : std::nullopt, "no place in the fabric");
  }
  check_tests(health.tests, findings);
  return std::move(findings).verdict(
      fmt::format("{} healthy, {} passed", count_of(health.gpus.size(), "GPU"), count_of(health.tests.size(), "test")));
}

Verdict judge_links(const LinkMeasurement& links, const Standard& standard) {
  const GpuSpec& spec = standard.gpus;
  Findings findings;
  check_gpu_count(links.gpus.size(), spec, {}, findings);
  for (const GpuLinks& gpu : links.gpus) {
    const auto& speeds = gpu.gigabytes_per_second;
    if (speeds.size() < static_cast<std::size_t>(spec.links)) {
      findings.fail("links down", fmt::format("GPU {} lists {} of {} links", gpu.index, speeds.size(), spec.links));
    }
    for (std::size_t link = 0; link < speeds.size(); ++link) {
      if (speeds[link] <= 0) {
        findings.fail("links down", fmt::format("GPU {} link {} is down", gpu.index, link));
      } else if (!(speeds[link] >= spec.link_gigabytes_per_second * least_share_of_link_speed)) {
        findings.fail("slow links", fmt::format("GPU {} link {} runs at {} GB/s, not {}", gpu.index, link, speeds[link],
                                                spec.link_gigabytes_per_second));
      }
    }
  }
  check_tests(links.tests, findings);
  return std::move(findings).verdict(fmt::format("{} links on each of {} at {} GB/s", spec.links,
                                                 count_of(links.gpus.size(), "GPU"), spec.link_gigabytes_per_second));
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

Verdict judge_stress(const StressMeasurement& stress, const Standard& standard) {
  const double least = standard.gpus.watts * least_share_of_rated_power;
  Findings findings;
  check_tests(stress.tests, findings);
  const bool load_ran = std::ranges::count(stress.tests, TestResult::Status::not_run, &TestResult::status) == 0;
  std::vector<double> held;
  for (const GpuPower& gpu : stress.gpus) {
    if (gpu.watts.empty()) continue;
    held.push_back(median(gpu.watts));
    if (load_ran && !(held.back() >= least)) {
      findings.fail("power not sustained",
                    fmt::format("GPU {} held {:.0f} W, below {:.0f}", gpu.index, held.back(), least));
    }
  }
  if (held.size() < static_cast<std::size_t>(standard.gpus.count)) {
    findings.doubt(fmt::format("power was sampled on {} of {} GPUs", held.size(), standard.gpus.count));
  }
  return std::move(findings).verdict(fmt::format("every GPU held {:.0f} W or more; {:.0f} is the least",
                                                 held.empty() ? 0 : std::ranges::min(held), least));
}

template <class Expected>
Verdict judge_as(const Measurement& measurement, const Standard& standard,
                 Verdict (*judge_it)(const Expected&, const Standard&)) {
  const auto* expected = std::get_if<Expected>(&measurement);
  if (expected == nullptr) return {Verdict::Kind::undecided, {}, "nothing was measured"};
  return judge_it(*expected, standard);
}

}  // namespace

Verdict judge(Gate gate, const Measurement& measurement, const Standard& standard) {
  switch (gate) {
    case Gate::versions:
      return judge_as(measurement, standard, judge_versions);
    case Gate::links:
      return judge_as(measurement, standard, judge_links);
    case Gate::stress:
      return judge_as(measurement, standard, judge_stress);
    case Gate::before:
    case Gate::health:
      break;
  }
  return judge_as(measurement, standard, judge_health);
}

}  // namespace podwave
