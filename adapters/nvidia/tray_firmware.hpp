#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::nvidia {

/// `nvidia.stage`: writes a package so that no reboot activates it.
io::Task<Success> stage_package(Attempt& attempt);
/// `nvidia.install`: writes a package, or arms a staged one, so that the next AUX cycle activates it.
io::Task<Success> install_package(Attempt& attempt);

}  // namespace podwave::adapters::nvidia
