#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::redfish {

/// `redfish.health`: the BMC's own word on itself, its host and its baseboard.
io::Task<Success> measure_health(Attempt& attempt);

}  // namespace podwave::adapters::redfish
