#pragma once

#include "adapters/emulator/blueprint.hpp"

// The NVSwitches of an 8-GPU server are set up by a service on its host.
namespace podwave::emulator {

/// It starts only beside a driver of its own version. It follows the fitting that has the packages.
Fitting fabric_manager();
/// The GPUs are in it while that service runs, from a while after the boot.
std::unique_ptr<Fabric> baseboard_fabric(Pod& pod);

}  // namespace podwave::emulator
