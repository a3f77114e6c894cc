#pragma once

#include <optional>
#include <string>

#include "adapters/access/peers.hpp"

namespace podwave::adapters {

/// Why a notice did not arrive, if it did not.
using DeliveryFailure = std::optional<std::string>;

/// Posts JSON that Slack takes, and tries a few times. Neither of these gives away any part of a URL from a file.
io::Task<DeliveryFailure> post_to_webhook(Peers& peers, const Recipient& recipient, const Notice& notice);
std::string name_of_webhook(const Recipient& recipient);

}  // namespace podwave::adapters
