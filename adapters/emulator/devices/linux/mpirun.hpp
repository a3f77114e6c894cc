#pragma once

#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator {

/// What the tests were built for: nccl-tests or rccl-tests.
enum class GpuRuntime { cuda, hip };

/// Open MPI's launcher, for the one program that it finds on the hosts: all_reduce_perf of nccl-tests.
Fitting mpi_tests(GpuRuntime runtime = GpuRuntime::cuda);

}  // namespace podwave::emulator
