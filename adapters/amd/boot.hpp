#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::amd {

/// `amd.await_gpus`: on a host that has booted, waits for amdgpu and then for the fabric. Fails if no GPU starts; a
/// GPU that is missing or stays outside the fabric is left to the health gate.
io::Task<Success> await_gpus(Attempt& attempt);

}  // namespace podwave::adapters::amd
