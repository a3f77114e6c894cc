#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::pensando {

/// `nicctl.update`.
io::Task<Success> update_cards(Attempt& attempt);
/// `nicctl.reset`.
io::Task<Success> reset_cards(Attempt& attempt);

/// For `preflight`: the spelling of the release's versions, the tools that will be there, and room for the image.
io::Task<> check_update(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                        std::vector<std::string>& problems);

}  // namespace podwave::adapters::pensando
