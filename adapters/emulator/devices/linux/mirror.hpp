#pragma once

#include "adapters/emulator/shell/machine.hpp"
#include "adapters/emulator/upload.hpp"
#include "adapters/emulator/world.hpp"

// Devices that download a file. No socket is opened: every HTTP server holds the site's mirrored files, and no others.
namespace podwave::emulator {

/// Nothing if the server has no such file.
std::optional<Upload> find_on_mirror(const World& world, std::string_view url);
/// A download is as fast as a copy to a switch.
Duration time_to_download(std::uint64_t bytes);

/// The program, on this device.
shell::Job curl(shell::Call& call, World& world, const std::string& device);

}  // namespace podwave::emulator
