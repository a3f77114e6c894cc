#include "adapters/emulator/servers/ssh_channel.hpp"

#include <algorithm>

#include <libssh/server.h>

namespace podwave::emulator {
namespace {

/// Far more than a client sends before it waits for an answer.
constexpr std::size_t most_unread_input = std::size_t{32} << 20;

io::Task<> execute(Endpoints& endpoints, std::shared_ptr<Channel> channel, std::string command) {
  std::optional<io::CommandOutput> output;
  if (endpoints.is_listening(channel->host, Service::ssh)) {
    output = co_await endpoints.execute(channel->host, channel->user, std::move(command));
  }
  if (output) {
    channel->out = std::move(output->out);
    channel->err = std::move(output->err);
    channel->exit_status = output->status;
  } else {
    channel->drops_connection = true;
  }
  channel->flush();
}

SshChannel& owner(void* user) {
  return *static_cast<SshChannel*>(user);
}

}  // namespace

SshChannel::SshChannel(io::Runtime& runtime, Endpoints& endpoints, ssh_session session, std::shared_ptr<Channel> shared)
    : runtime_(runtime), endpoints_(endpoints), shared_(std::move(shared)), channel_(ssh_channel_new(session)) {
  callbacks_.size = sizeof callbacks_;
  callbacks_.userdata = this;
  callbacks_.channel_exec_request_function = [](ssh_session, ssh_channel, const char* command, void* user) {
    return owner(user).start(execute(owner(user).endpoints_, owner(user).shared_, command));
  };
  callbacks_.channel_subsystem_request_function = [](ssh_session, ssh_channel, const char* name, void* user) {
    SshChannel& self = owner(user);
    if (std::string_view{name} != "sftp") return 1;
    self.reads_input_ = true;
    return self.start(serve_sftp(self.runtime_, self.endpoints_, self.shared_));
  };
  callbacks_.channel_data_function = [](ssh_session, ssh_channel, void* data, std::uint32_t size, int, void* user) {
    return owner(user).take_input({static_cast<const char*>(data), size});
  };
  callbacks_.channel_eof_function = [](ssh_session, ssh_channel, void* user) {
    owner(user).shared_->input_ended = true;
    owner(user).shared_->input_changed.notify_all();
  };
  callbacks_.channel_close_function = [](ssh_session, ssh_channel, void* user) {
    owner(user).closed_by_caller_ = true;
    owner(user).shared_->flush();
  };
  ssh_set_channel_callbacks(get(), &callbacks_);
}

SshChannel::~SshChannel() {
  shared_->connection = nullptr;
  shared_->input_changed.notify_all();
  ssh_remove_channel_callbacks(get(), &callbacks_);
}

int SshChannel::start(io::Task<> task) {
  if (std::exchange(has_started_, true)) return 1;
  runtime_.spawn(std::move(task));
  return 0;
}

int SshChannel::take_input(std::string_view bytes) {
  if (shared_->input.size() > most_unread_input) {
    shared_->drops_connection = true;
  } else if (reads_input_) {
    shared_->input += bytes;
    shared_->input_changed.notify_all();
  }
  return static_cast<int>(bytes.size());
}

void SshChannel::send(std::string& pending, decltype(&ssh_channel_write) write) const {
  for (std::size_t room = 0; !pending.empty() && (room = ssh_channel_window_size(get())) > 0;) {
    const int written = write(get(), pending.data(), static_cast<std::uint32_t>(std::min(room, pending.size())));
    if (written <= 0) break;
    pending.erase(0, static_cast<std::size_t>(written));
  }
}

bool SshChannel::can_send() const {
  return !(shared_->out.empty() && shared_->err.empty()) && ssh_channel_window_size(get()) > 0;
}

bool SshChannel::send_output() {
  if (!closed_by_caller_) {
    send(shared_->out, &ssh_channel_write);
    if (shared_->out.empty()) send(shared_->err, &ssh_channel_write_stderr);
    if (!shared_->exit_status || !shared_->out.empty() || !shared_->err.empty()) return false;
    ssh_channel_request_send_exit_status(get(), *shared_->exit_status);
  }
  // Freeing the channel closes it, but reliably so only after this.
  ssh_channel_send_eof(get());
  return true;
}

}  // namespace podwave::emulator
