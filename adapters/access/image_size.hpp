#pragma once

#include <filesystem>

#include "adapters/access/failed.hpp"

namespace podwave::adapters {

/// Refuses if the file cannot be read.
inline std::uintmax_t size_of_image(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) refuse("cannot read " + file.string() + ": " + error.message());
  return size;
}

}  // namespace podwave::adapters
