#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::redfish {

/// `redfish.update`: until the image is written, and waits at most for a reset. If the BMC restarts by itself, until
/// it is ready again.
io::Task<Success> update_firmware(Attempt& attempt);
/// For `preflight`.
io::Task<> check_updates(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                         std::vector<std::string>& problems);

}  // namespace podwave::adapters::redfish
