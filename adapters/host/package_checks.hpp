#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::host {

/// What `preflight` asks for `packages.install`. The install is simulated, by the package lists that the host has.
io::Task<> check_packages(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                          std::vector<std::string>& problems);

}  // namespace podwave::adapters::host
