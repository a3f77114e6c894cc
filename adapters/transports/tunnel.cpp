#include "adapters/transports/tunnel.hpp"

#include <algorithm>
#include <cerrno>

#include <sys/socket.h>

#include "adapters/transports/faults.hpp"
#include "adapters/transports/ssh_channel.hpp"
#include "plans/base/text.hpp"

namespace podwave::io {
namespace {

constexpr std::size_t relay_size = 65536;

/// libssh tells of a denial only in words: "Channel opening failure: channel 43 error (2) Connection refused".
Fault failure_to_open(const SshSession& jump) {
  const std::string said = jump.cause_of(SSH_ERROR);
  if (said.find(" error (1) ") != std::string::npos) return {Fault::Kind::refused, "forwarding to it is not allowed"};
  const std::size_t code_end = said.find(") ");
  return {Fault::Kind::unreachable, code_end == std::string::npos ? said : lower_case(said.substr(code_end + 2))};
}

}  // namespace

Tunnel::Tunnel(SshSession& jump, Address target, int socket, std::shared_ptr<Opening> opening,
               std::size_t backlog_limit)
    : jump_(jump),
      target_(std::move(target)),
      socket_(socket),
      opening_(std::move(opening)),
      backlog_limit_(backlog_limit),
      channel_(ssh_channel_new(jump.get())) {
  callbacks_.size = sizeof callbacks_;
  callbacks_.userdata = this;
  callbacks_.channel_data_function = [](ssh_session, ssh_channel, void* data, std::uint32_t size, int, void* user) {
    auto& self = *static_cast<Tunnel*>(user);
    self.is_over_ |= self.inwards_.size() > self.backlog_limit_;
    if (!self.is_over_) self.inwards_.append(static_cast<char*>(data), size);
    return static_cast<int>(size);
  };
  callbacks_.channel_eof_function = [](ssh_session, ssh_channel, void* user) {
    static_cast<Tunnel*>(user)->target_has_ended_ = true;
  };
  callbacks_.channel_close_function = callbacks_.channel_eof_function;
  if (channel_) ssh_set_channel_callbacks(channel_.get(), &callbacks_);
}

Tunnel::~Tunnel() {
  if (is_opening()) settle(Fault{Fault::Kind::unreachable, std::string{connection_closed}});
  if (channel_) let_go_of(channel_.get(), callbacks_);
}

void Tunnel::note_activity(bool is_closed) {
  may_be_readable_ = true;
  is_over_ |= is_closed;
}

bool Tunnel::advance() {
  if (is_opening()) try_to_open();
  if (is_opening() || is_over_) return false;
  const bool has_more = pass_outwards();
  pass_inwards();
  return has_more;
}

void Tunnel::try_to_open() {
  const int result = ssh_channel_open_forward(channel_.get(), target_.host.c_str(), target_.port, "127.0.0.1", 0);
  if (result == SSH_OK) {
    settle(std::nullopt);
  } else if (result != SSH_AGAIN) {
    settle(failure_to_open(jump_));
    is_over_ = true;
  }
}

void Tunnel::settle(std::optional<Fault> failure) {
  opening_->is_settled = true;
  opening_->failure = std::move(failure);
  opening_->watch.wake();
}

bool Tunnel::pass_outwards() {
  if (target_has_ended_) return false;
  if (outwards_.empty() && may_be_readable_) {
    outwards_.resize(relay_size);
    const ssize_t count = recv(socket_.get(), outwards_.data(), outwards_.size(), 0);
    is_over_ |= count == 0 || (count < 0 && errno != EAGAIN);
    may_be_readable_ = count > 0;
    outwards_.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
  write_within_window(channel_.get(), outwards_);
  return outwards_.empty() && may_be_readable_;
}

void Tunnel::pass_inwards() {
  while (!inwards_.empty()) {
    const ssize_t count = send(socket_.get(), inwards_.data(), inwards_.size(), MSG_NOSIGNAL);
    if (count < 0) {
      is_over_ |= errno != EAGAIN;
      return;
    }
    inwards_.erase(0, static_cast<std::size_t>(count));
  }
  is_over_ |= target_has_ended_;
}

}  // namespace podwave::io
