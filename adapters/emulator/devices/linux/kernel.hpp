#pragma once

#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator {

/// What a compute host's kernel shows: its log, and its files under /proc and /sys.
Fitting linux_kernel();

}  // namespace podwave::emulator
