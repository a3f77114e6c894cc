#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <libssh/libssh.h>

#include "adapters/io/descriptor_watch.hpp"
#include "adapters/io/shell.hpp"
#include "adapters/io/system.hpp"
#include "adapters/transports/tcp.hpp"

namespace podwave::io {

using Key = Owned<ssh_key_struct, ssh_key_free>;

/// As `ssh-keygen -l` prints it.
std::string fingerprint_of(ssh_key key);

/// One connection of libssh's that never blocks. It serves one task at a time.
class SshSession {
 public:
  /// Returns SSH_AGAIN for as long as it wants to be called again.
  using Step = std::function<int()>;

  SshSession(Runtime& runtime, Address address, std::unique_ptr<Descriptor> socket);
  ~SshSession();

  [[nodiscard]] ssh_session get() const { return session_.get(); }
  [[nodiscard]] const Address& address() const { return address_; }
  [[nodiscard]] bool is_open() const;
  /// Null until hands have been shaken.
  [[nodiscard]] Key host_key() const;
  /// Of the host's key in the known hosts, when hands were shaken.
  [[nodiscard]] ssh_known_hosts_e standing() const { return standing_; }
  /// What `repeat` waits on, for a step that has other things to wake it.
  DescriptorWatch& watch() { return watch_; }

  /// Exchanges keys, and returns as `repeat` does.
  Task<int> shake_hands(Deadline deadline);
  /// Returns the step's result; SSH_ERROR if the connection ended first; SSH_AGAIN if the time did.
  Task<int> repeat(Step step, Deadline deadline);
  /// Gives the other tasks a turn.
  Task<> yield() { return watch_.yield(); }
  /// Why `repeat` gave this result, in plain words.
  [[nodiscard]] std::string cause_of(int result) const;

 private:
  void exchange_packets();

  Address address_;
  std::unique_ptr<Descriptor> socket_;
  /// libssh closes its descriptor when it likes, so it has a duplicate and the loop watches the original.
  int duplicate_;
  DescriptorWatch watch_;
  Owned<ssh_session_struct, ssh_free> session_;
  Owned<ssh_event_struct, ssh_event_free> event_;
  ssh_known_hosts_e standing_ = SSH_KNOWN_HOSTS_ERROR;
};

using SessionResult = Result<std::unique_ptr<SshSession>, Fault>;

/// Awaits the connection and exchanges keys. The host's is not verified yet.
Task<SessionResult> greet(Runtime& runtime, Task<SocketResult> connection, SshHost host,
                          std::filesystem::path known_hosts, Deadline deadline);
/// Greets, verifies the host's key and logs in.
Task<SessionResult> log_in(Runtime& runtime, Task<SocketResult> connection, SshHost host,
                           std::filesystem::path known_hosts, Deadline deadline);

}  // namespace podwave::io
