#pragma once

#include <optional>
#include <string>
#include <vector>

#include "adapters/io/shell.hpp"
#include "orchestrator/measurements.hpp"
#include "plans/base/time.hpp"

// The ROCm Validation Suite.
namespace podwave::adapters::amd {

/// The lines of a configuration that holds all GPUs at their power. `workload` is "key=value" words, which replace or
/// join ours; refuses those that would change how long the load runs, or on what.
std::vector<std::string> rvs_configuration(int watts, Duration length, std::string_view workload);

/// By its text, since it exits with 0 when a test fails: each of `gpus` must have a verdict. Nothing if the output
/// makes no sense.
std::optional<TestResult> parse_rvs(const io::CommandOutput& output, std::size_t gpus);

}  // namespace podwave::adapters::amd
