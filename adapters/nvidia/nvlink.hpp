#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "orchestrator/measurements.hpp"

namespace podwave::adapters::nvidia {

/// From `nvidia-smi nvlink -s`.
std::vector<GpuLinks> parse_link_states(std::string_view text);

/// Gives the GPUs their counters from `nvidia-smi nvlink -e`, by Hopper's names or Blackwell's. A GPU gets none unless
/// each link that is up has both kinds. Returns the lines worth keeping: all but traffic, corrections and zeros.
std::string add_link_counters(std::string_view text, std::vector<GpuLinks>& gpus);

}  // namespace podwave::adapters::nvidia
