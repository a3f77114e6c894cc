#pragma once

#include <memory>

#include "adapters/emulator/endpoints.hpp"
#include "adapters/io/runtime.hpp"

// Transports that reach emulated hosts without a socket. They charge an upload by its size and read only its head.
namespace podwave::emulator {

/// A body has no name on the wire, but a rehearsal knows a site's real images only by theirs.
constexpr std::string_view rehearsed_name_header = "x-rehearsed-file";

std::unique_ptr<io::Http> make_in_process_http(io::Runtime& runtime, Endpoints& endpoints);
std::unique_ptr<io::Ssh> make_in_process_ssh(io::Runtime& runtime, Endpoints& endpoints);

}  // namespace podwave::emulator
