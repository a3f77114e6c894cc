#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/app/site.hpp"

namespace podwave::cli {

/// What one address presents now to prove who it is, beside what the site trusts there.
struct Identity {
  enum class Kind { certificate, host_key, jump_host_key };

  Kind kind{};
  Address address;
  /// Those that are reached at or through it.
  std::vector<DeviceId> devices;
  /// Fingerprints. `trusted` is empty if the address is unknown.
  std::string presented;
  std::string trusted;
  /// A host key, as in a known_hosts line.
  std::string key;
  /// Why it could not be seen, or empty.
  std::string trouble;
};
constexpr auto enum_names(Identity::Kind /*tag*/) {
  return words("certificate", "host key", "jump host key");
}

/// These store nothing, and send no credential to what they look at. Certificates count only where the site pins them.
std::vector<Identity> look_at_jump_hosts(Site& site, std::span<const DeviceId> devices);
std::vector<Identity> look_at_devices(Site& site, std::span<const DeviceId> devices);

}  // namespace podwave::cli
