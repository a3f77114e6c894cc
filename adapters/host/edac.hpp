#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "adapters/access/attempt.hpp"
#include "adapters/io/shell.hpp"
#include "orchestrator/measurements.hpp"

// The kernel's count of errors in the host's own memory.
namespace podwave::adapters::host {

/// By the setting `host_memory`.
bool has_edac(const Attempt& attempt);

std::string edac_command(std::string_view controllers = "/sys/devices/system/edac/mc");
/// Summed over the memory controllers. Nothing unless there is one, and both counters of each were read.
std::optional<HostMemory> parse_edac(const io::CommandOutput& output);

}  // namespace podwave::adapters::host
