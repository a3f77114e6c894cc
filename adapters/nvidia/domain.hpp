#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::nvidia {

/// The probe `nvidia.domain`, which follows the host's: how many GPUs it has, and which NVLink domain they are in.
io::Task<> probe_domain(Probing probing);

}  // namespace podwave::adapters::nvidia
