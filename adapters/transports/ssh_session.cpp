#include "adapters/transports/ssh_session.hpp"

#include <new>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "adapters/transports/faults.hpp"

namespace podwave::io {
namespace {

bool are_same_socket(int left, int right) {
  struct stat first {};
  struct stat second {};
  return fstat(left, &first) == 0 && fstat(right, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

}  // namespace

std::string fingerprint_of(ssh_key key) {
  unsigned char* hash = nullptr;
  std::size_t size = 0;
  if (key == nullptr || ssh_get_publickey_hash(key, SSH_PUBLICKEY_HASH_SHA256, &hash, &size) != 0)
    return "no fingerprint";
  const Owned<char, ssh_string_free_char> text{ssh_get_fingerprint_hash(SSH_PUBLICKEY_HASH_SHA256, hash, size)};
  ssh_clean_pubkey_hash(&hash);
  return text ? text.get() : "no fingerprint";
}

SshSession::SshSession(Runtime& runtime, Address address, std::unique_ptr<Descriptor> socket)
    : address_(std::move(address)),
      socket_(std::move(socket)),
      duplicate_(fcntl(socket_->get(), F_DUPFD_CLOEXEC, 0)),
      watch_(runtime),
      session_(ssh_new()) {
  if (!session_) throw std::bad_alloc{};
  ssh_set_blocking(get(), 0);
  ssh_options_set(get(), SSH_OPTIONS_FD, &duplicate_);
}

SshSession::~SshSession() {
  if (event_) ssh_event_remove_session(event_.get(), get());
  event_.reset();
  session_.reset();
  // Whether libssh has closed the duplicate depends on its version and on how far it got.
  if (are_same_socket(socket_->get(), duplicate_)) close(duplicate_);
}

bool SshSession::is_open() const {
  return duplicate_ >= 0 && (ssh_get_status(get()) & (SSH_CLOSED | SSH_CLOSED_ERROR)) == 0;
}

Key SshSession::host_key() const {
  ssh_key offered = nullptr;
  ssh_get_server_publickey(get(), &offered);
  return Key{offered};
}

Task<int> SshSession::shake_hands(Deadline deadline) {
  // Without a descriptor libssh would make a connection of its own, and block.
  if (duplicate_ < 0) co_return SSH_ERROR;
  const Step connect = [this] { return ssh_connect(get()); };
  const int result = co_await repeat(connect, deadline);
  if (result != SSH_OK) co_return result;
  standing_ = ssh_session_is_known_server(get());
  // libssh has made the socket blocking, so a large write would stop the loop.
  fcntl(socket_->get(), F_SETFL, O_NONBLOCK);
  event_.reset(ssh_event_new());
  co_return ssh_event_add_session(event_.get(), get());
}

Task<int> SshSession::repeat(Step step, Deadline deadline) {
  for (;;) {
    if (const int result = step(); result != SSH_AGAIN) co_return result;
    if (!is_open()) co_return SSH_ERROR;
    watch_.wake_when_readable(socket_->get());
    if ((ssh_get_poll_flags(get()) & SSH_WRITE_PENDING) != 0) watch_.wake_when_writable(socket_->get());
    const bool in_time = co_await watch_.wait(deadline);
    if (!in_time) co_return SSH_AGAIN;
    exchange_packets();
  }
}

void SshSession::exchange_packets() {
  // Each round reads a few kilobytes. The bound gives the other tasks their turn.
  for (int round = 0; event_ && round < 64; ++round) {
    if (ssh_event_dopoll(event_.get(), 0) != SSH_OK) return;
  }
}

std::string SshSession::cause_of(int result) const {
  if (result == SSH_AGAIN) return std::string{timed_out};
  if (duplicate_ < 0) return describe_errno(EMFILE);
  const std::string_view detail = ssh_get_error(get());
  const bool is_about_socket = detail.empty() || detail.starts_with("Socket error") ||
                               detail.starts_with("Socket exception") || detail.starts_with("Failed to connect");
  if (!is_about_socket) return std::string{detail};
  return std::string{event_ ? connection_closed : closed_in_handshake};
}

}  // namespace podwave::io
