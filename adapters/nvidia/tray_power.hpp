#pragma once

#include "adapters/access/attempt.hpp"
#include "adapters/access/web.hpp"

namespace podwave::adapters::nvidia {

io::Task<std::string> power_off(Attempt& attempt, Web& bmc);
/// `host.shutdown`: gracefully if the operating system runs and will stop, else by force.
io::Task<Success> shut_down_host(Attempt& attempt);
/// `nvidia.boot`: until the host answers and its GPUs have had their time to join the fabric.
io::Task<Success> boot_host(Attempt& attempt);
/// `nvidia.await_gpus`: the same for a host that another step has started.
io::Task<Success> await_gpus(Attempt& attempt);

}  // namespace podwave::adapters::nvidia
