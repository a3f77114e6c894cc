#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace podwave::emulator {

/// Expands Slurm's `a,b`, `gpu[001-018,20]` and `rack[0-1]_blade[0-3]`. Empty if it is malformed or too long.
std::optional<std::vector<std::string>> expand_host_list(std::string_view list);
/// The reverse, over the number that ends a name, as Slurm does it: `a1-c[01-18],a2-c[01-03,07]`.
std::string fold_host_list(std::span<const std::string_view> names);

}  // namespace podwave::emulator
