#include <catch2/catch.hpp>

#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

Action ending(Rig& rig, const Action& stress) {
  Action end = rig.action("compute.stress", "c1");
  end.before = stress.before;
  end.end_load = true;
  return end;
}

struct Upload {
  std::optional<Duration> acknowledged;
  Duration ended{};
};

Upload time_upload(Rig& rig, Action action, Duration should_take) {
  const auto bits = 8 * static_cast<double>(std::filesystem::file_size(action.target->image->file));
  action.upload_rate = Bandwidth{bits / std::chrono::duration<double>(should_take).count()};
  const Instant began = rig.now();
  rig.adapters->start(action);
  Upload upload;
  while (rig.now() < began + 24h) {
    for (const Report& report : rig.adapters->wait(began + 24h)) {
      if (std::holds_alternative<Intent>(report)) rig.adapters->proceed(action.id);
      if (std::holds_alternative<Uploaded>(report)) upload.acknowledged = rig.now() - began;
      if (const auto* outcome = std::get_if<Outcome>(&report)) {
        REQUIRE(std::holds_alternative<Success>(outcome->result));
        upload.ended = rig.now() - began;
        return upload;
      }
    }
  }
  FAIL("the action did not end");
  return upload;
}

}  // namespace

TEST_CASE("a stress load is ended under an intent, and frees the host at once") {
  DrainedRig rig;
  const Action stress = rig.kill(rig.action("compute.stress", "c1"), 1min);
  const Instant began = rig.now();
  if (GENERATE(false, true)) rig.lose_request("kill -TERM");
  CHECK(rig.succeed(ending(rig, stress)).note == "the load was ended");
  CHECK(rig.intents.back().effect == "end job " + stress.name);
  CHECK(rig.intents.back().before == stress.before);
  CHECK(rig.count(Rig::Effect::load) == 1);

  rig.succeed(rig.action("compute.health", "c1"));
  CHECK(rig.now() - began < 3min);
  CHECK(rig.violations() == none);
}

TEST_CASE("ending a load that does not run sends nothing, and spares another job") {
  const bool another_runs = GENERATE(false, true);
  DrainedRig rig;
  Action stress = rig.action("compute.stress", "c1");
  SECTION("it was never announced") {}
  SECTION("it never began") {
    stress = rig.kill_before_effect(stress);
  }
  SECTION("it is over") {
    stress = rig.kill(stress, 10min);
  }
  if (another_runs) rig.kill(rig.action("compute.health", "c1"), 5s);
  const std::size_t intents = rig.intents.size();
  const long loads = rig.count(Rig::Effect::load);
  CHECK(rig.succeed(ending(rig, stress)).note == "no load was running");
  CHECK(rig.intents.size() == intents);
  CHECK(rig.count(Rig::Effect::load) == loads);
}

TEST_CASE("a load that will not end has an unknown outcome") {
  DrainedRig rig;
  const Action stress = rig.kill(rig.action("compute.stress", "c1"), 10s);
  rig.shell.instead = [](const std::string& command) -> std::optional<io::CommandResult> {
    if (command.find("kill -TERM") == std::string::npos) return std::nullopt;
    return io::CommandOutput{};
  };
  const Failure failure = rig.fail(ending(rig, stress));
  CHECK(failure.kind == Failure::Kind::unknown);
  CHECK_THAT(failure.message, Catch::Contains("still runs"));
}

TEST_CASE("an upload to a BMC keeps to its rate, and gives it back before the flash") {
  Rig rig;
  const Upload upload = time_upload(rig, rig.action("compute.stage", "c1", "compute.hmc"), 30min);
  REQUIRE(upload.acknowledged);
  CHECK(*upload.acknowledged >= 30min);
  CHECK(*upload.acknowledged < 35min);
  CHECK(upload.ended - *upload.acknowledged > 11min);
}

TEST_CASE("a copy to a switch keeps to its rate") {
  Rig rig;
  const Upload upload = time_upload(rig, rig.action("switch.copy", "s1", "switch.os"), 10min);
  REQUIRE(upload.acknowledged);
  CHECK(*upload.acknowledged >= 10min);
  CHECK(upload.ended < 11min);
}

}  // namespace podwave::test
