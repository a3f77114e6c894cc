#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::amd {

/// The probe `amd.domain`, which follows the host's: how many GPUs it has and, in a rack, which physical pod they are
/// in and how large that is.
io::Task<> probe_domain(Probing probing);

}  // namespace podwave::adapters::amd
