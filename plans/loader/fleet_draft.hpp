#pragma once

#include <filesystem>
#include <string_view>

#include "plans/loader/load.hpp"

namespace podwave {

/// As `load_fleet`, with these bytes in place of `file` and of the table that it names. No named file need exist.
Fleet load_fleet_draft(const std::filesystem::path& file, std::string_view fleet_text, std::string_view table_text,
                       const Profiles& profiles, Problems& problems);

}  // namespace podwave
