#pragma once

#include "adapters/emulator/devices/tray_part.hpp"

namespace podwave::emulator {

/// The cards among the tray's items, and `mst` and `flint` to work on them.
std::unique_ptr<HostSoftware> make_firmware_tools(Host& host, int connectx_generation);

}  // namespace podwave::emulator
