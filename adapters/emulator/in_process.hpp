#pragma once

#include <memory>

#include "adapters/emulator/endpoints.hpp"
#include "adapters/io/runtime.hpp"

// Transports that reach emulated hosts without a socket. They charge an upload by its size and read only its head.
namespace podwave::emulator {

std::unique_ptr<io::Http> make_in_process_http(io::Runtime& runtime, Endpoints& endpoints);
std::unique_ptr<io::Ssh> make_in_process_ssh(io::Runtime& runtime, Endpoints& endpoints);

}  // namespace podwave::emulator
