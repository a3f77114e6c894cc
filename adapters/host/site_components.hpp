#pragma once

#include "adapters/operations.hpp"

// Components that a profile reads and updates by the site's own commands.
namespace podwave::adapters::host {

/// `command.version`: an entry for each of the role's components that has a `version` command.
io::Task<> probe_by_command(Probing probing);
/// `command.install` and `command.activate`. Neither runs its command again unless that is known to have ended.
io::Task<Success> install_by_command(Attempt& attempt);
io::Task<Success> activate_by_command(Attempt& attempt);

std::vector<std::string> command_tools(const Prospect& prospect);
io::Task<> check_commands(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                          std::vector<std::string>& problems);

}  // namespace podwave::adapters::host
