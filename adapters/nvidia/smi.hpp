#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/io/shell.hpp"
#include "orchestrator/measurements.hpp"

// What nvidia-smi and the driver print. Columns are found by the header, so any `--format=csv` output will do.
namespace podwave::adapters::nvidia {

constexpr const char* gpu_state_command =
    "nvidia-smi --query-gpu=index,ecc.errors.uncorrected.volatile.total,remapped_rows.failure,remapped_rows.pending,"
    "clocks_event_reasons.active,fabric.state,fabric.status --format=csv";

/// A failed nvidia-smi is a finding: the GPUs that it did list, and its complaint. Nothing if it made no sense.
std::optional<HealthMeasurement> parse_gpu_state(const io::CommandOutput& output);

/// From a repeated query of `index` and `power.draw`.
std::vector<GpuPower> parse_power_samples(std::string_view csv);

/// From `nvidia-smi nvlink -s`.
std::vector<GpuLinks> parse_link_states(std::string_view text);

/// From /proc/driver/nvidia/version.
std::optional<std::string> parse_loaded_driver(std::string_view text);

}  // namespace podwave::adapters::nvidia
