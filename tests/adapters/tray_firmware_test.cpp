#include <catch2/catch.hpp>

#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;
using enum Rig::Generation;
using enum Rig::Effect;

const std::string bmc = "compute.bmc";
const std::string hmc = "compute.hmc";

struct Drained : DrainedRig {
  /// The UpdateParameters of each upload.
  [[nodiscard]] std::vector<std::string> uploads() const {
    std::vector<std::string> found;
    for (const auto& request : web.requests) {
      if (!request.form.empty()) found.push_back(std::get<std::string>(request.form.front().content));
    }
    return found;
  }

  void rewrite(const std::string& from, const std::string& to) {
    web.edit = [=](const io::HttpRequest& /*request*/, io::HttpResult& result) { replace_in(result, from, to); };
  }
  /// As on the captured BMC.
  void hide_slots() { rewrite("InactiveFirmwareSlot", "Hidden"); }
};

}  // namespace

TEST_CASE_METHOD(Drained, "both packages are staged together, installed and activated with one write each") {
  for (const char* step : {"compute.stage", "compute.install"}) {
    effects.clear();
    for (const Outcome& outcome : run_together({action(step, "c1", bmc), action(step, "c1", hmc)})) {
      CHECK(std::holds_alternative<Success>(outcome.result));
    }
    std::erase_if(effects, [](const emulator::Effect& effect) { return effect.kind != upload; });
    REQUIRE(effects.size() == 2);
    CHECK(effects[1].when - effects[0].when >= 30s);
  }
  CHECK(runs("c1", hmc, old_release));
  activate("c1");
  for (const std::string& component : {bmc, hmc}) {
    CHECK(runs("c1", component, new_release));
    CHECK(truth("c1").flashes[component] == 1);
  }
  for (const std::string& parameters : uploads()) CHECK_THAT(parameters, !Contains("Force"));
  CHECK(violations() == none);
}

TEST_CASE_METHOD(Drained, "an update that is started again is watched or recognised, and never sent twice", "[long]") {
  const std::string step = GENERATE("compute.stage", "compute.install");
  if (GENERATE(false, true)) hide_slots();
  Action again = kill(action(step, "c1", hmc), GENERATE(Duration{1ms}, Duration{5min}, Duration{20min}));
  if (GENERATE(false, true)) again.before.reset();
  succeed(again);
  CHECK(uploads().size() == 1);
  if (step == "compute.install") CHECK(truth("c1").flashes[hmc] == 1);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(Drained, "an upload is sent again only if it did not arrive") {
  survive(action("compute.install", "c1", bmc), "update-multipart");
  CHECK(count(upload) == 1);
  CHECK(truth("c1").flashes[bmc] == 1);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(Drained, "after a task has vanished the slots decide, and without them the outcome is unknown") {
  const bool has_slots = GENERATE(true, false);
  web.edit = [&](const io::HttpRequest& request, io::HttpResult& result) {
    if (request.target.find("/Tasks") != std::string::npos) {
      result = request.target.find("/Tasks/") == std::string::npos ? http(200, R"({"Members": []})") : http(404);
    }
    if (!has_slots) {
      replace_in(result, "InactiveFirmwareSlot", "Hidden");
      replace_in(result, "Updating", "Enabled");
    }
  };
  if (has_slots) {
    succeed(action("compute.install", "c1", bmc));
    CHECK(truth("c1").flashes[bmc] == 1);
  } else {
    CHECK(fail(action("compute.install", "c1", bmc)).kind == Failure::Kind::unknown);
  }
  CHECK(count(upload) == 1);
}

TEST_CASE_METHOD(Drained, "a BMC without StageOnly stages nothing") {
  rewrite("\"StageOnly\"", "\"Other\"");
  CHECK_THAT(succeed(action("compute.stage", "c1", hmc)).note, Contains("cannot stage"));
  CHECK(intents.size() == 1);
  CHECK(count(upload) == 0);
}

TEST_CASE_METHOD(Drained, "a write-protected tray or an oversized package is refused before any upload") {
  const auto [from, to, cause] = GENERATE(table<std::string, std::string, std::string>({
      {R"("WriteProtected":false)", R"("WriteProtected":true)", "write-protected"},
      {R"("HardwareWriteProtectEnable":false)", R"("HardwareWriteProtectEnable":true)", "write protection"},
      {"209715200", "10", "at most 10"},
  }));
  rewrite(from, to);
  const Failure failure = fail(action("compute.install", "c1", hmc));
  CHECK(failure.kind == (to == "10" ? Failure::Kind::rejected : Failure::Kind::refused));
  CHECK_THAT(failure.message, Contains(cause));
  CHECK(count(upload) == 0);
}

TEST_CASE_METHOD(Drained, "a background copy that stays pending does not hold an update up") {
  rewrite(R"("BackgroundCopyStatus":"Completed")", R"("BackgroundCopyStatus":"Pending")");
  succeed(action("compute.install", "c1", hmc));
  CHECK(truth("c1").flashes[hmc] == 1);
}

TEST_CASE_METHOD(Drained, "a package for the other controller is rejected, though its task ends Completed") {
  Action wrong = action("compute.install", "c1", bmc);
  wrong.target = action("compute.install", "c1", hmc).target;
  const Failure failure = fail(wrong);
  CHECK(failure.kind == Failure::Kind::rejected);
  CHECK_THAT(failure.message, Contains("No Matching Devices"));
}

TEST_CASE_METHOD(Drained, "going back waits out the background copy, and needs `downgrade`") {
  succeed(action("compute.install", "c1", hmc));
  succeed(action("compute.shutdown", "c1"));
  succeed(action("compute.aux", "c1"));

  Action unforced = back("compute.install", "c1", hmc);
  unforced.downgrade = false;
  const Failure failure = fail(unforced);
  CHECK(failure.kind == Failure::Kind::rejected);
  CHECK_THAT(failure.message, Contains("downgrade: true"));

  const bool staged = GENERATE(false, true);
  if (staged) succeed(back("compute.stage", "c1", hmc));
  succeed(back("compute.install", "c1", hmc));
  // A staged image is first offered without force, which would write it again.
  CHECK((uploads().at(staged ? 3 : 2).find("ForceUpdate") == std::string::npos) == staged);
  activate("c1");
  CHECK(runs("c1", hmc, old_release));
  CHECK(truth("c1").flashes[hmc] == 2);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(Drained, "a rollback overwrites a pending image, and leaves a tray alone that has none") {
  if (GENERATE(false, true)) hide_slots();
  CHECK(succeed(back("compute.install", "c1", hmc)).note == "already installed");
  CHECK(count(upload) == 0);

  // Abandoned while its upload is still on the way, or in the middle of its flash.
  kill(action("compute.install", "c1", hmc), GENERATE(Duration{1ms}, Duration{5min}));
  succeed(back("compute.install", "c1", hmc));
  CHECK(succeed(back("compute.install", "c1", hmc)).note == "already installed");
  activate("c1");
  CHECK(runs("c1", hmc, old_release));
  CHECK(count(upload) == 2);
  CHECK(violations() == none);
}

}  // namespace podwave::test
