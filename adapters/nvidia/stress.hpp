#pragma once

#include "adapters/access/attempt.hpp"
#include "adapters/loads/load.hpp"

namespace podwave::adapters::nvidia {

/// `nvidia.stress`: DCGM's `targeted_power` is the load, and `nvidia-smi` samples and pulses it.
io::Task<Success> measure_stress(Attempt& attempt);

loads::LoadCommands load_commands(const loads::Load& load);
/// "GPU 2 was slowed by the power brake", for each GPU that the samples show to have been slowed by its hardware.
std::vector<std::string> slowdowns_in(const loads::LoadSamples& samples);

}  // namespace podwave::adapters::nvidia
