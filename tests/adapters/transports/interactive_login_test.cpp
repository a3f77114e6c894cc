#include <thread>

#include <catch2/catch.hpp>
#include <libssh/server.h>

#include "tests/adapters/transports/small_lab.hpp"

namespace podwave::test {
namespace {

/// Takes one caller, asks it for a password in each of several rounds, and lets it run nothing.
class QuestioningServer {
 public:
  QuestioningServer(const std::filesystem::path& keys, int port, int rounds) : rounds_left_(rounds) {
    const bool read_config_files = false;
    ssh_bind_options_set(listener_.get(), SSH_BIND_OPTIONS_PROCESS_CONFIG, &read_config_files);
    ssh_bind_options_set(listener_.get(), SSH_BIND_OPTIONS_BINDADDR, "127.0.0.1");
    ssh_bind_options_set(listener_.get(), SSH_BIND_OPTIONS_BINDPORT, &port);
    ssh_bind_options_set(listener_.get(), SSH_BIND_OPTIONS_HOSTKEY, (keys / "host_ed25519").c_str());
    REQUIRE(ssh_bind_listen(listener_.get()) == SSH_OK);
    thread_ = std::jthread{[this] { serve(); }};
  }

  /// Waits for the caller to leave.
  std::vector<std::string> answers() {
    thread_.join();
    return answers_;
  }

 private:
  void serve() {
    const io::Owned<ssh_session_struct, ssh_free> session{ssh_new()};
    ssh_bind_accept(listener_.get(), session.get());
    if (ssh_handle_key_exchange(session.get()) != SSH_OK) return;
    ssh_set_auth_methods(session.get(), SSH_AUTH_METHOD_INTERACTIVE);
    while (const io::Owned<ssh_message_struct, ssh_message_free> message{ssh_message_get(session.get())}) {
      answer(session.get(), message.get());
    }
  }

  void answer(ssh_session session, ssh_message message) {
    if (ssh_message_type(message) == SSH_REQUEST_CHANNEL_OPEN) {
      ssh_message_channel_request_open_reply_accept(message);
    } else if (ssh_message_type(message) == SSH_REQUEST_AUTH &&
               ssh_message_subtype(message) == SSH_AUTH_METHOD_INTERACTIVE) {
      question(session, message);
    } else {
      ssh_message_reply_default(message);
    }
  }

  void question(ssh_session session, ssh_message message) {
    if (ssh_message_auth_kbdint_is_response(message) != 0) {
      answers_.emplace_back(ssh_userauth_kbdint_getanswer(session, 0));
    }
    const char* prompt = "Password: ";
    char echo = 0;
    if (rounds_left_-- > 0) {
      ssh_message_auth_interactive_request(message, "", "", 1, &prompt, &echo);
    } else {
      ssh_message_auth_reply_success(message, 0);
    }
  }

  int rounds_left_;
  std::vector<std::string> answers_;
  io::Owned<ssh_bind_struct, ssh_bind_free> listener_{ssh_bind_new()};
  std::jthread thread_;
};

TEST_CASE("a keyboard-interactive login is given the password, and only once") {
  SmallLab lab;
  const emulator::Ports ports = emulator::find_free_ports();
  emulator::write_lab_keys(lab.folder / "other", ports);
  const int rounds = GENERATE(1, 2);
  QuestioningServer server{lab.folder / "other", ports.ssh, rounds};
  const io::SshHost host{{"127.0.0.1", ports.ssh}, lab.host_by_password().login};

  const auto result = lab.finish(lab.ssh_trusting(lab.folder / "other/known_hosts").run(host, "true", ample));
  if (rounds == 1) {
    require_fault(result, io::Fault::Kind::refused, "refused to start the command");
  } else {
    require_fault(result, io::Fault::Kind::denied, "rejected the login");
  }
  CHECK(server.answers() == std::vector{right_password});
}

}  // namespace
}  // namespace podwave::test
