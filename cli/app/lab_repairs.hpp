#pragma once

#include <span>

#include "cli/app/lab.hpp"

// What `lab serve` does to the hardware before it starts. Both throw InputError for a device that the lab lacks.
namespace podwave::cli {

/// A new device has the lab's old versions and has never been flashed. The scheduler keeps its node as it was.
void swap_devices(std::span<const std::string> names, emulator::SiteSpec& spec, LabState& state);
/// Each is "DEVICE=KIND".
void add_defects(std::span<const std::string> defects, emulator::SiteSpec& spec);

}  // namespace podwave::cli
