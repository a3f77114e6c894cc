#pragma once

#include "plans/loader/load.hpp"

namespace podwave {

/// Also gives the files that the fleet was read from: `file`, and the table that it may name.
Fleet load_fleet(const std::filesystem::path& file, const Profiles& profiles, NamedFiles named, Problems& problems,
                 std::vector<std::filesystem::path>& files);

}  // namespace podwave
