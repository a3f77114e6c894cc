#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace podwave::test {

/// Makes CTest report the running test as skipped. The test should return next.
void skip(std::string_view reason);

/// A file or folder among the captures of real machines, which are not part of the project. Skips if it is absent.
std::optional<std::filesystem::path> capture_or_skip(const std::filesystem::path& name);

}  // namespace podwave::test
