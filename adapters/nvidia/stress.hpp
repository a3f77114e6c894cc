#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::nvidia {

/// `nvidia.stress`: the GPUs at their rating and then in pulses, as a job, while the BMCs are watched.
io::Task<Success> measure_stress(Attempt& attempt);

}  // namespace podwave::adapters::nvidia
