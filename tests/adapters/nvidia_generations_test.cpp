#include <catch2/catch.hpp>

#include "adapters/emulator/nvidia/quirks.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;
using emulator::Model;
using emulator::NvosQuirk;
using emulator::Oddities;
using enum Rig::Generation;
using enum Rig::Effect;

const std::string firmware = "switch.firmware";

struct Rubin : DrainedRig {
  explicit Rubin(const Oddities& oddities = {}) : DrainedRig(RigSpec{.model = Model::vr_nvl72, .oddities = oddities}) {}
};

}  // namespace

TEST_CASE("the trays of other generations take their packages, and pass the gates with their own GPUs") {
  const auto [model, gpus] = GENERATE(table<Model, std::size_t>({{Model::gb200_catalina, 2}, {Model::vr_nvl72, 4}}));
  DrainedRig rig{RigSpec{.model = model}};
  for (const char* component : {"compute.bmc", "compute.hmc"})
    rig.succeed(rig.action("compute.install", "c1", component));
  rig.activate("c1");
  CHECK(rig.runs("c1", "compute.bmc", new_release));
  CHECK(rig.runs("c1", "compute.hmc", new_release));
  CHECK(entries_matching("HGX_InfoROM_GPU_*", rig.scan("c1").inventory).size() == gpus);

  const Success health = rig.succeed(rig.action("compute.health", "c1"));
  CHECK(std::get<HealthMeasurement>(health.measurement).gpus.size() == gpus);
  CHECK(rig.judged(Gate::health, health).kind == Verdict::Kind::pass);
  CHECK(rig.judged(Gate::links, rig.succeed(rig.action("compute.links", "c1"))).kind == Verdict::Kind::pass);
  CHECK(rig.violations() == none);
}

TEST_CASE_METHOD(Rubin, "a Vera Rubin switch takes one package and NVOS, and is read and activated by its BMC") {
  const auto components = {firmware, std::string{"switch.os"}};
  for (const auto generation : {new_release, old_release}) {
    const auto step = [&](const std::string& name, const std::string& component) {
      return generation == new_release ? action(name, "s1", component) : back(name, "s1", component);
    };
    for (const auto& component : components) succeed(step("switch.copy", component));
    for (const auto& component : components) succeed(step("switch.install", component));
    succeed(action("switch.restart", "s1"));
    for (const auto& component : components) {
      CHECK(runs("s1", component, generation));
      succeed(step("switch.copy", component));
      CHECK(succeed(step("switch.install", component)).note == "already installed");
    }
  }
  succeed(action("pod.fabric"));
  CHECK(scan("s1").inventory.at("MGX_FW_CPU_0") == "0ACTV_00.01.026");
  CHECK(truth("s1").flashes[firmware] == 2);
  for (const io::HttpRequest& request : web.requests) CHECK_THAT(request.json, !Contains("@power-cycle"));
  CHECK(violations() == none);
}

TEST_CASE_METHOD(Rubin, "a Vera Rubin switch's package is installed once whatever befalls its requests") {
  const bool is_fetch = GENERATE(true, false);
  const Action copy = action("switch.copy", "s1", firmware);
  const Action install = action("switch.install", "s1", firmware);
  is_fetch ? survive(copy, "@fetch") : succeed(copy);
  is_fetch ? succeed(install) : survive(install, "@install");
  CHECK(count(flash) == 1);
  CHECK(truth("s1").flashes[firmware] == 1);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(Rubin, "a Vera Rubin switch's rollback overwrites a package that is not yet active") {
  succeed(action("switch.copy", "s1", firmware));
  kill(action("switch.install", "s1", firmware), 1min);
  succeed(back("switch.copy", "s1", firmware));
  succeed(back("switch.install", "s1", firmware));
  succeed(action("switch.restart", "s1"));
  CHECK(runs("s1", firmware, old_release));
  CHECK(count(flash) == 2);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(Rubin, "a Vera Rubin switch is power-cycled once whatever befalls the request") {
  survive(action("switch.restart", "s1"), "PowerCycle");
  CHECK(count(restart) == 1);
  CHECK(violations() == none);
}

TEST_CASE("a switch's BMC may turn logins down while it restarts, or ignore a request") {
  const NvosQuirk quirk = GENERATE(NvosQuirk::slow_bmc, NvosQuirk::deaf_bmc_once, NvosQuirk::unsaved_settings);
  Rubin rig{Oddities::of(quirk)};
  std::set<int> statuses;
  rig.web.edit = [&](const io::HttpRequest& /*request*/, io::HttpResult& result) {
    if (result) statuses.insert(result->status);
  };
  rig.succeed(rig.action("switch.restart", "s1"));
  CHECK((statuses.contains(401) && statuses.contains(403)) == (quirk == NvosQuirk::slow_bmc));
  CHECK(rig.scan("s1").state == Observation::State::read);
  rig.succeed(rig.action("pod.fabric"));
  CHECK(rig.count(restart) == 1);
  CHECK(rig.violations() == none);
}

TEST_CASE_METHOD(Rubin, "a switch's BMC that turns the login down before any restart is not waited for") {
  password = "wrong";
  CHECK(fail(action("switch.restart", "s1")).kind == Failure::Kind::refused);
  CHECK(count(restart) == 0);
}

TEST_CASE("a leak in a switch tray shows through its BMC") {
  const bool leaks = GENERATE(false, true);
  RigSpec layout{.model = Model::vr_nvl72};
  if (leaks) layout.adjust = with_defect("s2", emulator::Defect::leak);
  Rig rig{layout};
  const Verdict verdict = rig.judged(Gate::before, rig.succeed(rig.action("pod.ready")));
  CHECK(verdict.kind == (leaks ? Verdict::Kind::fail : Verdict::Kind::pass));
}

}  // namespace podwave::test
