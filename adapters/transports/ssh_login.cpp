#include <new>

#include <fmt/core.h>

#include "adapters/transports/faults.hpp"
#include "adapters/transports/known_hosts.hpp"
#include "adapters/transports/source_file.hpp"
#include "adapters/transports/ssh_session.hpp"
#include "plans/base/text.hpp"

namespace podwave::io {
namespace {

/// No key, for a login by password.
Result<Key, Fault> load_key(const std::filesystem::path& file) {
  if (file.empty()) return Key{};
  if (const SourceFile readable{file}; readable.fault()) return *readable.fault();
  ssh_key key = nullptr;
  // With no passphrase at all, OpenSSL would ask for one at the terminal.
  if (ssh_pki_import_privkey_file(file.c_str(), "", nullptr, nullptr, &key) == SSH_OK) return Key{key};
  return Fault{Fault::Kind::refused,
               fmt::format("cannot use {}: it is not an SSH private key, or it needs a passphrase", file.string())};
}

/// libssh expands `~` and `%` in the paths that it is given.
std::string literal_path(const std::filesystem::path& file) {
  std::string escaped;
  for (const char letter : std::filesystem::absolute(file).string()) escaped.append(letter == '%' ? 2 : 1, letter);
  return escaped;
}

bool configure(ssh_session session, const SshHost& host, const std::filesystem::path& known_hosts) {
  const bool read_config_files = false;
  const unsigned port = host.address.port;
  const auto set = [&](ssh_options_e option, const void* value) {
    return ssh_options_set(session, option, value) == 0;
  };
  if (!known_hosts.empty()) {
    const std::string file = literal_path(known_hosts);
    // Nothing is read from the SSH folder then, but libssh fails without one if the user has no home.
    if (!set(SSH_OPTIONS_KNOWNHOSTS, file.c_str()) || !set(SSH_OPTIONS_GLOBAL_KNOWNHOSTS, "/dev/null") ||
        !set(SSH_OPTIONS_SSH_DIR, "/")) {
      return false;
    }
  }
  return set(SSH_OPTIONS_PROCESS_CONFIG, &read_config_files) && set(SSH_OPTIONS_HOST, host.address.host.c_str()) &&
         set(SSH_OPTIONS_PORT, &port) && set(SSH_OPTIONS_USER, host.login.user.c_str());
}

std::optional<Fault> verify_host_key(const SshSession& session, const std::filesystem::path& known_hosts) {
  const ssh_known_hosts_e standing = session.standing();
  if (standing == SSH_KNOWN_HOSTS_OK) return std::nullopt;
  const std::string file = known_hosts.empty() ? "~/.ssh/known_hosts" : known_hosts.string();
  std::string why;
  if (standing == SSH_KNOWN_HOSTS_CHANGED || standing == SSH_KNOWN_HOSTS_OTHER) {
    why = fmt::format("has changed from the one in {}; if the host was reinstalled or replaced, update its line", file);
  } else if (standing == SSH_KNOWN_HOSTS_ERROR) {
    why = fmt::format("cannot be checked against {}: {}", file, ssh_get_error(session.get()));
  } else {
    why = fmt::format("is not in {}; check it, then add it (ssh-keyscan -p {} {})", file, session.address().port,
                      session.address().host);
  }
  return Fault{Fault::Kind::untrusted, printable(fmt::format("the host key of {} ({}) {}", to_string(session.address()),
                                                             fingerprint_of(session.host_key().get()), why))};
}

/// Logs in by one method only, so that a wrong password counts once towards a lock-out.
class LoginAttempt {
 public:
  LoginAttempt(ssh_session session, const Secret& password, ssh_key key)
      : session_(session), password_(password), key_(key) {}

  /// A step for `SshSession::repeat`, whose other results are libssh's SSH_AUTH ones.
  int operator()() {
    const int result = key_ != nullptr ? ssh_userauth_publickey(session_, nullptr, key_) : with_password();
    return result == SSH_AUTH_AGAIN ? SSH_AGAIN : result;
  }

 private:
  int with_password() {
    if (!offered_methods_) {
      if (const int result = ssh_userauth_none(session_, nullptr); result != SSH_AUTH_DENIED) return result;
      offered_methods_ = ssh_userauth_list(session_, nullptr);
    }
    if ((*offered_methods_ & SSH_AUTH_METHOD_PASSWORD) != 0) {
      return ssh_userauth_password(session_, nullptr, password_.reveal().c_str());
    }
    if ((*offered_methods_ & SSH_AUTH_METHOD_INTERACTIVE) != 0) return answer_prompts();
    return SSH_AUTH_DENIED;
  }

  int answer_prompts() {
    for (;;) {
      if (const int result = ssh_userauth_kbdint(session_, nullptr, nullptr); result != SSH_AUTH_INFO) return result;
      const int prompts = ssh_userauth_kbdint_getnprompts(session_);
      if (prompts == 0) continue;
      // Any further question is for a second factor or a new password.
      if (prompts > 1 || std::exchange(has_answered_, true)) return SSH_AUTH_DENIED;
      ssh_userauth_kbdint_setanswer(session_, 0, password_.reveal().c_str());
    }
  }

  ssh_session session_;
  const Secret& password_;
  ssh_key key_;
  std::optional<int> offered_methods_;
  bool has_answered_ = false;
};

Fault rejection(const SshHost& host) {
  const std::string means = host.login.key_file.empty() ? "a password" : "the key " + host.login.key_file.string();
  return {Fault::Kind::denied, printable(fmt::format("{} rejected the login for user {} with {}",
                                                     to_string(host.address), host.login.user, means))};
}

}  // namespace

Task<SessionResult> greet(Runtime& runtime, Task<SocketResult> connection, SshHost host,
                          std::filesystem::path known_hosts, Deadline deadline) {
  SocketResult socket = co_await std::move(connection);
  if (!socket) co_return socket.error();
  auto session = std::make_unique<SshSession>(runtime, host.address, std::move(*socket));
  const KnownHostsExcerpt excerpt{known_hosts, host.address.host};
  if (!configure(session->get(), host, excerpt.file())) {
    co_return cannot_connect(host.address, "the host's or the user's name is not valid for SSH");
  }
  const int handshake = co_await session->shake_hands(deadline);
  if (handshake != SSH_OK) co_return cannot_connect(host.address, session->cause_of(handshake));
  // libssh reads the file again when it renews its keys, and by then the excerpt is gone.
  if (excerpt.file() != known_hosts &&
      ssh_options_set(session->get(), SSH_OPTIONS_KNOWNHOSTS, literal_path(known_hosts).c_str()) != 0) {
    throw std::bad_alloc{};
  }
  co_return std::move(session);
}

Task<SessionResult> log_in(Runtime& runtime, Task<SocketResult> connection, SshHost host,
                           std::filesystem::path known_hosts, Deadline deadline) {
  const Result<Key, Fault> key = load_key(host.login.key_file);
  if (!key) co_return key.error();
  SessionResult greeted = co_await greet(runtime, std::move(connection), host, known_hosts, deadline);
  if (!greeted) co_return greeted.error();
  std::unique_ptr<SshSession> session = std::move(*greeted);
  if (auto fault = verify_host_key(*session, known_hosts)) co_return *std::move(fault);

  const SshSession::Step attempt = LoginAttempt{session->get(), host.login.password, key->get()};
  const int login = co_await session->repeat(attempt, deadline);
  if (login == SSH_AUTH_SUCCESS) co_return std::move(session);
  if (login == SSH_AUTH_DENIED || login == SSH_AUTH_PARTIAL) co_return rejection(host);
  co_return cannot_connect(host.address, session->cause_of(login));
}

}  // namespace podwave::io
