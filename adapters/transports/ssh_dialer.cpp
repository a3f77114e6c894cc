#include "adapters/transports/ssh_dialer.hpp"

#include <algorithm>

#include "adapters/transports/faults.hpp"

namespace podwave::io {
namespace {

/// A rejected login for each device behind it would soon get this host banned there.
constexpr std::chrono::seconds rest_after_rejection{30};

Fault at_jump_host(Fault fault) {
  // To callers, `denied` means that the device's own login was rejected.
  if (fault.kind == Fault::Kind::denied) fault.kind = Fault::Kind::refused;
  fault.message = "at the jump host: " + fault.message;
  return fault;
}

}  // namespace

Task<SocketResult> SshDialer::connect(SshHost host, Deadline deadline) {
  if (!host.jump) co_return co_await connect_tcp(runtime_, host.address, deadline);
  Jump& jump = jump_for(*host.jump);
  for (;;) {
    const std::shared_ptr<JumpSession> session = jump.session_with_room();
    if (session) co_return co_await session->connect(host.address, deadline);
    if (RealClock::now() >= deadline) co_return at_jump_host(cannot_connect(jump.host.address, timed_out));
    if (jump.is_logging_in) {
      co_await jump.login_ended.wait();
    } else if (RealClock::now() >= jump.next_login) {
      co_await add_session(jump, deadline);
    }
    if (jump.fault) co_return at_jump_host(*jump.fault);
  }
}

std::shared_ptr<JumpSession> SshDialer::Jump::session_with_room() {
  std::erase_if(sessions, [](const auto& session) { return session.expired(); });
  const auto found = std::ranges::find_if(sessions, [](const auto& session) { return session.lock()->has_room(); });
  return found == sessions.end() ? nullptr : found->lock();
}

SshDialer::Jump& SshDialer::jump_for(const SshHost& host) {
  const auto found = std::ranges::find_if(jumps_, [&](const Jump& jump) { return is_same_login(jump.host, host); });
  return found != jumps_.end() ? *found : jumps_.emplace_back(Jump{.host = host});
}

Task<> SshDialer::add_session(Jump& jump, Deadline deadline) {
  jump.is_logging_in = true;
  SessionResult session = co_await log_in(runtime_, connect(jump.host, deadline), jump.host, known_hosts_, deadline);
  jump.is_logging_in = false;
  jump.login_ended.notify_all();
  if (session) {
    jump.fault.reset();
    jump.sessions.push_back(JumpSession::start(runtime_, std::move(*session), limits_));
  } else {
    jump.fault = session.error();
    if (jump.fault->kind == Fault::Kind::denied) jump.next_login = RealClock::now() + rest_after_rejection;
  }
}

bool is_same_login(const SshHost& left, const SshHost& right) {
  const bool is_same_way = left.jump && right.jump ? is_same_login(*left.jump, *right.jump) : left.jump == right.jump;
  return is_same_way && left.address == right.address && left.login.user == right.login.user &&
         left.login.key_file == right.login.key_file && left.login.password.reveal() == right.login.password.reveal();
}

}  // namespace podwave::io
