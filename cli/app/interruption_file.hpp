#pragma once

#include "orchestrator/records.hpp"

namespace podwave::cli {

/// Reads CSV with the columns time, device or node, and job if it is known. Throws InputError with all its mistakes.
std::vector<Interruption> read_interruptions(const std::filesystem::path& file, const Fleet& fleet, Instant now);

}  // namespace podwave::cli
