#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/adapters/transports/small_lab.hpp"
#include "tests/support/openssh.hpp"

namespace podwave::test {
namespace {

using Kind = io::Fault::Kind;

/// A lab behind a real sshd.
struct Bastion {
  bool start(const std::string& more_settings = "") {
    emulator::write_lab_keys(keys, ports);
    if (!server.start(keys, ports.ssh, more_settings)) return false;
    jump =
        std::make_shared<io::SshHost>(io::SshHost{server.address, {.user = server.user, .key_file = server.key_file}});
    trust({keys, lab.folder.path()});
    ssh = &lab.ssh_trusting(lab.folder / "trusted");
    return true;
  }

  void trust(const std::vector<std::filesystem::path>& key_folders) const {
    std::string lines;
    for (const auto& folder : key_folders) lines += read_file(folder / "known_hosts") + "\n";
    write_file(lab.folder / "trusted", lines);
  }

  [[nodiscard]] io::SshHost behind(io::SshHost host) const {
    host.jump = jump;
    return host;
  }
  /// The server itself, through itself.
  [[nodiscard]] io::SshHost itself() const { return behind(*jump); }

  io::CommandResult run(const io::SshHost& host, const std::string& command = "hello") {
    return lab.finish(ssh->run(host, command, ample));
  }

  SmallLab lab;
  emulator::Ports ports = emulator::find_free_ports();
  std::filesystem::path keys = lab.folder / "sshd";
  OpenSshServer server;
  std::shared_ptr<io::SshHost> jump;
  io::Ssh* ssh = nullptr;
};

TEST_CASE("many hosts are reached through one login on their jump host") {
  Bastion bastion;
  if (!bastion.start()) return;
  SmallLab& lab = bastion.lab;
  std::vector<io::Task<io::CommandResult>> commands;
  for (int host = 1; host <= 40; ++host) {
    commands.push_back(
        bastion.ssh->run(bastion.behind(lab.host_by_password(fmt::format("127.1.2.{}", host))), "slow", ample));
  }
  for (const auto& result : lab.finish_together(std::move(commands))) require_success(*result);
  CHECK(lab.hosts.commands.size() == 40);
  CHECK(require_success(bastion.run(bastion.behind(lab.host_by_key()), "large")).out.size() ==
        ObedientHosts::large_size);
  CHECK(bastion.server.logged("Accepted publickey") == 1);
}

TEST_CASE("a file passes a jump host byte for byte, across changes of key", "[long]") {
  Bastion bastion;
  if (!bastion.start("RekeyLimit 4M")) return;
  SmallLab& lab = bastion.lab;
  const std::string content = write_noise(lab.folder / "image", 20'000'003);
  require_success(lab.finish(bastion.ssh->put(bastion.itself(), lab.folder / "image", lab.folder / "copy", ample)));
  CHECK((read_file(lab.folder / "copy") == content));
  CHECK(bastion.server.logged("Accepted publickey") == 2);
}

TEST_CASE("the keys of a jump host and of the host behind it are both verified, and are read anew") {
  Bastion bastion;
  if (!bastion.start()) return;
  const io::SshHost host = bastion.behind(bastion.lab.host_by_password());
  bastion.trust({bastion.lab.folder.path()});
  require_fault(bastion.run(host), Kind::untrusted,
                "at the jump host: the host key of " + to_string(bastion.server.address));
  CHECK(bastion.server.logged("Accepted") == 0);
  bastion.trust({bastion.keys});
  require_fault(bastion.run(host), Kind::untrusted, "the host key of " + to_string(host.address));
  CHECK(bastion.lab.hosts.logins == 0);
  bastion.trust({bastion.keys, bastion.lab.folder.path()});
  require_success(bastion.run(host));
}

TEST_CASE("a login that a jump host rejects is tried once for all who wait") {
  Bastion bastion;
  if (!bastion.start("LogLevel VERBOSE")) return;
  bastion.jump->login.key_file = bastion.lab.folder / "id_ed25519";
  std::vector<io::Task<io::CommandResult>> commands;
  for (const char* host : {"127.1.2.1", "127.1.2.2", "127.1.2.3"}) {
    commands.push_back(bastion.ssh->run(bastion.behind(bastion.lab.host_by_password(host)), "hello", ample));
  }
  for (const auto& result : bastion.lab.finish_together(std::move(commands))) {
    require_fault(*result, Kind::refused,
                  "at the jump host: " + to_string(bastion.server.address) + " rejected the login");
  }
  CHECK(bastion.server.logged("Connection from") == 1);
}

TEST_CASE("a host that a jump host cannot or may not reach is named, and the others go on") {
  Bastion bastion;
  if (!bastion.start("PermitOpen 127.1.2.3:* 127.0.0.1:*")) return;
  io::SshHost closed = bastion.itself();
  closed.address.port = bastion.ports.https;
  require_fault(bastion.run(closed), Kind::unreachable, "connection refused (through the jump host 127.0.0.1:");
  require_fault(bastion.run(bastion.behind(bastion.lab.host_by_password("127.1.2.4"))), Kind::refused, "not allowed");
  const io::SshHost host = bastion.behind(bastion.lab.host_by_password());
  require_fault(bastion.run(host, "drop"), Kind::lost, "no answer from 127.1.2.3");
  require_success(bastion.run(host));
  CHECK(bastion.server.logged("Accepted publickey") == 1);
}

TEST_CASE("a jump session that has died is replaced") {
  Bastion bastion;
  if (!bastion.start()) return;
  const io::SshHost host = bastion.behind(bastion.lab.host_by_password());
  require_success(bastion.run(host));
  bastion.server.end_sessions();
  // The first try may still meet the dying session.
  if (!bastion.run(host)) require_success(bastion.run(host));
  CHECK(bastion.server.logged("Accepted publickey") == 2);
}

TEST_CASE("requests and uploads go through a SOCKS proxy, and never around it", "[long]") {
  Bastion bastion;
  if (!bastion.start()) return;
  SmallLab& lab = bastion.lab;
  const std::string url = fmt::format("{}://127.0.0.1:{}", GENERATE("socks5", "socks5h"), bastion.ports.https);
  const std::string content = write_noise(lab.folder / "image", 3'000'000);
  io::HttpRequest upload = lab.upload(lab.folder / "image");
  upload.route = std::make_shared<io::Route>(io::Route{.proxy = url});
  require_fault(lab.finish(lab.http->send(upload)), Kind::unreachable, "through the proxy " + url);
  CHECK(lab.hosts.knocks == 0);

  const auto proxy = bastion.server.start_socks_proxy(bastion.ports.https);
  CHECK(require_success(lab.finish(lab.http->send(upload))).status == 200);
  CHECK(is_upload_of(lab.hosts.requests.at(0).parts.at(1).content, content));
  CHECK_THAT(proxy->err(), Catch::Contains("dynamic-tcpip"));
  require_fault(lab.finish(lab.https_trusting({}).send(upload)), Kind::untrusted, "is not trusted");

  // The same address may be another machine on another way.
  require_success(lab.finish(lab.http->send(lab.upload(lab.folder / "image"))));
  CHECK(lab.servers->handshakes().resumed == 0);
  require_success(lab.finish(lab.http->send(upload)));
  CHECK(lab.servers->handshakes().resumed == 1);
}

}  // namespace
}  // namespace podwave::test
