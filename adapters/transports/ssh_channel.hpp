#pragma once

#include <optional>
#include <string>

#include <libssh/callbacks.h>

#include "adapters/transports/ssh_session.hpp"

namespace podwave::io {

/// Sends as much of `bytes` as the peer takes now, and removes that from them.
void write_within_window(ssh_channel channel, std::string& bytes);
/// Comes before a channel with callbacks is freed.
void let_go_of(ssh_channel channel, ssh_channel_callbacks_struct& callbacks);

/// One command or subsystem on a session, which must outlive it.
class SshChannel {
 public:
  SshChannel(SshSession& session, std::size_t output_limit);
  ~SshChannel();
  SshChannel(const SshChannel&) = delete;
  SshChannel& operator=(const SshChannel&) = delete;

  /// Takes a round trip and starts nothing, so it also shows that the session is alive. Returns as `repeat` does.
  Task<int> open(Deadline deadline);
  Task<CommandResult> run(std::string command, Deadline deadline);

  Task<std::optional<Fault>> start_subsystem(std::string name, Deadline deadline);
  void queue_input(std::string_view bytes) { input_ += bytes; }
  /// Sends what it can of the queued input. True if all of it has left this process.
  bool flush_input();
  /// Sends what is queued until `count` bytes of output have come, and takes those. Says `if_late` after the deadline.
  Task<Result<std::string, Fault>> take_output(std::size_t count, Deadline deadline, std::string_view if_late);
  /// Ends early if the channel does.
  Task<> pause_until(Deadline when);

  [[nodiscard]] const Address& address() const { return session_.address(); }

 private:
  [[nodiscard]] bool has_ended() const;
  [[nodiscard]] Fault fault_of_request(int result, std::string_view what) const;

  SshSession& session_;
  std::size_t output_limit_;
  ssh_channel_callbacks_struct callbacks_{};
  Owned<ssh_channel_struct, ssh_channel_free> channel_;

  std::string input_;
  std::size_t takes_ = 0;
  CommandOutput output_;
  bool has_status_ = false;
  std::optional<std::string> signal_;
  bool output_ended_ = false;
  bool closed_ = false;
  bool overflowed_ = false;
};

}  // namespace podwave::io
