#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "orchestrator/gates/judges.hpp"
#include "orchestrator/gates/waiver.hpp"
#include "plans/base/text.hpp"

namespace podwave {
namespace {

void check_gpu(const GpuState& gpu, Findings& findings) {
  const auto check = [&](std::optional<bool> is_wrong, std::string_view fault) {
    if (!is_wrong) {
      findings.doubt(fmt::format("GPU {}: cannot rule out {}", gpu.index, fault));
    } else if (*is_wrong) {
      findings.fail(std::string{fault}, fmt::format("GPU {} has {}", gpu.index, fault));
    }
  };
  check(gpu.uncorrected_errors ? std::optional{*gpu.uncorrected_errors > 0} : std::nullopt,
        "uncorrected memory errors");
  check(gpu.row_remap_failed, "a failed repair of its memory");
  check(gpu.row_remap_pending, "a pending repair of its memory");
  check(gpu.throttled, "a thermal or power slowdown");
  check(gpu.fabric_joined ? std::optional{!*gpu.fabric_joined} : std::nullopt, "no place in the fabric");
  // Older drivers cannot tell, and log a fault for the same causes.
  if (gpu.needs_recovery) check(gpu.needs_recovery, "asked for a reset or a repair");

  const auto show = [&](std::string_view name, std::optional<long> count, std::optional<double> most) {
    if (count) findings.show({gpu_figure(gpu.index, name), static_cast<double>(*count), {}, most});
  };
  show("uncorrected_errors", gpu.uncorrected_errors, 0);
  show("remapped_rows", gpu.remapped_rows, {});
  show("lifetime_uncorrected_errors", gpu.lifetime_uncorrected_errors, {});
}

void check_host_memory(const HostMemory& memory, Findings& findings) {
  findings.show({"host.corrected_errors", static_cast<double>(memory.corrected_errors)});
  findings.show({"host.uncorrected_errors", static_cast<double>(memory.uncorrected_errors), {}, 0});
  if (memory.uncorrected_errors <= 0) return;
  findings.fail(
      "uncorrected errors in the host's memory",
      "the host's memory has " + count_of(static_cast<std::size_t>(memory.uncorrected_errors), "uncorrected error"));
}

void check_driver_faults(const std::vector<DriverFault>& faults, Findings& findings) {
  const auto serious = std::ranges::count_if(faults, &DriverFault::is_serious);
  findings.show({"driver.serious_faults", static_cast<double>(serious), {}, 0});
  findings.show({"driver.other_faults", static_cast<double>(std::ssize(faults) - serious)});
  std::set<std::string_view> told;
  for (const DriverFault& fault : faults) {
    if (fault.is_serious && told.insert(fault.name).second) {
      findings.fail(fault.name, fmt::format("the driver logged {}: {}", fault.name, fault.text));
    }
  }
}

}  // namespace

Verdict judge_health(const HealthMeasurement& health, const Standard& standard) {
  Findings findings;
  findings.check_gpu_count(health.gpus.size(), standard.gpus.count, health.complaint);
  for (const GpuState& gpu : health.gpus) check_gpu(gpu, findings);

  const bool is_host_waived = has_waiver(health.tests, host_memory_check);
  if (health.host_memory) {
    check_host_memory(*health.host_memory, findings);
  } else if (!is_host_waived) {
    findings.doubt("the error counters of the host's memory could not be read");
  }
  if (health.driver_faults) {
    check_driver_faults(*health.driver_faults, findings);
  } else {
    findings.doubt("the driver's log could not be read");
  }
  findings.check_tests(health.tests);
  std::size_t tests = 0;
  std::string left_out = is_host_waived ? "; the profile leaves the host's memory unchecked" : "";
  for (const TestResult& test : health.tests) {
    if (!test.name.ends_with(waiver_suffix)) {
      ++tests;
    } else if (!test.detail.empty()) {
      left_out.append("; ").append(test.detail);
    }
  }
  return std::move(findings).verdict(
      fmt::format("{} healthy, {} passed{}", count_of(health.gpus.size(), "GPU"), count_of(tests, "test"), left_out));
}

}  // namespace podwave
