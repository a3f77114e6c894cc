#pragma once

#include <filesystem>
#include <memory>

#include "adapters/io/http.hpp"
#include "adapters/io/runtime.hpp"
#include "adapters/io/shell.hpp"

// The real network and real processes. Each needs a real runtime, and is destroyed after its `shutdown` and before it.
namespace podwave::io {

/// An empty `ca_file` means the system's certificate authorities.
std::unique_ptr<Http> make_https_client(Runtime& runtime, const std::filesystem::path& ca_file);
/// An empty `known_hosts` means the user's and the system's.
std::unique_ptr<Ssh> make_ssh_client(Runtime& runtime, const std::filesystem::path& known_hosts);
std::unique_ptr<Programs> make_local_programs(Runtime& runtime);

}  // namespace podwave::io
