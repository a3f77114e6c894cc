#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::loads {

/// The pod-wide test: nccl-tests or rccl-tests over the members' GPUs, as a job on the first of them.
Operation bandwidth_operation();

}  // namespace podwave::adapters::loads
