#pragma once

#include <list>
#include <memory>
#include <vector>

#include "adapters/transports/jump_session.hpp"

namespace podwave::io {

/// Opens connections for SSH: directly, or through a few shared sessions on the host's jump host.
class SshDialer {
 public:
  SshDialer(Runtime& runtime, std::filesystem::path known_hosts, const Limits& limits)
      : runtime_(runtime), known_hosts_(std::move(known_hosts)), limits_(limits) {}

  Task<SocketResult> connect(SshHost host, Deadline deadline);

 private:
  struct Jump {
    SshHost host;
    std::vector<std::weak_ptr<JumpSession>> sessions;
    bool is_logging_in = false;
    Signal login_ended;
    /// Of the latest login.
    std::optional<Fault> fault;
    Deadline next_login;

    std::shared_ptr<JumpSession> session_with_room();
  };

  Jump& jump_for(const SshHost& host);
  Task<> add_session(Jump& jump, Deadline deadline);

  Runtime& runtime_;
  std::filesystem::path known_hosts_;
  Limits limits_;
  std::list<Jump> jumps_;
};

/// The same address and login, reached the same way.
bool is_same_login(const SshHost& left, const SshHost& right);

}  // namespace podwave::io
