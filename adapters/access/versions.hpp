#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "plans/release.hpp"

namespace podwave::adapters {

/// Nothing for the words that devices put where they know no version.
std::optional<std::string> known_version(std::string_view text);

/// Empty unless it is a UUID that names a domain: devices put all zeros or all nines where they are in none.
std::string known_domain(std::string_view text);

/// Notes that this version waits on the entry, unless it is the one that runs there. Returns whether it did.
bool note_inactive(Observation& found, const std::string& id, const std::string& version);

/// Whether the target speaks of some of these images, and all of those have a version that it accepts.
bool belong_to(const Inventory& images, const Target& target);

}  // namespace podwave::adapters
