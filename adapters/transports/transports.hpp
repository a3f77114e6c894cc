#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>

#include "adapters/io/http.hpp"
#include "adapters/io/runtime.hpp"
#include "adapters/io/shell.hpp"
#include "adapters/io/system.hpp"

// The real network and real processes. Each needs a real runtime, and is destroyed after its `shutdown` and before it.
namespace podwave::io {

/// Times are real, whatever the site's clock.
struct Limits {
  /// The process's limit. Each transport keeps to a share of it and queues what is beyond; a request's time-out counts
  /// from the end of that wait.
  std::size_t open_files = claim_open_files();
  /// For a reply or a command's output. A longer one is lost, never cut short.
  std::size_t reply_bytes = std::size_t{32} << 20;
  /// For a connection with its handshake and login, if the request's own time-out is longer.
  std::chrono::seconds connecting{45};
  /// For an upload that makes no progress.
  std::chrono::seconds stalling{120};
  /// For a connection that is kept for later use.
  std::chrono::seconds idling{120};
  /// From a host's first handshake, for resuming its TLS session, which skips the check of its certificate's issuer
  /// and dates.
  std::chrono::seconds resuming{3600};
  /// How many hosts' TLS sessions are kept. They take memory, but no open file.
  std::size_t tls_sessions = 16384;
  /// How many more hosts than it holds connections a pool serves, before it is replaced.
  std::size_t hosts_beyond_pool = 4096;
};

/// An empty `ca_file` means the system's certificate authorities.
std::unique_ptr<Http> make_https_client(Runtime& runtime, const std::filesystem::path& ca_file,
                                        const Limits& limits = {});
/// Given the fingerprint of the certificate that an address presents, returns the one that it must present.
using PinOf = std::function<std::string(const Address& address, const std::string& presented)>;
/// Trusts pins instead of authorities. It asks after each handshake, before anything of the request is sent.
std::unique_ptr<Http> make_pinning_https_client(Runtime& runtime, PinOf pin_of, const Limits& limits = {});
/// An empty `known_hosts` means the user's and the system's.
std::unique_ptr<Ssh> make_ssh_client(Runtime& runtime, const std::filesystem::path& known_hosts,
                                     const Limits& limits = {});
std::unique_ptr<Programs> make_local_programs(Runtime& runtime, const Limits& limits = {});

}  // namespace podwave::io
