#pragma once

#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator {

/// Open MPI's launcher, for the one program that it finds on the hosts: all_reduce_perf of nccl-tests.
Fitting mpi_tests();

}  // namespace podwave::emulator
