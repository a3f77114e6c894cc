#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/emulator/servers/servers.hpp"
#include "db/connection.hpp"
#include "tests/cli/support/operator.hpp"
#include "tests/support/openssh.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

std::string error_of_first(const boost::json::value& scan) {
  return std::string{scan.at("devices").at(0).at("error").as_string()};
}

TEST_CASE("scan reads a lab through a jump host and a proxy, once trust has stored the keys") {
  LabOperator lab{"gb300-nvl72=1"};
  lab.serve();
  const emulator::Ports ports = emulator::find_free_ports();
  emulator::write_lab_keys(lab / "bastion", ports);
  OpenSshServer bastion;
  if (!bastion.start(lab / "bastion", ports.ssh)) return;
  auto proxy = bastion.start_socks_proxy(ports.https);
  lab.edit("fleet.yaml", "credentials:\n",
           fmt::format("via: {{ssh_jump: '{0}@{1}', proxy: 'socks5://127.0.0.1:{2}'}}\n"
                       "credentials:\n  jump: {{user: {0}, key_file: bastion/id_ed25519}}\n",
                       bastion.user, to_string(bastion.address), ports.https));
  lab.edit("fleet.yaml", "password_file: secrets/bmc", "password_command: [cat, secrets/bmc]");
  write_file(lab / "secrets/known_hosts", "# kept\n");
  CHECK_THAT(error_of_first(lab.ask({"scan", "--device", "p001-c01"}, 4)),
             Contains("at the jump host") && Contains("podwave trust --device p001-c01"));

  // The jump host, 18 compute trays and 9 switch trays.
  CHECK(lab.ask({"trust", "--pod", "p001", "--yes"}).at("trusted").as_array().size() == 28);
  CHECK_THAT(read_file(lab / "secrets/known_hosts"), Catch::StartsWith("# kept\n"));
  const std::size_t logins = bastion.logged("Accepted publickey");
  CHECK(lab.ask({"scan"}).at("devices").as_array().size() == 35);
  CHECK(bastion.logged("Accepted publickey") == logins + 1);

  proxy.reset();
  CHECK_THAT(error_of_first(lab.ask({"scan", "--device", "p001-ps1"}, 4)), Contains("through the proxy"));
}

TEST_CASE("a certificate that has changed since its first use is refused until a person trusts it") {
  LabOperator lab{"gb300-nvl72=1"};
  lab.edit("fleet.yaml", "ca_file: secrets/ca.pem", "tls: pin-on-first-use");
  lab.serve();
  lab.ask({"scan"});
  CHECK(lab.ask({"trust", "--pod", "p001"}).at("trusted").as_array().empty());

  // A lab issues its certificates anew whenever it is served.
  lab.serve();
  const std::string error = error_of_first(lab.ask({"scan", "--device", "p001-c01"}, 4));
  CHECK(lab.run({"trust", "--yes"}).status == 2);
  CHECK_THAT(lab.run({"trust", "--device", "p001-c01"}).err, Contains("old  SHA256:") && Contains("add --yes"));
  lab.ask({"scan", "--device", "p001-c01"}, 4);

  const auto change = lab.ask({"trust", "--device", "p001-c01", "--yes", "--reason", "new BMC", "--ticket", "HW-7"})
                          .at("trusted")
                          .at(0);
  const std::string pin{change.at("new").as_string()};
  CHECK_THAT(error, Contains(fmt::format("from {} to {}", change.at("old").as_string().c_str(), pin)) &&
                        Contains("podwave trust --device p001-c01"));
  lab.ask({"scan", "--device", "p001-c01"});
  lab.ask({"scan", "--device", "p001-c02"}, 4);

  db::Connection database{lab / "podwave.db"};
  std::string text;
  REQUIRE(database.query("SELECT text FROM events WHERE device = 'p001-c01' AND reason = 'new BMC' AND ticket = 'HW-7'")
              .next(text));
  CHECK_THAT(text, Contains(pin));
}

}  // namespace
}  // namespace podwave::test
