#pragma once

#include <list>
#include <memory>

#include "adapters/transports/ssh_session.hpp"
#include "adapters/transports/tcp.hpp"
#include "adapters/transports/transports.hpp"

namespace podwave::io {

class Tunnel;

/// A login on a jump host that carries the connections to many hosts.
class JumpSession {
 public:
  /// Spawns the task that carries the traffic. That task owns the session, and ends when it is lost or long unused.
  static std::weak_ptr<JumpSession> start(Runtime& runtime, std::unique_ptr<SshSession> session, const Limits& limits);

  JumpSession(Runtime& runtime, std::unique_ptr<SshSession> session, const Limits& limits);
  ~JumpSession();
  JumpSession(const JumpSession&) = delete;
  JumpSession& operator=(const JumpSession&) = delete;

  [[nodiscard]] bool has_room() const;
  /// A socket whose other end is, through the jump host, `target`.
  Task<SocketResult> connect(Address target, Deadline deadline);

 private:
  static Task<> carry(std::shared_ptr<JumpSession> self);
  void advance_tunnels();

  Runtime& runtime_;
  Limits limits_;
  /// An epoll set of the tunnels' sockets, which come and go, so that the loop watches one descriptor that stays.
  Descriptor sockets_;
  ssh_counter_struct traffic_{};
  std::unique_ptr<SshSession> session_;
  std::list<Tunnel> tunnels_;
  /// It has ended or gone silent, so it takes no more tunnels.
  bool is_retired_ = false;
};

}  // namespace podwave::io
