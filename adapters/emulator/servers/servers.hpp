#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "adapters/emulator/endpoints.hpp"
#include "adapters/io/runtime.hpp"

// Real HTTPS and SSH in front of emulated hosts, each on its own address in 127.0.0.0/8.
namespace podwave::emulator {

struct Ports {
  std::uint16_t https = 0;
  std::uint16_t ssh = 0;
};

/// Two ports that are free now, outside the range that the kernel gives to outgoing connections.
Ports find_free_ports();

/// Writes a lab's keys into `folder`. Clients need `ca.pem`, `known_hosts` and `id_ed25519`; the rest are the servers'.
void write_lab_keys(const std::filesystem::path& folder, Ports ports);

struct Handshakes {
  std::uint64_t full = 0;
  std::uint64_t resumed = 0;
};

/// Serves while the runtime runs. Destroyed after the runtime's `shutdown`, and before the runtime and the endpoints.
class Servers {
 public:
  virtual ~Servers() = default;
  /// Those of TLS that were completed.
  [[nodiscard]] virtual Handshakes handshakes() const = 0;
};

/// Listens on the loopback interface only. Throws InputError if a port is taken or a key is missing.
std::unique_ptr<Servers> start_servers(io::Runtime& runtime, Endpoints& endpoints,
                                       const std::filesystem::path& key_folder, Ports ports);

}  // namespace podwave::emulator
