#pragma once

#include <memory>
#include <optional>
#include <string>

#include <libssh/callbacks.h>

#include "adapters/transports/ssh_session.hpp"

namespace podwave::io {

/// Carries bytes both ways between a local socket and a direct-tcpip channel, and never waits.
class Tunnel {
 public:
  /// Shared with the task that asked for the tunnel, which may give up first.
  struct Opening {
    explicit Opening(Runtime& runtime) : watch(runtime) {}

    bool is_settled = false;
    /// Its message is only the cause.
    std::optional<Fault> failure;
    DescriptorWatch watch;
  };

  /// Takes the socket over. It is cut off if the target sends `backlog_limit` bytes that nobody reads.
  Tunnel(SshSession& jump, Address target, int socket, std::shared_ptr<Opening> opening, std::size_t backlog_limit);
  ~Tunnel();
  Tunnel(const Tunnel&) = delete;
  Tunnel& operator=(const Tunnel&) = delete;

  /// The socket may have become readable or writable, or its other end has been closed.
  void note_activity(bool is_closed);
  /// Does some of what can be done now, and returns whether more can.
  bool advance();
  [[nodiscard]] int socket() const { return socket_.get(); }
  [[nodiscard]] bool is_opening() const { return !opening_->is_settled; }
  [[nodiscard]] bool is_over() const { return is_over_; }

 private:
  void try_to_open();
  void settle(std::optional<Fault> failure);
  bool pass_outwards();
  void pass_inwards();

  SshSession& jump_;
  Address target_;
  Descriptor socket_;
  std::shared_ptr<Opening> opening_;
  std::size_t backlog_limit_;
  ssh_channel_callbacks_struct callbacks_{};
  Owned<ssh_channel_struct, ssh_channel_free> channel_;

  std::string outwards_;
  std::string inwards_;
  bool may_be_readable_ = true;
  bool target_has_ended_ = false;
  bool is_over_ = false;
};

}  // namespace podwave::io
