#pragma once

#include "plans/fleet.hpp"

namespace podwave::cli {

// The ends of messages about a name that there is not: "; did you mean `p001`?", or nothing.

/// Among pods and devices.
std::string hint_at_hardware(const Fleet& fleet, std::string_view name);
/// Among the files of the site's releases.
std::string hint_at_release(const std::string& file);

}  // namespace podwave::cli
