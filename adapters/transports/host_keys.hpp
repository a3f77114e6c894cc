#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "adapters/transports/transports.hpp"

namespace podwave::io {

/// The key that a host presents, and how it stands in the known hosts.
struct HostKey {
  Address address;
  /// Its type and its Base64, as in a known_hosts line.
  std::string text;
  std::string fingerprint;
  bool is_known = false;
  /// Of the key that is known for the host instead, or empty.
  std::string known_fingerprint;
};

/// Destroyed like the other transports.
class HostKeys {
 public:
  virtual ~HostKeys() = default;
  /// Exchanges keys and hangs up, so the host's login is not used. That of its jump host is.
  virtual Task<Result<HostKey, Fault>> look(SshHost host) = 0;
};

std::unique_ptr<HostKeys> make_host_keys(Runtime& runtime, const std::filesystem::path& known_hosts,
                                         const Limits& limits = {});

/// Puts these keys in the place of those that the file has for their hosts by name. Patterns, and all that it says of
/// other hosts, stay.
void store_host_keys(const std::filesystem::path& known_hosts, std::span<const HostKey> keys);

}  // namespace podwave::io
