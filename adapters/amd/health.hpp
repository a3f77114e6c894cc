#pragma once

#include "adapters/access/attempt.hpp"

// What is measured on a host's GPUs. The gates judge it.
namespace podwave::adapters::amd {

/// `amd.gpu_state`: AMD's admission check, memory and throttling. Quick, and harmless under jobs.
io::Task<Success> measure_gpu_state(Attempt& attempt);
/// `amd.health`: AGFHC as a job, where the host has it, and then the same.
io::Task<Success> measure_health(Attempt& attempt);
/// `amd.vpod`: the tray's vPod, and which of its stations are on.
io::Task<Success> measure_vpod(Attempt& attempt);

}  // namespace podwave::adapters::amd
