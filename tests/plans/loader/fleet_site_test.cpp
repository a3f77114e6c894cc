#include <catch2/catch.hpp>

#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

constexpr std::string_view good_site = R"(format: 1
credentials:
  bmc: {user: root, password_command: [bin/vault, show, "bmc/{device}"]}
  os: {user: ops, key_file: key, sudo: true}
trust: {tls: pin-on-first-use}
via: {ssh_jump: "gate@Bastion.example:2200", proxy: "socks5h://bastion.example:1080"}
schedulers:
  train: {type: slurm, login: login.example}
  infer: {type: kubernetes, kubeconfig: kube, context: east, gpu_resource: amd.com/gpu}
  other: {type: command, command: [ours, --site, a/b]}
hooks:
  before_drain: {command: [./silence], timeout: 2m}
  after_return: {command: [unsilence]}
notify:
  - {webhook: "https://chat.example/hooks/a@b?c=d", ca_file: ca.pem}
  - {webhook: "http://127.0.0.1:8080"}
  - {webhook_file: slack}
  - {command: [page]}
pods:
  - {name: p1, platform: server, scheduler: train, pin: 2026.01, devices: [{role: compute, name: c1, bmc: b1, os: c1}]}
  - name: p2
    platform: server
    scheduler: infer
    credentials: {jump: {user: hop, password_file: hop}}
    via: {ssh_jump: "hop@[2001:db8::1]"}
    devices: [{role: compute, name: c2, os: c2}]
  - {name: p3, platform: server, scheduler: other, via: {}, devices: [{role: compute, name: c3, os: c3}]}
)";

struct LoadedSite : SiteFolder {
  LoadedSite() { REQUIRE(listed(problems).empty()); }

  Fleet loaded = fleet(good_site);
  std::filesystem::path here = std::filesystem::canonical(folder.path());
};

TEST_CASE_METHOD(LoadedSite,
                 "a program with a slash is found beside the fleet file, and its arguments stay as written") {
  CHECK(loaded.devices()[0].bmc->credential->password_command == Texts{here / "bin/vault", "show", "bmc/{device}"});
  CHECK(loaded.schedulers.at("other").command == Texts{"ours", "--site", "a/b"});
  CHECK(loaded.hooks.at(Moment::before_drain).command == Texts{here / "silence"});
}

TEST_CASE_METHOD(LoadedSite, "schedulers, pins, hooks and recipients load as written") {
  const Scheduler& infer = loaded.schedulers.at("infer");
  CHECK(infer.kubeconfig == here / "kube");
  CHECK(infer.context == "east");
  CHECK(infer.gpu_resource == "amd.com/gpu");
  CHECK(loaded.trust.pin_on_first_use);
  CHECK(loaded.pods()[0].pin == "2026.01");
  CHECK(loaded.hooks.size() == 2);
  CHECK(loaded.hooks.at(Moment::before_drain).timeout == 2min);
  CHECK(loaded.hooks.at(Moment::after_return).timeout == 5min);
  REQUIRE(loaded.notify.size() == 4);
  CHECK(loaded.notify[0].url == "https://chat.example/hooks/a@b?c=d");
  CHECK(loaded.notify[0].ca_file == here / "ca.pem");
  CHECK(loaded.notify[2].url_file == here / "slack");
  CHECK(loaded.notify[3].command == Texts{"page"});
}

TEST_CASE_METHOD(LoadedSite,
                 "the site's bastions serve its devices and its login, with the os key and their own user") {
  const Endpoint& bmc = *loaded.devices()[0].bmc;
  CHECK(bmc.owner == "c1");
  CHECK(bmc.via->jump == Address{"bastion.example", 2200});
  CHECK(bmc.via->proxy == "socks5h://bastion.example:1080");
  CHECK(bmc.via->jump_credential->user == "gate");
  CHECK(bmc.via->jump_credential->key_file == here / "key");
  CHECK_FALSE(bmc.via->jump_credential->sudo);
  CHECK(loaded.schedulers.at("train").login->via == bmc.via);
  CHECK(loaded.schedulers.at("train").login->owner == "train");
}

TEST_CASE_METHOD(LoadedSite, "a pod's bastions replace the site's") {
  const Via& own = *loaded.devices()[1].os->via;
  CHECK(own.jump == Address{"2001:db8::1", 22});
  CHECK(own.jump_credential->password_file == here / "hop");
  CHECK(own.proxy.empty());
  CHECK(loaded.devices()[2].os->via == nullptr);
}

TEST_CASE_METHOD(SiteFolder, "each mistake in bastions, schedulers, hooks and notices is reported once") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"user: root,", "user: root, password_file: a,", {"`password_file` and `password_command` cannot go together"}},
      {", key_file: key", "", {"`password_file`, `password_command` or `key_file` is missing"}},
      {"\"bmc/{device}\"", "{device: a}", {"needs quotes"}},
      {"pin-on-first-use", "insecure", {"expected `pin-on-first-use`"}},
      {"gate@", "", {"takes USER@HOST"}},
      {"gate@", "-oProxyCommand@", {"takes USER@HOST"}},
      {"gate@Bastion", "gate@b[1-2]", {"one host, not a range"}},
      {"hop@", "other@", {"`credentials.jump` is hop"}},
      {"    via: {ssh_jump: \"hop@[2001:db8::1]\"}\n", "", {"only with a `via` of its own"}},
      {"os: c3", "os: c3, credentials: {jump: {user: a, key_file: a}}", {"unknown key `jump`"}},
      {"socks5h://", "", {"SCHEME://HOST"}},
      {"socks5h", "socks4", {"unknown scheme"}},
      {":1080", ":1080/path", {"ends with its host or port"}},
      {"bastion.example:1080", "", {"needs a host"}},
      {"kubeconfig: kube, ", "", {"only with `kubeconfig`"}},
      {"amd.com/gpu", "'a b'", {"such as amd.com/gpu"}},
      {"context: east", "login: east", {"type kubernetes has no `login`"}},
      {"login: login.example", "command: [a]", {"type slurm has no `command`"}},
      {", command: [ours, --site, a/b]", "", {"`command` is missing"}},
      {"before_drain", "before_drian", {"did you mean `before_drain`?"}},
      {"[unsilence]", "[]", {"a list of words"}},
      {"timeout: 2m", "timeout: 0s", {"longer than 0s"}},
      {"127.0.0.1:8080", "chat.example", {"plain http goes only to", "use https"}},
      {"127.0.0.1:8080", "127.0.0.1@chat.example", {"plain http goes only to"}},
      {"127.0.0.1:8080", "chat.example#@127.0.0.1", {"plain http goes only to"}},
      {"{command: [page]}", "{command: [page], ca_file: a}", {"only with a webhook"}},
      {"{command: [page]}", "{command: [page], webhook_file: a}", {"cannot go together"}},
      {"pin: 2026.01", "pin: releases/old.yaml", {"cannot be a name"}},
  }));
  CAPTURE(mistake.from, mistake.to);
  fleet(replaced(good_site, mistake.from, mistake.to));
  check_only_problem(problems, mistake.said);
}

TEST_CASE_METHOD(SiteFolder, "a secret in an address is refused and not repeated") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"socks5h://", "socks5h://me:hunter2@", {"never written here"}},
      {"socks5h://", "socks5h://me:hunter2/x@", {"never written here"}},
      {"https://", "https://me:hunter2@", {"never written here"}},
      {"gate@", "gate:hunter2@", {"no password"}},
      {"{webhook_file: slack}", "https://chat.example/hunter2", {"{webhook: URL}"}},
  }));
  fleet(replaced(good_site, mistake.from, mistake.to));
  check_only_problem(problems, mistake.said);
  CHECK_THAT(listed(problems), !Catch::Contains("hunter2"));
}

TEST_CASE_METHOD(SiteFolder, "a program named by its path must exist when secret files must") {
  fleet(
      "format: 1\nschedulers: {main: {type: command, command: [./gone]}}\nnotify: [{command: [on-the-path]}]\npods: "
      "[]\n",
      NamedFiles::must_exist);
  check_only_problem(problems, {":2:", "gone: No such file"});
}

TEST_CASE_METHOD(SiteFolder, "a table can pin a pod") {
  write_file(folder / "devices.csv", "name,role,pod,platform,os,pin\nc4,compute,p4,server,c4,old\n");
  const Fleet loaded = fleet(
      "format: 1\ncredentials: {os: {user: a, key_file: a}}\nschedulers: {a: {type: none}}\ndevices_from: "
      "devices.csv\n");
  CHECK(loaded.pods().at(0).pin == "old");
}

}  // namespace
}  // namespace podwave::test
