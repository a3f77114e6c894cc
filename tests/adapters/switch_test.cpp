#include <catch2/catch.hpp>

#include "adapters/nvidia/nvue.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;
using enum Rig::Generation;
using enum Rig::Effect;

}  // namespace

TEST_CASE("NVOS names its running image in several ways") {
  const auto* current =
      GENERATE(R"("2")", R"("partition2")", R"("nvos-25.02.2553")", R"({"build-id": "nvos-25.02.2553"})");
  const auto* second = GENERATE(R"("nvos-25.02.2553")", R"({"build-id": "nvos-25.02.2553"})");
  const auto images = adapters::Json::parse(std::string{R"({"partition1": "nvos-1", "current": )"} + current +
                                            R"(, "partition2": )" + second + "}");
  CHECK(adapters::nvidia::nvos_version(images, "current") == "25.02.2553");
  CHECK_FALSE(adapters::nvidia::nvos_version(images, "next"));
}

TEST_CASE_METHOD(DrainedRig, "a switch takes its four images and one restart, and the fabric comes back") {
  const auto components = {"switch.bmc", "switch.bios", "switch.cpld", "switch.os"};
  for (const char* component : components) succeed(action("switch.copy", "s1", component));
  for (const char* component : components) succeed(action("switch.install", "s1", component));
  succeed(action("switch.restart", "s1"));
  const Instant restarted = now();
  succeed(action("pod.fabric"));
  CHECK(now() - restarted > 110s);
  for (const char* component : components) {
    CHECK(runs("s1", component, new_release));
    CHECK(succeed(action("switch.install", "s1", component)).note == "already installed");
    CHECK(truth("s1").flashes[component] == 1);
  }
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a switch image is installed once whatever befalls the request") {
  const std::string component = GENERATE("switch.bios", "switch.os");
  succeed(action("switch.copy", "s1", component));
  survive(action("switch.install", "s1", component), "@install");
  CHECK(succeed(action("switch.install", "s1", component)).note == "already installed");
  CHECK(count(flash) == 1);
  CHECK(truth("s1").flashes[component] == 1);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a switch is restarted once whatever befalls the request") {
  survive(action("switch.restart", "s1"), "@power-cycle");
  CHECK(count(restart) == 1);
  CHECK(scan("s1").state == Observation::State::read);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a switch's restart waits for an install that nobody watches") {
  succeed(action("switch.copy", "s1", "switch.bmc"));
  kill(action("switch.install", "s1", "switch.bmc"), 1min);
  succeed(action("switch.restart", "s1"));
  CHECK(runs("s1", "switch.bmc", new_release));
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a switch's rollback overwrites what is installed and not yet active, and only that") {
  const std::string component = GENERATE("switch.bmc", "switch.os");
  succeed(action("switch.copy", "s1", component));
  kill(action("switch.install", "s1", component), 1min);
  for (const std::string& each : {component, std::string{"switch.bios"}}) {
    succeed(back("switch.copy", "s1", each));
    succeed(back("switch.install", "s1", each));
  }
  succeed(action("switch.restart", "s1"));
  CHECK(runs("s1", component, old_release));
  CHECK(count(flash) == 2);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a failed job is reported in the switch's words") {
  succeed(action("switch.copy", "s1", "switch.bios"));
  web.edit = [](const io::HttpRequest& request, io::HttpResult& result) {
    if (request.target.find("/action/") == std::string::npos) return;
    result = http(200, R"({"state": "action_error", "status": "In progress", "issue": [{"message": "no space"}]})");
  };
  const Failure failure = fail(action("switch.install", "s1", "switch.bios"));
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains("no space"));
}

TEST_CASE_METHOD(DrainedRig, "NVOS is refused while the ASIC's firmware would not follow it") {
  web.edit = [](const io::HttpRequest& /*request*/, io::HttpResult& result) {
    replace_in(result, "enabled", "disabled");
  };
  const Failure failure = fail(action("switch.install", "s1", "switch.os"));
  CHECK(failure.kind == Failure::Kind::refused);
  CHECK_THAT(failure.message, Contains("auto-update"));
}

TEST_CASE_METHOD(DrainedRig, "a package is rejected for a switch's CPLDs") {
  Action copy = action("switch.copy", "s1", "switch.cpld");
  copy.target = action("switch.copy", "s1", "switch.bmc").target;
  const Failure failure = fail(copy);
  CHECK(failure.kind == Failure::Kind::rejected);
  CHECK_THAT(failure.message, Contains(".vme"));
}

TEST_CASE_METHOD(DrainedRig, "a fabric with no controller, or with two, is not ready") {
  const auto [apps, cause] = GENERATE(table<std::string, std::string>({
      {"{}", "no switch tray runs"},
      {R"({"nmx-controller": {"status": "ok", "addition-info": "CONTROL_PLANE_STATE_OFFLINE"}})", "OFFLINE"},
      {R"({"nmx-controller": {"status": "ok", "addition-info": "CONTROL_PLANE_STATE_CONFIGURED"}})", "s1, s2"},
  }));
  web.instead = [body = apps](const io::HttpRequest& /*request*/) { return http(200, body); };
  CHECK_THAT(fail(action("pod.fabric")).message, Contains(cause));
}

}  // namespace podwave::test
