#pragma once

#include "adapters/emulator/blueprint.hpp"
#include "adapters/emulator/package.hpp"

// The firmware of NVIDIA's compute and switch trays, and the packages that hold it.
namespace podwave::emulator {

Fitting nvidia_tray_firmware(Model model);
Fitting nvidia_switch_firmware(Model model);

/// The image that `package` holds for `item`, or null.
const Package::Component* image_for(const Package& package, Model model, const Item& item);

}  // namespace podwave::emulator
