#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plans/inventory.hpp"

// What adapters measure and gates judge. An empty optional means that it could not be measured.
namespace podwave {

/// One test of a vendor's diagnostic tool.
struct TestResult {
  /// `not_run` covers every way of not finishing a test that was asked for.
  enum class Status { passed, failed, not_run };

  std::string name;
  Status status = Status::not_run;
  std::string detail;
};

struct GpuState {
  int index = 0;
  std::optional<long> uncorrected_errors;
  std::optional<bool> row_remap_failed;
  std::optional<bool> row_remap_pending;
  /// Slowed for heat or power trouble, as opposed to idleness or a set cap.
  std::optional<bool> throttled;
  std::optional<bool> fabric_joined;
};

struct HealthMeasurement {
  /// The GPUs that answered.
  std::vector<GpuState> gpus;
  std::vector<TestResult> tests;
  /// The tool's own words, if it could not list every GPU.
  std::string complaint;
};

struct GpuLinks {
  int index = 0;
  /// By link number; 0 for a link that is down.
  std::vector<double> gigabytes_per_second;
};

struct LinkMeasurement {
  std::vector<GpuLinks> gpus;
  std::vector<TestResult> tests;
};

struct GpuPower {
  int index = 0;
  /// Sampled on the host while the load ran.
  std::vector<double> watts;
};

struct StressMeasurement {
  std::vector<GpuPower> gpus;
  std::vector<TestResult> tests;
};

using Measurement = std::variant<std::monostate, Observation, HealthMeasurement, LinkMeasurement, StressMeasurement>;

}  // namespace podwave
