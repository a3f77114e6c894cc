#pragma once

#include "adapters/operations.hpp"

// The service that sets up the NVSwitches of an 8-GPU server. It works only with a driver of exactly its version.
namespace podwave::adapters::nvidia {

/// `nvidia.fabric_manager`: waits for the service, and compares its version with the loaded driver's. Only reads.
io::Task<Success> measure_fabric_manager(Attempt& attempt);

}  // namespace podwave::adapters::nvidia
