#pragma once

#include <memory>

#include <libssh/callbacks.h>

#include "adapters/emulator/servers/channel.hpp"
#include "adapters/io/system.hpp"

namespace podwave::emulator {

/// libssh's side of a `Channel`. It starts the command or subsystem that the caller asks for.
class SshChannel {
 public:
  SshChannel(io::Runtime& runtime, Endpoints& endpoints, ssh_session session, std::shared_ptr<Channel> shared);
  ~SshChannel();
  SshChannel(const SshChannel&) = delete;
  SshChannel& operator=(const SshChannel&) = delete;

  [[nodiscard]] ssh_channel get() const { return channel_.get(); }
  [[nodiscard]] bool drops_connection() const { return shared_->drops_connection; }

  [[nodiscard]] bool can_send() const;
  /// Sends what the caller has room for. Returns whether the channel is finished with.
  bool send_output();

 private:
  int start(io::Task<> task);
  int take_input(std::string_view bytes);
  void send(std::string& pending, decltype(&ssh_channel_write) write) const;

  io::Runtime& runtime_;
  Endpoints& endpoints_;
  std::shared_ptr<Channel> shared_;
  ssh_channel_callbacks_struct callbacks_{};
  io::Owned<ssh_channel_struct, ssh_channel_free> channel_;
  bool has_started_ = false;
  bool reads_input_ = false;
  bool closed_by_caller_ = false;
};

}  // namespace podwave::emulator
