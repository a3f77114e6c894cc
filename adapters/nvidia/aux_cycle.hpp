#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::nvidia {

/// `nvidia.aux_cycle`: cuts all of the tray's power, which activates its firmware.
io::Task<Success> cycle_aux_power(Attempt& attempt);

}  // namespace podwave::adapters::nvidia
