#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::nvidia {

/// `host.shutdown`: gracefully if the operating system runs and will stop, else by force.
io::Task<Success> shut_down_host(Attempt& attempt);
/// `nvidia.aux_cycle`: cuts all of the tray's power, which activates its firmware.
io::Task<Success> cycle_aux_power(Attempt& attempt);
/// `nvidia.boot`: until the host answers and its GPUs have had their time to join the fabric.
io::Task<Success> boot_host(Attempt& attempt);

}  // namespace podwave::adapters::nvidia
