#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "plans/release.hpp"

namespace podwave::adapters {

/// Nothing for the words that devices put where they know no version.
std::optional<std::string> known_version(std::string_view text);

/// Whether the target speaks of some of these images, and all of those have a version that it accepts.
bool belong_to(const Inventory& images, const Target& target);

}  // namespace podwave::adapters
