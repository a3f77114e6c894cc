#pragma once

#include <filesystem>
#include <string>

namespace podwave::adapters::redfish {

/// Where a BMC is told to fetch this image.
std::string url_on_mirror(const std::string& folder, const std::filesystem::path& file);

}  // namespace podwave::adapters::redfish
