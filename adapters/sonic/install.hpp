#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::sonic {

/// `sonic.copy`.
io::Task<Success> copy_image(Attempt& attempt);
/// `sonic.install`. Whatever comes of it, the tray's next boot is left to the image that runs.
io::Task<Success> install_image(Attempt& attempt);

/// For `preflight`: room for the image.
io::Task<> check_copy(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                      std::vector<std::string>& problems);

}  // namespace podwave::adapters::sonic
