#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/transports/known_hosts.hpp"
#include "tests/adapters/transports/small_lab.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Kind = io::Fault::Kind;

io::CommandResult run_on(SmallLab& lab, const io::SshHost& host, const std::string& command = "true") {
  return lab.finish(lab.ssh->run(host, command, ample));
}

TEST_CASE("a command gives its status and its two outputs apart") {
  SmallLab lab;
  const io::SshHost host = GENERATE(true, false) ? lab.host_by_key("127.5.6.7") : lab.host_by_password("127.5.6.7");
  const io::CommandOutput output = require_success(run_on(lab, host, "echo 'a b'"));
  CHECK(output.status == 7);
  CHECK(output.out == "admin@127.5.6.7");
  CHECK(output.err == "echo 'a b'");
  CHECK(require_success(run_on(lab, host, "large")).out.size() == ObedientHosts::large_size);
}

TEST_CASE("an SSH host can be called by its name") {
  SmallLab lab;
  std::string line = read_file(lab.folder / "known_hosts");
  write_file(lab.folder / "by 100%d name", line.replace(1, 5, "localhost"));
  io::Ssh& ssh = lab.ssh_trusting(lab.folder / "by 100%d name");
  CHECK(require_success(lab.finish(ssh.run(lab.host_by_key("localhost"), "true", ample))).out == "admin@127.0.0.1");
}

TEST_CASE("a session is used again, but only for the same login") {
  SmallLab lab;
  io::SshHost host = lab.host_by_password();
  for (int count = 0; count < 30; ++count) require_success(run_on(lab, host));
  CHECK(lab.hosts.logins == 1);

  host.login.password = Secret{right_password + "?"};
  require_fault(run_on(lab, host), Kind::denied, to_string(host.address) + " rejected the login for user admin");
  CHECK(lab.hosts.logins == 2);
  CHECK(lab.hosts.commands.size() == 30);
}

TEST_CASE("a key that is not the lab's is rejected, and one that cannot be read is named") {
  SmallLab lab;
  io::SshHost host = lab.host_by_key();
  host.login.key_file = lab.folder / "host_ed25519";
  require_fault(run_on(lab, host), Kind::denied, "with the key " + host.login.key_file.string());
  host.login.key_file = lab.folder / "known_hosts";
  require_fault(run_on(lab, host), Kind::refused, "not an SSH private key");
  host.login.key_file = lab.folder / "gone";
  require_fault(run_on(lab, host), Kind::refused, "gone: no such file");
  CHECK(lab.hosts.commands.empty());
}

TEST_CASE("no password goes to a host whose key is unknown or has changed") {
  SmallLab lab;
  emulator::write_lab_keys(lab.folder / "other", lab.ports);
  write_file(lab.folder / "empty", "");
  const auto run_trusting = [&](const char* file) {
    return lab.finish(lab.ssh_trusting(lab.folder / file).run(lab.host_by_password(), "true", ample));
  };
  require_fault(run_trusting("empty"), Kind::untrusted, "is not in " + (lab.folder / "empty").string());
  require_fault(run_trusting("gone"), Kind::untrusted, "(SHA256:");
  require_fault(run_trusting("other/known_hosts"), Kind::untrusted, "has changed");
  CHECK(lab.hosts.logins == 0);
}

TEST_CASE("the known hosts' index leaves out only the lines that name other hosts") {
  const io::KnownHostsIndex index{
      "# a\nb k1\n[A]:2222 k2\n\nc,a k3\n*.x,!a k4\n|1|s|h k5\n@revoked b k6\naa k7\n[b]:22 a\na k8"};
  CHECK(index.lines_for("a") == "[A]:2222 k2\nc,a k3\n*.x,!a k4\n|1|s|h k5\n@revoked b k6\na k8\n");
  CHECK(index.lines_for("z") == "*.x,!a k4\n|1|s|h k5\n@revoked b k6\n");
}

TEST_CASE("a fleet's known hosts are read from an excerpt, which follows the file", "[long]") {
  SmallLab lab;
  emulator::write_lab_keys(lab.folder / "other", lab.ports);
  const auto file = lab.folder / "fleet";
  const auto trust = [&](const char* keys) {
    const std::string line = read_file(lab.folder / keys);
    std::string lines;
    for (int number = 1; number < 250; ++number)
      lines += std::string{line}.replace(line.find('*'), 1, "1.2." + std::to_string(number));
    write_file(file, lines);
  };
  const auto settle = [&] {
    while (io::KnownHostsExcerpt{file, "127.1.2.3"}.file() == file) lab.runtime->complete(lab.runtime->sleep_for(50ms));
  };
  io::Ssh& ssh = lab.ssh_trusting(file);
  const auto call = [&](const char* host) { return lab.finish(ssh.run(lab.host_by_password(host), "true", ample)); };

  trust("known_hosts");
  settle();
  require_success(call("127.1.2.3"));
  require_fault(call("127.1.3.3"), Kind::untrusted, "is not in " + file.string());
  trust("other/known_hosts");
  require_fault(call("127.1.2.4"), Kind::untrusted, "has changed");
  settle();
  require_fault(call("127.1.2.4"), Kind::untrusted, "has changed");
  CHECK(lab.hosts.logins == 1);
}

TEST_CASE("a command whose answer is dropped is lost, and is not run again") {
  SmallLab lab;
  require_success(run_on(lab, lab.host_by_key()));
  require_fault(run_on(lab, lab.host_by_key(), "drop"), Kind::lost, "the connection was closed");
  require_success(run_on(lab, lab.host_by_key()));
  CHECK(lab.hosts.commands == std::vector<std::string>{"true", "drop", "true"});
}

TEST_CASE("a host that is down is unreachable over SSH, even with a session kept") {
  SmallLab lab;
  require_success(run_on(lab, lab.host_by_key()));
  lab.hosts.down.insert("127.1.2.3");
  require_fault(run_on(lab, lab.host_by_key()), Kind::unreachable, "closed during the handshake");
  CHECK(lab.hosts.commands.size() == 1);

  lab.hosts.down.clear();
  CHECK(require_success(run_on(lab, lab.host_by_key())).status == 7);
}

TEST_CASE("a command that prints too much, never ends or cannot be sent is a fault") {
  SmallLab lab{{.reply_bytes = 100'000}};
  require_fault(run_on(lab, lab.host_by_key(), "large"), Kind::lost, "longer than 100,000 bytes");
  require_fault(run_on(lab, lab.host_by_key(), std::string{"rm /a\0b", 7}), Kind::refused, "NUL");

  const io::CommandResult late = lab.finish(lab.ssh->run(lab.host_by_key(), "hang", 1s));
  REQUIRE_FALSE(late);
  CHECK_THAT(late.error().message, Catch::EndsWith("timed out"));
  // On a busy machine the time may run out before the command is sent.
  CHECK((late.error().kind == Kind::lost || lab.hosts.commands.size() == 1));
}

TEST_CASE("commands for one host share a few sessions") {
  SmallLab lab;
  std::vector<io::Task<io::CommandResult>> commands(50);
  for (auto& command : commands) command = lab.ssh->run(lab.host_by_key(), "slow", ample);
  for (const auto& output : lab.finish_together(std::move(commands))) CHECK(require_success(*output).status == 7);
  CHECK(lab.hosts.commands.size() == 50);
  CHECK(lab.hosts.most_at_once <= 8);
}

TEST_CASE("idle sessions are bounded in number") {
  SmallLab lab{{.open_files = 40}};
  for (const char* host : {"127.0.1.1", "127.0.1.2", "127.0.1.3", "127.0.1.1"}) {
    require_success(run_on(lab, lab.host_by_key(host)));
  }
  CHECK(lab.hosts.logins == 4);
}

TEST_CASE("idle and failed sessions leave no file open") {
  SmallLab lab{{.idling = 1s}};
  require_success(lab.run({"true"}));
  const auto before = count_open_files();
  require_success(run_on(lab, lab.host_by_key()));
  CHECK_FALSE(run_on(lab, lab.host_by_password(), "drop"));
  lab.hosts.down.insert("127.4.4.4");
  CHECK_FALSE(run_on(lab, lab.host_by_key("127.4.4.4")));
  CHECK(lab.runtime->run_until(lab.runtime->now() + ample, [&] { return count_open_files() <= before; }));
}

TEST_CASE("a file put by SFTP arrives whole") {
  SmallLab lab;
  const std::string image = write_noise(lab.folder / "image", GENERATE(0U, 32768U, 40'000'001U));
  require_success(lab.finish(lab.ssh->put(lab.host_by_password(), lab.folder / "image", "/images/a b", ample)));
  CHECK(is_upload_of(lab.hosts.files.at("/images/a b"), image));
  CHECK(lab.hosts.uploads_under_way == 0);
}

TEST_CASE("a file that cannot be read here or written there is refused") {
  SmallLab lab;
  const auto put = [&](const char* file, const char* path) {
    return lab.finish(lab.ssh->put(lab.host_by_key(), lab.folder / file, path, ample));
  };
  require_fault(put("gone", "/images/a"), Kind::refused, "gone: no such file");
  require_fault(put("ca.pem", "/images/../etc/a"), Kind::refused,
                "refused to write /images/../etc/a: permission denied");
  CHECK(lab.hosts.files.empty());
}

}  // namespace
}  // namespace podwave::test
