#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "adapters/access/json.hpp"
#include "adapters/io/shell.hpp"
#include "adapters/loads/power.hpp"
#include "orchestrator/measurements.hpp"

// What amd-smi prints. Any value may be "N/A", which reads as absent.
namespace podwave::adapters::amd {

struct SmiReply {
  /// By amd-smi's index.
  std::map<int, Json> gpus;
  /// The tool's own, which may come with exit status 0.
  std::string error;

  /// Absent if that GPU is not in the reply.
  [[nodiscard]] Json of(int gpu) const;
};

SmiReply parse_smi(const io::CommandOutput& output);
/// The same command without `--json`.
SmiReply parse_smi_text(std::string_view text);

/// From `metric`: uncorrected errors since the driver was loaded, with those that are deferred.
std::optional<long> uncorrected_errors(const Json& metric);
/// For heat or a power fault, as opposed to the power cap.
std::optional<bool> is_throttled(const Json& metric);
/// The sum of the counters of the same causes.
std::optional<double> time_throttled(const Json& metric);
/// The errors of all of a GPU's XGMI links together.
std::optional<long> xgmi_errors(const Json& metric);
/// From many runs of `metric --power`, of which the last may be cut off.
loads::PowerSamples parse_power_samples(std::string_view text);

/// From `bad-pages` and `static`.
void add_memory_wear(const Json& bad_pages, const Json& facts, GpuState& gpu);
/// From `static`.
loads::PowerSetting power_setting_of(int gpu, const Json& facts);
/// From `firmware`.
std::optional<std::string> firmware_version(const Json& firmware, std::string_view id);

/// From `xgmi -l`: whether each link is up, less those that the board does not use.
std::optional<std::vector<bool>> xgmi_links(const Json& status);
/// From `xgmi -m`.
std::optional<double> xgmi_gigabytes_per_second(const Json& metrics);

/// What follows `amd-smi set -o`, by release.
enum class CapSyntax { watts, type_then_watts, watts_then_type };
/// By what `amd-smi set --help` printed.
CapSyntax cap_syntax_in(std::string_view help);
/// For all GPUs if none is named.
std::string cap_command(CapSyntax syntax, const std::vector<std::string>& gpus, double watts);

}  // namespace podwave::adapters::amd
