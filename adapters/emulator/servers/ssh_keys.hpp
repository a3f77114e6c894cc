#pragma once

#include <cstdint>
#include <filesystem>

#include <libssh/libssh.h>

#include "adapters/io/system.hpp"

namespace podwave::emulator {

using SshKey = io::Owned<ssh_key_struct, ssh_key_free>;

void write_ssh_keys(const std::filesystem::path& folder, std::uint16_t port);

/// These throw InputError if the file is missing or damaged.
SshKey read_host_key(const std::filesystem::path& folder);
SshKey read_login_key(const std::filesystem::path& folder);

}  // namespace podwave::emulator
