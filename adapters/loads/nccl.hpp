#pragma once

#include "adapters/io/shell.hpp"
#include "orchestrator/measurements.hpp"

namespace podwave::adapters::loads {

/// Reads a run of a program of nccl-tests or rccl-tests. The figure is the bus bandwidth at the largest size, the mean
/// of out of place and in place. Wrong results, an error of NCCL, CUDA or HIP and a hang fail the test; what kept it
/// from starting does not.
BandwidthMeasurement parse_nccl_test(const io::CommandOutput& output);

}  // namespace podwave::adapters::loads
