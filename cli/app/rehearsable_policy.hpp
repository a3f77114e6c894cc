#pragma once

#include <string>
#include <vector>

#include "plans/fleet.hpp"
#include "plans/policy.hpp"

namespace podwave::cli {

/// The policy without the gates that ask the site's own metrics or programs, which a twin does not have.
Policy rehearsable(const Policy& policy);
/// What a rehearsal of this site leaves out, in words.
std::vector<std::string> unrehearsed(const Fleet& fleet, const Policy& policy);

}  // namespace podwave::cli
