#include "adapters/emulator/servers/ssh_server.hpp"

#include <algorithm>
#include <list>
#include <new>

#include <fcntl.h>
#include <sys/socket.h>

#include "adapters/emulator/servers/ssh_channel.hpp"

namespace podwave::emulator {
namespace {

/// These two are OpenSSH's defaults.
constexpr std::chrono::minutes time_to_log_in{2};
constexpr std::size_t most_channels = 10;

class Connection {
 public:
  Connection(io::Runtime& runtime, Endpoints& endpoints, ssh_key login_key, Caller caller)
      : runtime_(runtime), endpoints_(endpoints), login_key_(login_key), caller_(std::move(caller)), watch_(runtime) {
    if (!session_ || !event_) throw std::bad_alloc{};
    callbacks_.size = sizeof callbacks_;
    callbacks_.userdata = this;
    callbacks_.auth_password_function = [](ssh_session, const char* user, const char* password, void* self) {
      return static_cast<Connection*>(self)->log_in(user, Secret{password});
    };
    callbacks_.auth_pubkey_function = [](ssh_session, const char* user, ssh_key key, char signature, void* self) {
      return static_cast<Connection*>(self)->log_in_by_key(user, key, signature);
    };
    callbacks_.channel_open_request_session_function = [](ssh_session, void* self) {
      return static_cast<Connection*>(self)->open_channel();
    };
  }

  ~Connection() {
    // From here on nothing may reach the caller, or a dropped connection would look like an orderly end.
    shutdown(caller_.socket->get(), SHUT_WR);
    is_dropped_ = true;
    while (!channels_.empty()) close(channels_.begin());
    ssh_event_remove_session(event_.get(), session_.get());
  }

  io::Task<> serve(ssh_bind settings) {
    if (!accept(settings)) co_return;
    int exchanged = SSH_AGAIN;
    while ((exchanged = ssh_handle_key_exchange(session_.get())) == SSH_AGAIN) {
      if (!co_await wait_for_socket()) co_return;
    }
    if (exchanged != SSH_OK || ssh_event_add_session(event_.get(), session_.get()) != SSH_OK) co_return;
    while (advance()) {
      if (!co_await wait_for_socket()) co_return;
    }
  }

 private:
  bool accept(ssh_bind settings) {
    // libssh closes its descriptor when it likes, while the loop must watch one that stays open.
    const int duplicate = fcntl(caller_.socket->get(), F_DUPFD_CLOEXEC, 0);
    if (duplicate < 0 || ssh_bind_accept_fd(settings, session_.get(), duplicate) != SSH_OK) return false;
    ssh_set_blocking(session_.get(), 0);
    ssh_set_server_callbacks(session_.get(), &callbacks_);
    ssh_set_auth_methods(session_.get(), SSH_AUTH_METHOD_PUBLICKEY | SSH_AUTH_METHOD_PASSWORD);
    return true;
  }

  io::Task<bool> wait_for_socket() {
    if (is_dropped_ || (ssh_get_status(session_.get()) & (SSH_CLOSED | SSH_CLOSED_ERROR)) != 0) co_return false;
    const int socket = caller_.socket->get();
    watch_.wake_when_readable(socket);
    if ((ssh_get_poll_flags(session_.get()) & SSH_WRITE_PENDING) != 0) watch_.wake_when_writable(socket);
    const io::Deadline deadline = user_ ? io::Deadline::max() : login_deadline_;
    co_return co_await watch_.wait(deadline);
  }

  /// False if the connection has ended.
  bool advance() {
    // A poll reads a few kilobytes at most.
    int polled = SSH_OK;
    for (int polls = 0; polls < 64 && polled == SSH_OK; ++polls) polled = ssh_event_dopoll(event_.get(), 0);
    if (polled == SSH_ERROR || std::ranges::any_of(channels_, &SshChannel::drops_connection)) return false;
    for (auto channel = channels_.begin(); channel != channels_.end();) {
      const bool is_finished = channel->send_output();
      const auto current = channel++;
      if (is_finished) close(current);
    }
    // Sending also reads, and may have made room on a channel that has had its turn.
    if (std::ranges::any_of(channels_, &SshChannel::can_send)) watch_.wake();
    return true;
  }

  /// Closing reads packets too, whose callbacks must find the list in order.
  void close(std::list<SshChannel>::iterator channel) {
    std::list<SshChannel> closing;
    closing.splice(closing.end(), channels_, channel);
  }

  int log_in(const std::string& user, const std::optional<Secret>& password) {
    if (!endpoints_.accepts_login(caller_.host, user, password)) return SSH_AUTH_DENIED;
    user_ = user;
    return SSH_AUTH_SUCCESS;
  }

  int log_in_by_key(const std::string& user, ssh_key key, int signature) {
    if (ssh_key_cmp(key, login_key_, SSH_KEY_CMP_PUBLIC) != 0) return SSH_AUTH_DENIED;
    // Without a signature the caller only asks whether this key is worth trying.
    if (signature == SSH_PUBLICKEY_STATE_NONE) return SSH_AUTH_SUCCESS;
    return signature == SSH_PUBLICKEY_STATE_VALID ? log_in(user, std::nullopt) : SSH_AUTH_DENIED;
  }

  ssh_channel open_channel() {
    is_dropped_ = is_dropped_ || !endpoints_.is_listening(caller_.host, Service::ssh);
    if (is_dropped_ || !user_ || channels_.size() >= most_channels) return nullptr;
    auto shared = std::make_shared<Channel>(Channel{.host = caller_.host, .user = *user_, .connection = &watch_});
    return channels_.emplace_back(runtime_, endpoints_, session_.get(), std::move(shared)).get();
  }

  io::Runtime& runtime_;
  Endpoints& endpoints_;
  ssh_key login_key_;
  Caller caller_;
  io::DescriptorWatch watch_;
  io::Deadline login_deadline_ = io::RealClock::now() + time_to_log_in;
  std::optional<std::string> user_;
  bool is_dropped_ = false;
  ssh_server_callbacks_struct callbacks_{};
  io::Owned<ssh_session_struct, ssh_free> session_{ssh_new()};
  io::Owned<ssh_event_struct, ssh_event_free> event_{ssh_event_new()};
  std::list<SshChannel> channels_;
};

}  // namespace

SshServer::SshServer(io::Runtime& runtime, Endpoints& endpoints, const std::filesystem::path& key_folder)
    : runtime_(runtime), endpoints_(endpoints), login_key_(read_login_key(key_folder)), settings_(ssh_bind_new()) {
  const bool read_config_files = false;
  // libssh takes the host key over.
  if (ssh_bind_options_set(settings_.get(), SSH_BIND_OPTIONS_PROCESS_CONFIG, &read_config_files) != SSH_OK ||
      ssh_bind_options_set(settings_.get(), SSH_BIND_OPTIONS_IMPORT_KEY, read_host_key(key_folder).release()) !=
          SSH_OK) {
    throw InputError{"libssh cannot use the host key in " + key_folder.string()};
  }
}

io::Task<> SshServer::serve(Caller caller) {
  if (!endpoints_.is_listening(caller.host, Service::ssh)) co_return;
  Connection connection{runtime_, endpoints_, login_key_.get(), std::move(caller)};
  co_await connection.serve(settings_.get());
}

}  // namespace podwave::emulator
