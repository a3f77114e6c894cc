#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/io/shell.hpp"
#include "adapters/loads/power.hpp"
#include "orchestrator/measurements.hpp"

// What nvidia-smi and the driver print. Columns are found by the header, so any `--format=csv` output will do.
namespace podwave::adapters::nvidia {

/// Health is undecided without these.
constexpr std::string_view essential_fields =
    "index,ecc.errors.uncorrected.volatile.total,remapped_rows.failure,remapped_rows.pending,"
    "clocks_event_reasons.active,fabric.state,fabric.status";
/// Older drivers lack some of these.
constexpr std::string_view wear_fields =
    "remapped_rows.correctable,remapped_rows.uncorrectable,ecc.errors.uncorrected.aggregate.total,"
    "ecc.errors.uncorrected.aggregate.sram.thresholdExceeded,gpu_recovery_action";
constexpr std::string_view power_setting_fields =
    "index,power.limit,power.min_limit,clocks_event_reasons_counters.hw_thermal_slowdown,"
    "clocks_event_reasons_counters.hw_power_brake_slowdown";
constexpr std::string_view power_sample_fields = "index,power.draw,clocks_event_reasons.active";

namespace clock_reasons {
constexpr long hardware_slowdown = 0x8;
constexpr long software_thermal = 0x20;
constexpr long hardware_thermal = 0x40;
constexpr long power_brake = 0x80;
}  // namespace clock_reasons

std::string query_command(std::string_view fields);
/// The field for which nvidia-smi turned the whole query down. It points into `output`.
std::optional<std::string_view> unknown_field(const io::CommandOutput& output);

/// A failed nvidia-smi is a finding: the GPUs that it did list, and its complaint. Nothing if it made no sense.
std::optional<HealthMeasurement> parse_gpu_state(const io::CommandOutput& output);

constexpr std::string_view domain_fields = "index,fabric.clusterUuid";
/// Adds how many GPUs are listed, and their NVLink domain.
void add_domain(std::string_view csv, Observation& found);

using loads::PowerSample;
using loads::PowerSamples;
using loads::PowerSetting;

/// `slowed` is in microseconds.
std::vector<PowerSetting> parse_power_settings(std::string_view csv);
PowerSamples parse_power_samples(std::string_view csv);

constexpr const char* loaded_driver_command = "cat /proc/driver/nvidia/version";
std::optional<std::string> parse_loaded_driver(std::string_view text);

}  // namespace podwave::adapters::nvidia
