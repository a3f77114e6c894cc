#include "adapters/transports/ssh_channel.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/transports/faults.hpp"

namespace podwave::io {

void write_within_window(ssh_channel channel, std::string& bytes) {
  while (!bytes.empty() && ssh_channel_window_size(channel) > 0) {
    const auto size = std::min<std::size_t>(bytes.size(), ssh_channel_window_size(channel));
    const int sent = ssh_channel_write(channel, bytes.data(), static_cast<std::uint32_t>(size));
    if (sent <= 0) return;
    bytes.erase(0, static_cast<std::size_t>(sent));
  }
}

void let_go_of(ssh_channel channel, ssh_channel_callbacks_struct& callbacks) {
  // libssh keeps a freed channel until the peer has closed it too.
  ssh_remove_channel_callbacks(channel, &callbacks);
  // Left to libssh, this would hold the closing message back whenever the socket is not written at once.
  if (ssh_channel_is_open(channel) != 0) ssh_channel_send_eof(channel);
}

SshChannel::SshChannel(SshSession& session, std::size_t output_limit)
    : session_(session), output_limit_(output_limit), channel_(ssh_channel_new(session.get())) {
  callbacks_.size = sizeof callbacks_;
  callbacks_.userdata = this;
  callbacks_.channel_data_function = [](ssh_session, ssh_channel, void* data, std::uint32_t size, int is_error,
                                        void* user) {
    auto& self = *static_cast<SshChannel*>(user);
    self.overflowed_ |= self.output_.out.size() + self.output_.err.size() + size > self.output_limit_;
    if (!self.overflowed_) (is_error != 0 ? self.output_.err : self.output_.out).append(static_cast<char*>(data), size);
    return static_cast<int>(size);
  };
  callbacks_.channel_exit_status_function = [](ssh_session, ssh_channel, int status, void* user) {
    static_cast<SshChannel*>(user)->output_.status = status;
    static_cast<SshChannel*>(user)->has_status_ = true;
  };
  callbacks_.channel_exit_signal_function = [](ssh_session, ssh_channel, const char* name, int, const char*,
                                               const char*,
                                               void* user) { static_cast<SshChannel*>(user)->signal_ = name; };
  callbacks_.channel_eof_function = [](ssh_session, ssh_channel, void* user) {
    static_cast<SshChannel*>(user)->output_ended_ = true;
  };
  callbacks_.channel_close_function = [](ssh_session, ssh_channel, void* user) {
    static_cast<SshChannel*>(user)->closed_ = true;
  };
  if (channel_) ssh_set_channel_callbacks(channel_.get(), &callbacks_);
}

SshChannel::~SshChannel() {
  if (channel_) let_go_of(channel_.get(), callbacks_);
}

Task<int> SshChannel::open(Deadline deadline) {
  return session_.repeat([this] { return ssh_channel_open_session(channel_.get()); }, deadline);
}

Task<CommandResult> SshChannel::run(std::string command, Deadline deadline) {
  const SshSession::Step request = [&] { return ssh_channel_request_exec(channel_.get(), command.c_str()); };
  int result = co_await session_.repeat(request, deadline);
  // A whole answer counts, even if the connection ended right after it.
  if (result != SSH_OK && !has_ended()) co_return fault_of_request(result, "the command");

  ssh_channel_send_eof(channel_.get());
  const SshSession::Step finish = [this] { return has_ended() ? SSH_OK : SSH_AGAIN; };
  result = co_await session_.repeat(finish, deadline);
  if (result != SSH_OK) co_return no_answer(address(), session_.cause_of(result));
  if (overflowed_) co_return no_answer(address(), describe_excess(output_limit_));
  if (signal_) co_return no_answer(address(), fmt::format("the command was ended by signal {}", *signal_));
  if (!has_status_) co_return no_answer(address(), "the command ended without an exit status");
  co_return std::move(output_);
}

bool SshChannel::has_ended() const {
  return closed_ || overflowed_ || (output_ended_ && has_status_);
}

Fault SshChannel::fault_of_request(int result, std::string_view what) const {
  if (result == SSH_AGAIN || !session_.is_open()) return no_answer(address(), session_.cause_of(result));
  return {Fault::Kind::refused, fmt::format("{} refused to start {}", to_string(address()), what)};
}

Task<std::optional<Fault>> SshChannel::start_subsystem(std::string name, Deadline deadline) {
  const SshSession::Step request = [&] { return ssh_channel_request_subsystem(channel_.get(), name.c_str()); };
  const int result = co_await session_.repeat(request, deadline);
  if (result != SSH_OK) co_return fault_of_request(result, name);
  co_return std::nullopt;
}

bool SshChannel::flush_input() {
  write_within_window(channel_.get(), input_);
  return input_.empty() && (ssh_get_status(session_.get()) & SSH_WRITE_PENDING) == 0;
}

Task<> SshChannel::pause_until(Deadline when) {
  const SshSession::Step idle = [this] { return has_ended() ? SSH_OK : SSH_AGAIN; };
  co_await session_.repeat(idle, when);
}

Task<Result<std::string, Fault>> SshChannel::take_output(std::size_t count, Deadline deadline,
                                                         std::string_view if_late) {
  // A peer that keeps up never makes us wait.
  if (++takes_ % 32 == 0) co_await session_.yield();
  const SshSession::Step exchange = [&] {
    write_within_window(channel_.get(), input_);
    return output_.out.size() >= count || has_ended() ? SSH_OK : SSH_AGAIN;
  };
  const int result = co_await session_.repeat(exchange, deadline);
  if (result == SSH_AGAIN) co_return no_answer(address(), if_late);
  if (result != SSH_OK) co_return no_answer(address(), session_.cause_of(result));
  if (overflowed_) co_return no_answer(address(), describe_excess(output_limit_));
  if (output_.out.size() < count) co_return no_answer(address(), "the subsystem ended early. " + output_.err);
  std::string taken = output_.out.substr(0, count);
  output_.out.erase(0, count);
  co_return taken;
}

}  // namespace podwave::io
