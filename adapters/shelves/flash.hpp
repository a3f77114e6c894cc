#pragma once

#include <filesystem>
#include <string>

#include "adapters/access/attempt.hpp"
#include "adapters/access/json.hpp"

namespace podwave::adapters::shelves {

/// `shelf.flash`: pushes the image, which activates itself, and returns once the shelf runs it.
io::Task<Success> flash_shelf(Attempt& attempt);

/// Why this update service takes no image from podwave; empty if it does.
std::string obstacle_in(const Json& service);
/// Throws Failed unless it would take this one.
void require_push(const Json& service, const std::filesystem::path& file);

}  // namespace podwave::adapters::shelves
