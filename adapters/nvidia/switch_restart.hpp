#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::nvidia {

/// `nvue.restart`: power-cycles a switch tray, which activates what was installed, and waits until it is ready.
io::Task<Success> restart_switch(Attempt& attempt);
/// `nvidia.switch_power_cycle`: the same through the tray's BMC, which must come back too.
io::Task<Success> power_cycle_switch(Attempt& attempt);
/// `nvue.fabric_ready`: waits until the pod's fabric controller has configured the NVLink domain.
io::Task<Success> await_fabric(Attempt& attempt);

}  // namespace podwave::adapters::nvidia
