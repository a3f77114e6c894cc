#include <catch2/catch.hpp>

#include "tests/adapters/sonic_rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using emulator::SonicQuirk;
using enum Rig::Generation;
using enum Rig::Effect;

RigSpec opted_in(RigSpec spec) {
  spec.adjust = [adjust = spec.adjust](emulator::SiteSpec& site) {
    if (adjust) adjust(site);
    site.may_restart_switches_under_jobs = true;
  };
  return spec;
}

}  // namespace

TEST_CASE("a SONiC trial restarts the tray once, wherever the controller dies") {
  const int intent = GENERATE(1, 2);
  const int seconds = GENERATE(-1, 1, 200, 1800);
  CAPTURE(intent, seconds);
  SonicRig rig;
  rig.install("s1");
  const auto again = die_at(rig, rig.step("restart", "s1"), intent, unless_negative(seconds));
  REQUIRE(again);
  // Until it has been checked, a power cycle would bring the old image back.
  if (intent == 1 && seconds == 1800) CHECK(rig.scan("s1").inactive.at("SONiC").starts_with("202505"));
  // An attempt that has ended badly passes on no Reading.
  rig.succeed(seconds == 1800 && GENERATE(false, true) ? rig.step("restart", "s1") : *again);
  CHECK(rig.stays_on("s1", new_release));
  CHECK(rig.count(restart) == 1);
  CHECK(rig.violations() == none);
}

TEST_CASE("a SONiC trial outlasts a lost request or reply") {
  const std::string text = GENERATE("reboot <", "show interfaces status", "list'");
  SonicRig rig;
  rig.install("s1");
  GENERATE(false, true) ? rig.lose_reply_to(text) : rig.lose_request(text);
  rig.succeed(rig.step("restart", "s1"));
  CHECK(rig.stays_on("s1", new_release));
  CHECK(rig.count(restart) == 1);
  CHECK(rig.violations() == none);
}

TEST_CASE("a SONiC image that fails its trial is rejected, and the tray falls back") {
  const auto [quirk, cause] = GENERATE(table<SonicQuirk, std::string>({
      {SonicQuirk::loses_port, "1 of the 24 ports that were up are down (Ethernet2)"},
      {SonicQuirk::loses_configuration, "lost the configuration of 24 ports"},
      {SonicQuirk::fabric_manager_fails, "its fabric manager is not healthy"},
  }));
  SonicRig rig{helios_network_with("s3", quirk)};
  rig.install("s3");
  const Failure failure = rig.fail(rig.step("restart", "s3"));
  CHECK(failure.kind == Failure::Kind::rejected);
  CHECK_THAT(failure.message, Contains(cause) && Contains("restarted into SONiC-OS-202505"));
  CHECK(rig.stays_on("s3", old_release));
  CHECK(rig.scan("s3").traits.at("fabric_manager") == "healthy");
  CHECK(rig.violations() == none);
}

TEST_CASE("a SONiC fall-back goes on wherever the controller dies") {
  const int intent = GENERATE(2, 3);
  const int seconds = GENERATE(-1, 1, 1800);
  CAPTURE(intent, seconds);
  SonicRig rig{helios_network_with("s3", SonicQuirk::loses_port)};
  rig.install("s3");
  const auto again = die_at(rig, rig.step("restart", "s3"), intent, unless_negative(seconds));
  REQUIRE(again);
  CHECK_THAT(rig.fail(*again).message, Contains("failed its trial"));
  CHECK(rig.stays_on("s3", old_release));
  CHECK(rig.count(restart) == 2);
  CHECK(rig.violations() == none);
}

TEST_CASE("a SONiC image that does not boot leaves the old one as the default") {
  RigSpec spec = helios_network();
  spec.adjust = [](emulator::SiteSpec& site) { site.bad_release = emulator::BadRelease::no_boot; };
  SonicRig with_watchdog{spec};
  with_watchdog.install("s1");
  CHECK_THAT(with_watchdog.fail(with_watchdog.step("restart", "s1")).message, Contains("come back on SONiC-OS-202505"));
  CHECK(with_watchdog.stays_on("s1", old_release));

  SonicRig hung{helios_network_with("s1", SonicQuirk::hangs)};
  hung.install("s1");
  const Failure failure = hung.fail(hung.step("restart", "s1"));
  CHECK(failure.kind == Failure::Kind::unknown);
  CHECK_THAT(failure.message, Contains("a power cycle returns it to SONiC-OS-202505"));
}

TEST_CASE("a SONiC tray that will not restart is not left to start its trial by chance") {
  SonicRig rig{helios_network_with("s1", SonicQuirk::never_restarts)};
  rig.install("s1");
  CHECK_THAT(rig.fail(rig.step("restart", "s1")).message, Contains("did not restart"));
  CHECK(rig.stays_on("s1", old_release));
}

TEST_CASE("SONiC's ports gate blames a tray for the ports that it alone has lost") {
  SonicRig rig{helios_network_with("s2", SonicQuirk::dead_port)};
  const auto verdict = [&](const std::string& tray) {
    return rig.judged(Gate::links, rig.succeed(rig.action("switch.ports", tray)));
  };
  CHECK(verdict("s2").kind == Verdict::Kind::undecided);
  rig.install("s2");
  CHECK(verdict("s2").kind == Verdict::Kind::pass);

  SonicRig losing{helios_network_with("s2", SonicQuirk::loses_port)};
  losing.install("s2");
  // With the host off, the trial cannot see it.
  losing.succeed(losing.action("compute.shutdown", "c1"));
  losing.succeed(losing.step("restart", "s2"));
  losing.succeed(losing.action("compute.boot", "c1"));
  const Verdict lost = losing.judged(Gate::links, losing.succeed(losing.action("switch.ports", "s2")));
  CHECK(lost.kind == Verdict::Kind::fail);
  CHECK_THAT(lost.detail, Contains("Ethernet2"));

  // A rollback is held to the ports from before the update, unless that was long ago.
  const bool is_long_ago = GENERATE(false, true);
  if (is_long_ago) losing.pass(25h);
  losing.succeed(losing.back("switch.install", "s2", "switch.os"));
  CHECK(losing.judged(Gate::links, losing.succeed(losing.action("switch.ports", "s2"))).kind ==
        (is_long_ago ? Verdict::Kind::pass : Verdict::Kind::fail));
}

TEST_CASE("a SONiC scan tells which trays run the fabric manager, and counts a doubtful one") {
  const bool is_one_stopped = GENERATE(false, true);
  SonicRig rig{is_one_stopped ? helios_network_with("s3", SonicQuirk::fabric_manager_stopped) : helios_network()};
  std::string traits;
  for (const char* tray : {"s1", "s2", "s3", "s4"}) traits += rig.scan(tray).traits["fabric_manager"] + ",";
  CHECK(traits == (is_one_stopped ? "healthy,unknown,unknown,unknown," : "healthy,,healthy,,"));
}

TEST_CASE("without a probe of the fabric manager on the tray itself, SONiC's update is an obstacle") {
  const std::string url = GENERATE("", "https://127.0.0.9/state", "https://{host}.example/state", "http://{host}/state",
                                   "https://{host}:1@127.0.0.9/state", "state", "/a b");
  CAPTURE(url);
  SonicRig rig{url.empty() ? RigSpec{.model = emulator::Model::helios, .trays = 1} : helios_network(url)};
  const Observation seen = rig.scan("s1");
  CHECK(seen.state == Observation::State::read);
  CHECK_THAT(seen.obstacles.at("switch.os"), Contains("fabric_manager_url"));
  CHECK(rig.fail(rig.step("restart", "s1")).kind == Failure::Kind::refused);
  CHECK(rig.web.requests.empty());
}

TEST_CASE("the probe of SONiC's fabric manager takes any port, path and pointer") {
  RigSpec spec = helios_network("https://{host}:8443/v1/me?full=1");
  spec.profile.replace(spec.profile.find("/state"), 6, "/nodes/1/a~1b");
  SonicRig rig{spec};
  rig.web.instead = [](const io::HttpRequest&) { return http(200, R"({"nodes": [{}, {"a/b": "up"}]})"); };
  CHECK(rig.scan("s1").traits.at("fabric_manager") == "healthy");
  CHECK(rig.web.requests.at(0).address == Address{rig.fleet[rig.id("s1")].os->host, 8443});
  CHECK(rig.web.requests.at(0).target == "/v1/me?full=1");
  rig.web.instead = [](const io::HttpRequest&) { return http(200, R"({"nodes": []})"); };
  CHECK(rig.scan("s1").traits.at("fabric_manager") == "unknown");
}

TEST_CASE("a SONiC tray is not restarted unless two other instances of the fabric manager are healthy") {
  SonicRig rig{helios_network_with("s3", SonicQuirk::fabric_manager_stopped)};
  CHECK_THAT(readiness_of(rig, "s1", {"switch.os"}).at(0), Contains("healthy on 1 of the other trays"));
  rig.install("s1");
  const Failure failure = rig.fail(rig.step("restart", "s1"));
  CHECK(failure.kind == Failure::Kind::refused);
  CHECK_THAT(failure.message, Contains("healthy on 1 of the other trays") && Contains("s3: "));
  CHECK(rig.count(restart) == 0);
  CHECK(rig.stays_on("s1", old_release));
}

TEST_CASE("SONiC trays that are all told to restart at once still take their turns") {
  const bool is_under_jobs = GENERATE(false, true);
  SonicRig rig{opted_in(helios_network()), is_under_jobs ? SonicRig::Pod::serving : SonicRig::Pod::drained};
  std::vector<Action> restarts;
  for (const char* tray : {"s1", "s2", "s3", "s5"}) rig.install(tray);
  for (const char* tray : {"s1", "s2", "s3", "s5"}) restarts.push_back(rig.step("restart", tray));
  const Instant began = rig.now();
  for (const Outcome& outcome : rig.run_together(restarts)) CHECK(std::holds_alternative<Success>(outcome.result));
  CHECK((rig.now() - began) / 7min == (is_under_jobs ? 4 : 3));
  rig.succeed(rig.action("pod.fabric"));
  CHECK(rig.violations() == none);
}

TEST_CASE("under jobs, a SONiC tray is not restarted while another has a port down") {
  SonicRig rig{opted_in(helios_network_with("s4", SonicQuirk::dead_port)), SonicRig::Pod::serving};
  rig.install("s2");
  CHECK_THAT(rig.fail(rig.step("restart", "s2")).message, Contains("s4 has 1 port down"));
  CHECK(rig.count(restart) == 0);
  CHECK(rig.violations() == none);
}

TEST_CASE("the fabric is not ready while a SONiC tray is away") {
  SonicRig rig{helios_network_with("s2", SonicQuirk::hangs)};
  rig.install("s2");
  rig.kill(rig.step("restart", "s2"), 1min);
  CHECK_THAT(rig.fail(rig.action("pod.fabric")).message, Contains("s2 has no port enabled"));
}

}  // namespace podwave::test
