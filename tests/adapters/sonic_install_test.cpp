#include <catch2/catch.hpp>

#include "tests/adapters/sonic_rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using emulator::SonicQuirk;
using enum Rig::Generation;
using enum Rig::Effect;

}  // namespace

TEST_CASE("a SONiC tray's scan has its version in each spelling, its firmware and its serial") {
  SonicRig rig;
  const Observation seen = rig.scan("s1");
  CHECK(seen.state == Observation::State::read);
  CHECK(seen.obstacles.empty());
  CHECK(seen.serial.size() == 13);
  CHECK(seen.inventory.at("CPLD2") == "LAB_REV0100");
  const std::string version = rig.truth("s1").running.at("switch.os");
  for (const char* prefix : {"", "SONiC.", "SONiC-OS-"}) {
    CHECK(Target{.expect = {{"SONiC", {prefix + version}}}}.is_met_by(seen.inventory));
  }
}

TEST_CASE("a SONiC image is installed once, and waits unchosen, wherever the controller dies") {
  const int intent = GENERATE(1, 2, 3);
  const int seconds = GENERATE(-1, 1, 200, 1800);
  CAPTURE(intent, seconds);
  SonicRig rig;
  rig.succeed(rig.step("copy", "s2"));
  const auto again = die_at(rig, rig.step("install", "s2"), intent, unless_negative(seconds));
  REQUIRE(again);
  if (seconds == 1800) CHECK(rig.stays_on("s2", old_release));
  rig.succeed(*again);
  CHECK(rig.count(flash) == 1);
  CHECK(rig.count(upload) == 1);
  CHECK(rig.stays_on("s2", old_release));
  rig.succeed(rig.step("restart", "s2"));
  CHECK(rig.stays_on("s2", new_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("a SONiC install outlasts a lost request or reply") {
  const std::string text = GENERATE("install -y", "rm -f /host/podwave/unfinished", "show interfaces status");
  SonicRig rig;
  rig.succeed(rig.step("copy", "s2"));
  GENERATE(false, true) ? rig.lose_reply_to(text) : rig.lose_request(text);
  rig.succeed(rig.step("install", "s2"));
  CHECK(rig.count(flash) == 1);
  CHECK(rig.violations() == none);
}

TEST_CASE("a SONiC install that ends with errors and status 0 is never booted, and is made anew") {
  SonicRig rig{helios_network_with("s2", SonicQuirk::migration_errors)};
  const Failure failure = rig.fail(rig.step("install", "s2"));
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains("Error response from daemon"));
  CHECK(rig.stays_on("s2", old_release));
  CHECK_THAT(rig.fail(rig.step("restart", "s2")).message, Contains("no whole image"));
  CHECK(rig.count(restart) == 0);

  rig.succeed(rig.step("install", "s2"));
  rig.succeed(rig.step("restart", "s2"));
  CHECK(rig.stays_on("s2", new_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("a SONiC image whose packages do not migrate is not left as the default") {
  SonicRig rig{helios_network_with("s2", SonicQuirk::migration_fails)};
  CHECK_THAT(rig.fail(rig.step("install", "s2")).message, Contains("Failed to migrate"));
  CHECK(rig.stays_on("s2", old_release));
  CHECK(rig.fail(rig.with(rig.step("install", "s2"), "package_migration", "no")).kind == Failure::Kind::refused);
  rig.succeed(rig.with(rig.step("install", "s2"), "package_migration", "skip"));
  CHECK(rig.truth("s2").flashes["switch.os"] == 1);
}

TEST_CASE("a SONiC disk that fills is noticed although the installer says Done") {
  SonicRig rig{helios_network_with("s2", SonicQuirk::disk_fills)};
  const Failure failure = rig.fail(rig.step("install", "s2"));
  CHECK(failure.kind == Failure::Kind::refused);
  CHECK_THAT(failure.message, Contains("ran out of room"));
  CHECK(rig.stays_on("s2", old_release));
  CHECK_THAT(rig.fail(rig.step("restart", "s2")).message, Contains("no whole image"));

  CHECK_THAT(rig.fail(rig.step("install", "s2")).message, Contains("/host has 0 MB free"));
  CHECK(rig.count(flash) == 1);
  CHECK_THAT(readiness_of(rig, "s2", {"switch.os"}).back(), Contains("/host has 0 MB free"));
  CHECK(readiness_of(rig, "s1", {"switch.os"}) == none);
}

TEST_CASE("a SONiC tray that someone restarts during its install is taken back to the old image") {
  SonicRig rig{helios_network_with("s2", SonicQuirk::restarts_in_install)};
  for (int attempt = 0; attempt < 2; ++attempt) {
    CHECK_THAT(rig.fail(rig.step("install", "s2")).message, Contains("half-installed"));
  }
  CHECK(rig.scan("s2").inactive.contains("SONiC"));
  rig.roll_back("s2");
  CHECK(rig.stays_on("s2", old_release));
  CHECK(rig.count(flash) == 1);
}

TEST_CASE("a file that is not the release's SONiC image for that tray is rejected") {
  SonicRig rig{helios_network_with("s2", SonicQuirk::other_platform)};
  const auto rejection = [&](const std::string& tray) {
    const Failure failure = rig.fail(rig.step("install", tray));
    CHECK(failure.kind == Failure::Kind::rejected);
    return failure.message;
  };
  CHECK_THAT(rejection("s2"), Contains("different platform"));
  rig.target(new_release, "switch.os").image = rig.target(old_release, "switch.os").image;
  CHECK_THAT(rejection("s1"), Contains("holds 202505"));
  rig.target(new_release, "switch.os").image = rig.target(new_release, "compute.nic").image;
  CHECK_THAT(rejection("s1"), Contains("is no SONiC image"));
  CHECK(rig.count(flash) == 0);
}

TEST_CASE("a SONiC rollback chooses the old image if the tray has it, and else installs it") {
  RigSpec spec = helios_network();
  const bool has_it = GENERATE(true, false);
  if (!has_it) {
    spec.adjust = [](emulator::SiteSpec& site) {
      site.pods[0].devices[1].running = std::make_shared<emulator::Versions>(1, std::pair{"SONiC", "202599.9"});
    };
  }
  SonicRig rig{spec};
  rig.install("s1");
  rig.succeed(rig.step("restart", "s1"));
  rig.roll_back("s1");
  CHECK(rig.stays_on("s1", old_release));
  CHECK(rig.count(flash) == (has_it ? 1 : 2));
  CHECK(rig.count(upload) == (has_it ? 1 : 2));
  CHECK(rig.count(restart) == 2);

  // The image that is still there has the configuration of its time.
  rig.install("s1");
  CHECK(rig.count(flash) == (has_it ? 2 : 3));
  CHECK(rig.stays_on("s1", old_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("a SONiC rollback leaves the old image running for good, however far the update had come") {
  const auto [name, intent, seconds, restarts] = GENERATE(table<std::string, int, int, int>({
      {"install", 2, 200, 0},
      {"restart", 1, 1, 2},
      {"restart", 1, 100, 2},
      {"restart", 1, 600, 2},
  }));
  CAPTURE(name, seconds);
  SonicRig rig;
  rig.succeed(rig.step("copy", "s1"));
  if (name == "restart") rig.install("s1");
  REQUIRE(die_at(rig, rig.step(name, "s1"), intent, seconds * 1s));
  rig.roll_back("s1");
  rig.pass(10min);
  CHECK(rig.stays_on("s1", old_release));
  CHECK(rig.count(restart) == restarts);
  CHECK(rig.violations() == none);
}

}  // namespace podwave::test
