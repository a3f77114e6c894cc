#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::host {

/// `packages.install`: exact versions through apt, held afterwards.
io::Task<Success> install_packages(Attempt& attempt);

}  // namespace podwave::adapters::host
