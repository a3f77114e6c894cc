#pragma once

#include "adapters/emulator/shell/call.hpp"
#include "adapters/emulator/site.hpp"
#include "adapters/io/shell.hpp"

// A site's own commands and hooks cannot run on emulated racks. These do instead what the variables ask of them.
namespace podwave::emulator {

/// For a shell that is started with a command of one of the device's `commands`; otherwise nothing.
std::optional<shell::Job> stand_in_on_host(Device& device, const shell::Call& call);

/// Likewise for the programs that run on the controller: such a command, or the hook that installs from outside.
bool stands_in_for(Site& site, const io::Environment& told);
io::Task<io::CommandResult> stand_in(io::Runtime& runtime, Site& site, io::Environment told);

}  // namespace podwave::emulator
