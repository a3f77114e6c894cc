#pragma once

#include "adapters/access/attempt.hpp"
#include "adapters/host/shell.hpp"

namespace podwave::adapters::host {

/// `packages.install`: exact versions through apt, held afterwards.
io::Task<Success> install_packages(Attempt& attempt);
/// Only reads, so it goes by the package lists that the host has. Throws Failed unless apt could install them.
io::Task<> simulate_install(Shell& shell, const Target& target);

}  // namespace podwave::adapters::host
