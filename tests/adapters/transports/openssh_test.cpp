#include "tests/support/openssh.hpp"

#include <csignal>

#include <catch2/catch.hpp>

#include "tests/adapters/transports/small_lab.hpp"

namespace podwave::test {
namespace {

using Kind = io::Fault::Kind;

/// A real sshd, and a client that trusts it.
class Sshd {
 public:
  /// Skips the test, and gives false, if sshd cannot run here.
  bool start(const std::string& more_settings = "") {
    const emulator::Ports ports = emulator::find_free_ports();
    const auto folder = lab.folder / "sshd";
    emulator::write_lab_keys(folder, ports);
    if (!server_.start(folder, ports.ssh, more_settings)) return false;
    host = {server_.address, {.user = server_.user, .key_file = server_.key_file}};
    ssh = &lab.ssh_trusting(folder / "known_hosts");
    return true;
  }

  io::CommandResult run(const std::string& command) { return lab.finish(ssh->run(host, command, ample)); }

  std::optional<io::Fault> put(const std::filesystem::path& file, const std::filesystem::path& copy) {
    return lab.finish(ssh->put(host, file, copy, ample));
  }

  SmallLab lab;
  io::SshHost host;
  io::Ssh* ssh = nullptr;

 private:
  OpenSshServer server_;
};

TEST_CASE("commands run on OpenSSH's server, many on one session", "[long]") {
  Sshd sshd;
  if (!sshd.start()) return;
  const io::CommandOutput output = require_success(sshd.run("cat; echo out; echo err >&2; exit 42"));
  CHECK(output.status == 42);
  CHECK_THAT(output.out, Catch::EndsWith("out\n"));
  CHECK_THAT(output.err, Catch::EndsWith("err\n"));
  CHECK(require_success(sshd.run("head -c 6000000 /dev/zero")).out.size() >= 6'000'000);

  // More than the ten channels that sshd lets a session have open.
  const std::string connection = require_success(sshd.run("echo $SSH_CONNECTION")).out;
  for (int count = 0; count < 15; ++count) CHECK(require_success(sshd.run("echo $SSH_CONNECTION")).out == connection);
  require_fault(sshd.run("kill -TERM $$"), Kind::lost, "signal TERM");
}

TEST_CASE("a command whose output trickles, or has no end, is given up", "[long]") {
  Sshd sshd;
  if (!sshd.start()) return;
  require_fault(sshd.run("yes"), Kind::lost, "longer than");
  const auto trickle =
      sshd.lab.finish(sshd.ssh->run(sshd.host, "while echo; do sleep 0.1; done", std::chrono::seconds{2}));
  REQUIRE_FALSE(trickle);
  CHECK_THAT(trickle.error().message, Catch::EndsWith("timed out"));
}

TEST_CASE("a kept session that has died or gone silent is replaced without a fault", "[long]") {
  Sshd sshd;
  if (!sshd.start()) return;
  const auto ask_for_process = [&] { return sshd.run("echo parent $PPID"); };
  // The login's shell may print something of its own first.
  const std::string first = require_success(ask_for_process()).out;
  const pid_t session_process = std::stoi(first.substr(first.rfind(' ')));
  REQUIRE(session_process > 1);
  const int signal = GENERATE(SIGKILL, SIGSTOP);
  REQUIRE(kill(session_process, signal) == 0);

  const io::CommandResult second = ask_for_process();
  if (signal == SIGSTOP) kill(session_process, SIGCONT);
  CHECK(require_success(second).out != first);
}

TEST_CASE("files reach OpenSSH's server byte for byte, across changes of key") {
  Sshd sshd;
  if (!sshd.start("RekeyLimit 4M")) return;
  const auto image = sshd.lab.folder / "image";
  const auto copy = sshd.lab.folder / "a copy";
  for (const std::size_t size : {20'000'003U, 5U, 0U}) {
    const std::string content = write_noise(image, size);
    require_success(sshd.put(image, copy));
    CHECK((read_file(copy) == content));
  }
  require_fault(sshd.put(image, sshd.lab.folder / "no folder/copy"), Kind::refused, "no such file");
  require_fault(sshd.put(sshd.lab.folder / "ca.pem", "/dev/full"), Kind::refused, "refused to write /dev/full");
}

TEST_CASE("OpenSSH's server rejects another key, and a password where it takes none") {
  Sshd sshd;
  if (!sshd.start()) return;
  sshd.host.login = {.user = sshd.host.login.user, .key_file = sshd.lab.folder / "id_ed25519"};
  require_fault(sshd.run("true"), Kind::denied, "with the key");
  sshd.host.login = {.user = sshd.host.login.user, .password = Secret{right_password}};
  require_fault(sshd.run("true"), Kind::denied, "with a password");
}

}  // namespace
}  // namespace podwave::test
