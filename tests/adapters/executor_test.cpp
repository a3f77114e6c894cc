#include <catch2/catch.hpp>

#include "tests/adapters/rig.hpp"

namespace podwave::test {

using namespace std::chrono_literals;

TEST_CASE("nothing has an effect until its intent is committed, nor once it is cancelled") {
  const auto [step, device, component] = GENERATE(table<std::string, std::string, std::string>({
      {"scheduler.drain", "", ""},
      {"compute.install", "c1", "compute.bmc"},
      {"compute.driver", "c1", "compute.driver"},
      {"compute.shutdown", "c1", ""},
      {"compute.stress", "c1", ""},
      {"switch.copy", "s1", "switch.os"},
      {"switch.install", "s1", "switch.os"},
      {"switch.restart", "s1", ""},
  }));
  Rig rig;
  const Action action = rig.action(step, device, component);
  rig.adapters->start(action);
  REQUIRE(std::holds_alternative<Intent>(rig.adapters->wait(rig.now() + 1h).at(0)));
  const std::size_t requests = rig.web.requests.size() + rig.shell.requests.size();

  const Instant until = rig.now() + 1h;
  CHECK(rig.adapters->wait(until).empty());
  CHECK(rig.now() == until);
  rig.adapters->proceed(action.id);
  rig.adapters->cancel(action.id);
  CHECK(rig.adapters->wait(until + 1h).empty());
  CHECK(rig.web.requests.size() + rig.shell.requests.size() == requests);
  CHECK(rig.effects.empty());
}

TEST_CASE("reports that come close together are returned together") {
  Rig rig;
  rig.adapters->start(rig.action("compute.before", "c1"));
  rig.adapters->start(rig.action("compute.before", "c2"));
  CHECK(rig.adapters->wait(rig.now() + 1h).size() == 2);
}

TEST_CASE("concurrent actions keep to the polling floor together") {
  Rig rig;
  rig.run_together({rig.action("compute.versions", "c1"), rig.action("compute.versions", "c1"),
                    rig.action("compute.versions", "c1")});
  CHECK(rig.web.requests.size() == 12);
  CHECK(rig.violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "silence is a passing failure before an effect, and an unknown outcome after one") {
  Action install = action("compute.install", "c1", "compute.bmc");
  const bool acted = GENERATE(false, true);
  if (acted) install = kill(install, 1min);
  web.instead = [](const io::HttpRequest& /*request*/) {
    return io::HttpResult{io::Fault{io::Fault::Kind::unreachable, "no route"}};
  };
  const Failure failure = fail(install);
  CHECK(failure.kind == (acted ? Failure::Kind::unknown : Failure::Kind::passing));
  CHECK(failure.message == "no route");
}

TEST_CASE_METHOD(DrainedRig, "a wait gives up only after a look that began after its allowance") {
  succeed(action("switch.copy", "s1", "switch.cpld"));
  Action install = action("switch.install", "s1", "switch.cpld");
  install.allowed = install.takes;
  succeed(install);
  CHECK(truth("s1").flashes["switch.cpld"] == 1);
}

TEST_CASE("a step with slack is polled less, and spends little of it") {
  const auto carry_out = [](Duration slack) {
    DrainedRig rig;
    Action driver = rig.action("compute.driver", "c1", "compute.driver");
    driver.slack = slack;
    // Longer than is usual, so that it is looked at while it is due.
    driver.takes -= 25s;
    const Instant began = rig.now();
    rig.succeed(driver);
    return std::pair{rig.shell.requests.size(), rig.now() - began};
  };
  const auto [prompt_requests, prompt_time] = carry_out(0s);
  const auto [requests, time] = carry_out(10min);
  CHECK(requests + 5 < prompt_requests);
  CHECK(time - prompt_time <= 20s);
}

TEST_CASE_METHOD(DrainedRig, "each step of the critical path is noticed within seconds and with few requests") {
  succeed(action("compute.shutdown", "c1"));
  const auto check = [this](const Action& step) {
    INFO(step.step->name);
    const std::size_t requests = web.requests.size() + shell.requests.size();
    // Under load the BMC is also watched, with three requests every 20 s.
    const auto watching = static_cast<std::size_t>(step.step->gate == Gate::stress ? 3 * (step.takes / 20s) : 0);
    succeed(step);
    CHECK(now() - step.due < 7s);
    CHECK(web.requests.size() + shell.requests.size() - requests <= 40 + watching);
  };
  for (const char* component : {"switch.bmc", "switch.os"}) {
    succeed(action("switch.copy", "s1", component));
    check(action("switch.install", "s1", component));
  }
  check(action("switch.restart", "s1"));
  check(action("pod.fabric"));
  for (const char* step : {"compute.boot", "compute.health", "compute.links", "compute.stress"}) {
    check(action(step, "c1"));
  }
}

TEST_CASE("in a storm, with the engine's retries, each image is written once and no promise is broken", "[long]") {
  const std::uint64_t seed = GENERATE(range(1U, 41U));
  CAPTURE(seed);
  Rig rig{[&](emulator::SiteSpec& spec) {
    spec.faults = emulator::Faults::storm;
    spec.seed = seed;
  }};
  const auto persist = [&](const std::string& step, const std::string& device, const std::string& component) {
    std::optional<Reading> before;
    for (int tries = 1;; ++tries) {
      Action action = rig.action(step, device, component);
      action.before = before;
      rig.intents.clear();
      const Outcome outcome = rig.run_together({action}).front();
      const auto* failure = std::get_if<Failure>(&outcome.result);
      if (failure == nullptr) return;
      INFO(step << ": " << failure->message);
      REQUIRE(((failure->kind == Failure::Kind::passing || failure->kind == Failure::Kind::unknown) && tries < 6));
      if (!rig.intents.empty()) before = rig.intents.back().before;
      if (failure->kind == Failure::Kind::passing) before.reset();
    }
  };
  const std::vector<std::pair<std::string, std::string>> parts{
      {"c1", "compute.bmc"}, {"c1", "compute.hmc"}, {"s1", "switch.bios"}, {"s1", "switch.os"}};
  persist("scheduler.drain", "", "");
  persist("compute.driver", "c1", "compute.driver");
  for (const auto& [device, component] : parts) {
    persist(device == "c1" ? "compute.stage" : "switch.copy", device, component);
    persist(device == "c1" ? "compute.install" : "switch.install", device, component);
  }
  persist("compute.shutdown", "c1", "");
  persist("compute.aux", "c1", "");
  persist("switch.restart", "s1", "");
  for (const auto& [device, component] : parts) {
    CHECK(rig.runs(device, component, Rig::Generation::new_release));
    CHECK(rig.truth(device).flashes[component] == 1);
  }
  CHECK(rig.truth("c1").flashes["compute.driver"] == 1);
  CHECK(rig.violations() == none);
}

}  // namespace podwave::test
