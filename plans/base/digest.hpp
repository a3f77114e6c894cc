#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace podwave {

/// SHA-256, as 64 lower-case hex digits.
std::string sha256(std::string_view bytes);
/// Throws InputError, naming the file, if it cannot be read.
std::string sha256_of_file(const std::filesystem::path& file);

}  // namespace podwave
