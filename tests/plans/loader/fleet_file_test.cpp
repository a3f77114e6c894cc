#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

constexpr std::string_view good_fleet = R"(format: 1
name: ohio
credentials:
  bmc: {user: root, password_file: secrets/bmc}
  os: {user: ops, key_file: secrets/key, sudo: true}
  switch.os: {user: admin, password_file: secrets/switch}
trust: {ca_file: ca.pem, known_hosts: ../known_hosts}
ports: {https: 8443}
schedulers:
  train: {type: slurm, login: "login.example:2222"}
  idle: {type: none}
pods:
  - name: p1
    platform: rack
    scheduler: train
    labels: {power: [b, a], building: b1}
    devices:
      - {role: compute, name: "c[1-2]", bmc: "C[1-2].example:444", os: "192.0.2.[9-10]", node: "n[7-8]", rack: r1}
      - {role: switch, name: s1, os: "[2001:DB8:0::1]:23", serial: 0123}
  - name: p2
    platform: server
    scheduler: idle
    state: repair
    credentials: {bmc: {user: pod, password_file: pod}, os: {user: pod, key_file: pod}}
    devices:
      - {role: compute, name: h1, bmc: h1-bmc, os: h1, credentials: {os: {user: own, key_file: own}}}
)";

constexpr std::string_view lab = R"(format: 1
clock: {speed: 200, epoch: 2026-03-01T12:00:00Z}
credentials: {bmc: {user: a, password_file: a}, scheduler: {user: slurm, key_file: a}}
schedulers: {main: {type: slurm, login: 127.0.0.2}}
pods: [{name: p1, platform: server, devices: [{role: compute, name: c1, bmc: 127.1.0.1}]}]
)";

const Device& device(const Fleet& fleet, std::string_view name) {
  return fleet[fleet.find_device(name).value()];
}

TEST_CASE_METHOD(SiteFolder, "a fleet loads as written, with ranges side by side") {
  const Fleet loaded = fleet(good_fleet);
  CHECK_THAT(listed(problems), Catch::Equals(""));
  CHECK(loaded.name == "ohio");
  CHECK(loaded.trust.known_hosts == std::filesystem::canonical(folder.path()).parent_path() / "known_hosts");
  CHECK(loaded.schedulers.at("train").login->ssh() == Address{"login.example", 2222});
  CHECK(loaded.pods()[0].labels == std::vector<Label>{{"building", "b1"}, {"power", "a"}, {"power", "b"}});
  CHECK(loaded.gpus(PodId{0}) == 8);

  const Device& tray = device(loaded, "c2");
  CHECK(tray.bmc->https() == Address{"c2.example", 444});
  CHECK(tray.os->ssh() == Address{"192.0.2.10", 22});
  CHECK(tray.node == "n8");
  CHECK(tray.rack == "r1");

  const Device& fabric = device(loaded, "s1");
  CHECK(fabric.os->ssh() == Address{"2001:db8::1", 23});
  CHECK(fabric.os->https_port == 8443);
  CHECK(fabric.rack == "p1");
  CHECK(fabric.serial == "0123");
  CHECK_FALSE(fabric.bmc.has_value());
  CHECK(device(loaded, "h1").state == HardwareState::repair);
}

TEST_CASE_METHOD(SiteFolder, "the nearest and most specific credential wins") {
  const Fleet loaded = fleet(good_fleet);
  CHECK(device(loaded, "c1").bmc->credential->password_file ==
        std::filesystem::canonical(folder.path()) / "secrets/bmc");
  CHECK(device(loaded, "c1").os->credential->sudo);
  CHECK(device(loaded, "s1").os->credential->user == "admin");
  CHECK(device(loaded, "h1").bmc->credential->user == "pod");
  CHECK(device(loaded, "h1").os->credential->user == "own");
  CHECK(loaded.schedulers.at("train").login->credential->user == "ops");
  CHECK(fleet(lab).schedulers.at("main").login->credential->user == "slurm");
}

TEST_CASE_METHOD(SiteFolder, "each mistake in a fleet is reported once, with its fix", "[long]") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"password_file: secrets/bmc", "password_command: pass show", {"without a shell", "a list of words"}},
      {"password_file: secrets/bmc", "key_file: a", {"a BMC takes a password"}},
      {"password_file: secrets/switch", "key_file: a", {":6:14:", "needs a password"}},
      {"  switch.os: {user: admin, password_file: secrets/switch}\n", "", {":5:7:", "needs a password"}},
      {"  bmc: {user: root, password_file: secrets/bmc}\n", "", {":17:46:", "add `bmc` or `compute.bmc`"}},
      {"  bmc: {user", "  bcm: {user", {"did you mean `bmc`?"}},
      {"user: root", "user: -oProxy", {"a user's name"}},
      {"sudo: true", "password_file: a", {"cannot go together"}},
      {"ca_file: ca.pem", "ca_file: ca.pem, tls: pin-on-first-use", {"`ca_file` and `tls` cannot go together"}},
      {"8443", "65536", {"from 1 to 65535"}},
      {"type: none", "type: pbs", {"expected `none`, `slurm`, `kubernetes` or `command`"}},
      {"type: none", "type: none, login: a", {"has no `login`"}},
      {"    scheduler: idle\n", "", {"several schedulers", "`idle` or `train`"}},
      {"scheduler: idle", "scheduler: idel", {"did you mean `idle`?"}},
      {"name: p2", "name: p1", {"pod name `p1` is already used on line 13"}},
      {"name: h1", "name: c2", {"device name `c2` is already used on line 18"}},
      {"name: h1", "name: h1, serial: 0123", {"serial `0123` is already used by s1"}},
      {"n[7-8]", "n[7,7]", {"node `n7` is already used by c1"}},
      {"bmc: h1-bmc", "bmc: 'c1.Example:444'", {"address `c1.example:444` is already used by c1"}},
      {"platform: rack", "platform: rak", {"did you mean `rack`?"}},
      {"platform: rack", "platfrom: rack", {"did you mean `platform`?"}},
      {"role: switch, ", "", {"`role` is missing"}},
      {"role: compute, name: h1", "role: power, name: h1", {"server has no role `power`; expected `compute`"}},
      {"bmc: h1-bmc, os: h1, ", "", {"no address"}},
      {"\"c[1-2]\"", "\"c[1-2]; id\"", {"cannot be a name"}},
      {"name: h1", "name: -h1", {"cannot be a name"}},
      {"\"c[1-2]\"", "\"c[2-1]\"", {"runs backwards"}},
      {"C[1-2]", "C[1-3]", {"`bmc` gives 3 values for 2 names"}},
      {"h1-bmc", "'h1$(id)'", {"not a host"}},
      {"h1-bmc", "'https://h1'", {"no https://"}},
      {"h1-bmc", "'h1:0'", {"a port is a number"}},
      {"[9-10]", "[09-10]", {"no leading zeros"}},
      {"DB8:0::1", "DB8::0::1", {"not an IPv6 address"}},
      {"state: repair", "state: broken", {"expected `active`, `repair` or `absent`"}},
      {"state: repair", "via: {jump: a}", {"unknown key `jump`"}},
  }));
  CAPTURE(mistake.from, mistake.to);
  fleet(replaced(good_fleet, mistake.from, mistake.to));
  check_only_problem(problems, mistake.said);
  CHECK(has_errors(problems));
}

TEST_CASE_METHOD(SiteFolder, "two switches cannot share a host, as their API's port is the same") {
  fleet(replaced(good_fleet, "serial: 0123}",
                 "bmc: '[2001:db8::1]'}\n      - {role: switch, name: s2, os: '2001:db8::1'}"));
  check_only_problem(problems, {":20:", "`[2001:db8::1]:8443` is already used by s1"});
}

TEST_CASE_METHOD(SiteFolder, "a password in the file is refused and not repeated") {
  const std::string written = GENERATE("{user: root, password: hunter2}", "root:hunter2");
  fleet(replaced(good_fleet, "{user: root, password_file: secrets/bmc}", written));
  check_only_problem(problems, {"never written here", "`password_file`"});
  CHECK_THAT(listed(problems), !Catch::Contains("hunter2"));
}

TEST_CASE_METHOD(SiteFolder, "secret files must exist only when that is asked for") {
  fleet(replaced(lab, "key_file: a", "key_file: fleet.yaml"), NamedFiles::must_exist);
  check_only_problem(problems, {":3:45:", "No such file"});
}

TEST_CASE_METHOD(SiteFolder, "a pod that is not whole loads with a warning") {
  CHECK(fleet(replaced(lab, "server", "rack")).devices().size() == 1);
  check_only_problem(problems, {"warning", "compute 1, not 2; switch 0, not 1"});
}

TEST_CASE_METHOD(SiteFolder, "a fleet with no pods loads with a warning") {
  CHECK(fleet("format: 1\nschedulers: {main: {type: none}}\npods: []\n").pods().empty());
  check_only_problem(problems, {":3:7: warning", "no pods yet"});
}

TEST_CASE_METHOD(SiteFolder, "a lab on loopback may run fast") {
  const Fleet loaded = fleet(lab);
  CHECK_THAT(listed(problems), Catch::Equals(""));
  CHECK(loaded.clock.speed == 200);
  CHECK(format_instant(loaded.clock.epoch) == "2026-03-01T12:00:00Z");
  CHECK(loaded.pods()[0].scheduler == "main");
}

TEST_CASE_METHOD(SiteFolder, "a fast lab may have bastions on loopback, and schedulers that run from this machine") {
  const std::string scheduler = GENERATE("slurm", "kubernetes", "command, command: [ours]");
  fleet(replaced(lab, "slurm, login: 127.0.0.2", scheduler) + "via: {proxy: 'http://[::1]:3128'}\n");
  CHECK_THAT(listed(problems), Catch::Equals(""));
}

TEST_CASE_METHOD(SiteFolder, "a fast clock is refused if anything may be real") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"127.1.0.1", "192.0.2.1", {":2:16:", "c1 is at 192.0.2.1"}},
      {"127.1.0.1", "localhost", {"c1 is at localhost"}},
      {"127.0.0.2", "login.example", {"main is at login.example"}},
      {"pods:", "via: {proxy: 'socks5://proxy.example'}\npods:", {"main is reached through proxy.example"}},
      {"name: p1,",
       "name: p1, via: {ssh_jump: a@b.example}, credentials: {jump: {user: a, key_file: a}},",
       {"c1 is reached through b.example"}},
      {", epoch: 2026-03-01T12:00:00Z", "", {"`epoch` is missing"}},
      {"03-01", "02-30", {"a time in UTC"}},
      {"200", "0", {"from 1 to"}},
  }));
  fleet(replaced(lab, mistake.from, mistake.to));
  check_only_problem(problems, mistake.said);
}

TEST_CASE_METHOD(SiteFolder, "1,400 pods load", "[long]") {
  std::string text{good_fleet.substr(0, good_fleet.find("  - name: p1"))};
  for (int pod = 0; pod < 1400; ++pod) {
    text += fmt::format(R"(  - name: p{0}
    platform: gb300-nvl72
    scheduler: train
    labels: {{building: b{1}, power: m{2}, cooling: d{3}}}
    devices:
      - {{role: compute, name: "p{0}-c[01-18]", bmc: "p{0}-c[01-18]-bmc.example", os: "p{0}-c[01-18].example"}}
      - {{role: switch, name: "p{0}-s[1-9]", bmc: "p{0}-s[1-9]-bmc.example", os: "p{0}-s[1-9].example"}}
      - {{role: power, name: "p{0}-ps[1-8]", bmc: "p{0}-ps[1-8].example"}}
)",
                        pod, pod / 288, pod / 16, pod / 8);
  }
  const Fleet loaded = fleet(text);
  CHECK(problems.empty());
  CHECK(loaded.devices().size() == 49'000);
  CHECK(device(loaded, "p1399-c18").bmc->host == "p1399-c18-bmc.example");
}

}  // namespace
}  // namespace podwave::test
