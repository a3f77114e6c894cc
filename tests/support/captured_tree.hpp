#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace podwave::test {

/// What a captured BMC said to a GET of this target, whatever its query. Nothing if that was not captured.
std::optional<std::string> captured_body(const std::filesystem::path& folder, std::string_view target);

}  // namespace podwave::test
