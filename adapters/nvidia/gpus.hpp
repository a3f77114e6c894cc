#pragma once

#include "adapters/operations.hpp"

// What is measured on a host's GPUs. The gates judge it.
namespace podwave::adapters::nvidia {

/// `nvidia.gpu_state`: quick, and harmless under jobs.
io::Task<Success> measure_gpu_state(Attempt& attempt);
/// `nvidia.health`: DCGM as a job, and then the same.
io::Task<Success> measure_health(Attempt& attempt);
/// `nvidia.links`: only reads.
io::Task<Success> measure_links(Attempt& attempt);

}  // namespace podwave::adapters::nvidia
