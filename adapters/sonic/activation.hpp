#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::sonic {

/// `sonic.activate`. A new image gets one boot, and becomes the default only if it passes its check. A rollback's
/// becomes the default at once.
io::Task<Success> activate_image(Attempt& attempt);

/// For `preflight`: the fabric manager could do without the tray.
io::Task<> check_quorum(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                        std::vector<std::string>& problems);

}  // namespace podwave::adapters::sonic
