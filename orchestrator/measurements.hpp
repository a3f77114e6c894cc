#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plans/base/ids.hpp"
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
  /// These last over restarts, so they show memory that is wearing out.
  std::optional<long> remapped_rows;
  std::optional<long> lifetime_uncorrected_errors;
  /// The GPU itself asks for a reset, a reboot or its replacement.
  std::optional<bool> needs_recovery;
};

/// The host's own memory, since it started.
struct HostMemory {
  long corrected_errors = 0;
  long uncorrected_errors = 0;
};

/// A fault that the driver has logged since the host started.
struct DriverFault {
  /// The driver's code for it, which is equal for faults that are alike.
  std::string name;
  /// It calls for a reset or a repair, as opposed to a job's restart or nothing.
  bool is_serious = false;
  std::string text;
};

struct HealthMeasurement {
  /// The GPUs that answered.
  std::vector<GpuState> gpus;
  std::vector<TestResult> tests;
  /// The tool's own words, if it could not list every GPU.
  std::string complaint;
  std::optional<HostMemory> host_memory;
  std::optional<std::vector<DriverFault>> driver_faults;
};

struct LinkCounters {
  /// Errors that reached the link's traffic; not the bit errors that the link corrects as a matter of course.
  long errors = 0;
  long recoveries = 0;
};

struct GpuLinks {
  int index = 0;
  /// By link number; 0 for a link that is down.
  std::vector<double> gigabytes_per_second;
  /// By link number. Empty if they could not be read.
  std::vector<LinkCounters> counters;
  /// Links that the site has switched off, which are held to nothing.
  std::vector<std::size_t> switched_off;
};

struct LinkMeasurement {
  std::vector<GpuLinks> gpus;
  std::vector<TestResult> tests;
};

/// A test of traffic among all of a pod's GPUs.
struct BandwidthMeasurement {
  std::size_t gpus = 0;
  std::optional<double> gigabytes_per_second;
  TestResult test;
};

/// Something that a management controller reports as wrong.
struct Alarm {
  enum class Kind { leak, supply, regulator, temperature, write_protect };

  Kind kind{};
  DeviceId device;
  /// The sensor or part, and its state.
  std::string detail;
  std::optional<double> reading;
  std::optional<double> limit;
};
constexpr auto enum_names(Alarm::Kind /*tag*/) {
  return words("leak", "supply", "regulator", "temperature", "write-protect");
}

struct HazardMeasurement {
  std::vector<Alarm> alarms;
  /// "r001-ps1: timed out", for each device that could not be read.
  std::vector<std::string> unread;
  std::size_t devices = 0;
  std::size_t sensors = 0;
};

struct GpuPower {
  int index = 0;
  /// Sampled on the host while the load was sustained, and at the top and the bottom of each pulse.
  std::vector<double> watts;
  std::vector<double> crests;
  std::vector<double> troughs;
};

struct StressMeasurement {
  std::vector<GpuPower> gpus;
  std::vector<TestResult> tests;
  /// Any alarm has ended the load early.
  HazardMeasurement hazards;
};

/// Checks that need no figures: a switch's ports, a BMC's own word on its server. Any gate of a visit can judge them.
struct CheckMeasurement {
  std::vector<TestResult> tests;
};

/// What an update must leave as it is, such as the group of GPUs that a tray belongs to. A `before` gate notes it, and
/// a `health` gate compares those of its own values that were noted.
struct ConfigurationMeasurement {
  Traits values;
};

using Measurement = std::variant<std::monostate, Observation, HealthMeasurement, LinkMeasurement, BandwidthMeasurement,
                                 HazardMeasurement, StressMeasurement, CheckMeasurement, ConfigurationMeasurement>;

}  // namespace podwave
