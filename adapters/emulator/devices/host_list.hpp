#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace podwave::emulator {

/// Expands Slurm's `a,b`, `gpu[001-018,20]` and `rack[0-1]_blade[0-3]`. Empty if it is malformed or too long.
std::optional<std::vector<std::string>> expand_host_list(std::string_view list);

}  // namespace podwave::emulator
