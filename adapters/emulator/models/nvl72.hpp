#pragma once

#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator::models {

/// A rack of 18 compute trays and 9 NVLink switch trays, with no power shelves.
Blueprint nvl_rack(Model model, const GpuModel& gpu);

}  // namespace podwave::emulator::models
