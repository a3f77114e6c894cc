#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace podwave::importing {

/// The hosts of one of Slurm's hostlists. Throws InputError if it is badly written.
std::vector<std::string> expand_hostlist(std::string_view text);

}  // namespace podwave::importing
