#include "adapters/transports/jump_session.hpp"

#include <array>
#include <cerrno>
#include <span>

#include <fmt/core.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "adapters/transports/faults.hpp"
#include "adapters/transports/tunnel.hpp"

namespace podwave::io {
namespace {

/// Each takes a descriptor of the one server process that serves the session, which commonly may have 1,024.
constexpr std::size_t most_tunnels = 256;

}  // namespace

std::weak_ptr<JumpSession> JumpSession::start(Runtime& runtime, std::unique_ptr<SshSession> session,
                                              const Limits& limits) {
  const auto jump = std::make_shared<JumpSession>(runtime, std::move(session), limits);
  runtime.spawn(carry(jump));
  return jump;
}

JumpSession::JumpSession(Runtime& runtime, std::unique_ptr<SshSession> session, const Limits& limits)
    : runtime_(runtime), limits_(limits), sockets_(epoll_create1(EPOLL_CLOEXEC)), session_(std::move(session)) {
  ssh_set_counters(session_->get(), nullptr, &traffic_);
}

JumpSession::~JumpSession() = default;

bool JumpSession::has_room() const {
  return !is_retired_ && tunnels_.size() < most_tunnels;
}

Task<SocketResult> JumpSession::connect(Address target, Deadline deadline) {
  const std::string through = fmt::format(" (through the jump host {})", to_string(session_->address()));
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    co_return cannot_connect(target, describe_errno(errno));
  }
  auto socket = std::make_unique<Descriptor>(ends[0]);
  const auto opening = std::make_shared<Tunnel::Opening>(runtime_);
  Tunnel& tunnel = tunnels_.emplace_back(*session_, target, ends[1], opening, limits_.reply_bytes);
  epoll_event wanted{.events = EPOLLIN | EPOLLOUT | EPOLLET, .data = {.ptr = &tunnel}};
  if (epoll_ctl(sockets_.get(), EPOLL_CTL_ADD, ends[1], &wanted) != 0) {
    const int error = errno;
    tunnels_.pop_back();
    is_retired_ = true;
    co_return cannot_connect(target, describe_errno(error));
  }
  session_->watch().wake();

  const auto heard_before = traffic_.in_packets;
  while (!opening->is_settled) {
    const bool in_time = co_await opening->watch.wait(deadline);
    if (in_time) continue;
    // It may be the target that is silent, but a new session costs little.
    if (traffic_.in_packets == heard_before) is_retired_ = true;
    co_return cannot_connect(target, std::string(timed_out) + through);
  }
  if (!opening->failure) co_return std::move(socket);
  Fault fault = cannot_connect(target, opening->failure->message + through);
  fault.kind = opening->failure->kind;
  co_return fault;
}

Task<> JumpSession::carry(std::shared_ptr<JumpSession> self) {
  SshSession& session = *self->session_;
  const SshSession::Step await_work = [&] { return self->tunnels_.empty() ? SSH_AGAIN : SSH_OK; };
  const SshSession::Step work = [&] {
    self->advance_tunnels();
    return self->tunnels_.empty() ? SSH_OK : SSH_AGAIN;
  };
  for (int result = SSH_OK; result == SSH_OK && !self->is_retired_;) {
    result = co_await session.repeat(await_work, RealClock::now() + self->limits_.idling);
    if (result == SSH_OK) result = co_await session.repeat(work, Deadline::max());
  }
  self->is_retired_ = true;
  self->tunnels_.clear();
}

void JumpSession::advance_tunnels() {
  std::array<epoll_event, most_tunnels> events{};
  const int count = epoll_wait(sockets_.get(), events.data(), events.size(), 0);
  for (const epoll_event& event : std::span{events}.first(static_cast<std::size_t>(std::max(count, 0)))) {
    static_cast<Tunnel*>(event.data.ptr)->note_activity((event.events & EPOLLHUP) != 0);
  }

  const auto heard_before = traffic_.in_packets;
  bool has_more = false;
  for (Tunnel& tunnel : tunnels_) has_more |= tunnel.advance();
  tunnels_.remove_if([&](const Tunnel& tunnel) {
    // One that is still opening stays, because only a channel that has opened can be closed on the jump host too.
    if (!tunnel.is_over() || (tunnel.is_opening() && !is_retired_)) return false;
    epoll_ctl(sockets_.get(), EPOLL_CTL_DEL, tunnel.socket(), nullptr);
    return true;
  });
  // A call for one tunnel may have taken in packets for another, whose turn was past.
  if (has_more || traffic_.in_packets != heard_before) session_->watch().wake();
  if (!tunnels_.empty()) session_->watch().wake_when_readable(sockets_.get());
}

}  // namespace podwave::io
