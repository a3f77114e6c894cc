#pragma once

#include <set>
#include <string>

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::nvidia {

/// `nvidia.bandwidth`: nccl-tests over the members' GPUs, as a job on the first of them.
io::Task<Success> measure_bandwidth(Attempt& attempt);

/// The launcher and the test program that a step with these settings runs.
std::set<std::string> bandwidth_programs(const Settings& settings);

}  // namespace podwave::adapters::nvidia
