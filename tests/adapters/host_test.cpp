#include <algorithm>

#include <catch2/catch.hpp>

#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;
using enum Rig::Generation;
using enum Rig::Effect;

const std::string driver_component = "compute.driver";

}  // namespace

TEST_CASE_METHOD(DrainedRig, "the driver is installed once whatever befalls the request, and runs after a boot") {
  survive(action("compute.driver", "c1", driver_component), "setsid");
  CHECK(succeed(action("compute.driver", "c1", driver_component)).note == "already installed");
  CHECK(count(driver_install) == 1);
  const auto loaded = scan("c1").inventory.at("driver");
  succeed(action("compute.shutdown", "c1"));
  succeed(action("compute.boot", "c1"));
  CHECK(runs("c1", driver_component, new_release));
  CHECK(scan("c1").inventory.at("driver") != loaded);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a rollback waits for a running driver install, then goes back past its holds") {
  kill(action("compute.driver", "c1", driver_component), 1min);
  succeed(back("compute.driver", "c1", driver_component));
  succeed(action("compute.shutdown", "c1"));
  succeed(action("compute.boot", "c1"));
  CHECK(runs("c1", driver_component, old_release));
  CHECK(count(driver_install) == 2);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a package that is not written as name=version is refused") {
  Action install = action("compute.driver", "c1", driver_component);
  Target target = *install.target;
  target.packages = {GENERATE(as<std::string>{}, "nvidia-imex", "-o=x", "a=1;reboot", "a=1-")};
  install.target = &target;
  CHECK(fail(install).kind == Failure::Kind::refused);
}

TEST_CASE_METHOD(DrainedRig, "a package that apt does not have is rejected, and a broken install may be tried again") {
  const auto [error, kind] = GENERATE(std::pair{"E: Version '1' for 'x' was not found", Failure::Kind::rejected},
                                      std::pair{"E: Sub-process dpkg returned an error", Failure::Kind::passing});
  shell.edit = [said = error](const std::string& command, io::CommandResult& result) {
    if (command.starts_with("sudo -n flock") && result->status == 0) result = io::CommandOutput{0, "100\n", said};
  };
  const Failure failure = fail(action("compute.driver", "c1", driver_component));
  CHECK(failure.kind == kind);
  CHECK_THAT(failure.message, Contains(error));
}

TEST_CASE_METHOD(DrainedRig, "a host is shut down once whatever befalls the request") {
  CHECK(survive(action("compute.shutdown", "c1"), "GracefulShutdown").note != "forced off");
  CHECK(succeed(action("compute.shutdown", "c1")).note == "already off");
  CHECK(count(power_off) == 1);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a host that will not stop is forced off") {
  web.instead = [](const io::HttpRequest& request) {
    return request.json.find("Graceful") == std::string::npos ? std::nullopt : std::optional{http(204)};
  };
  CHECK(succeed(action("compute.shutdown", "c1")).note == "forced off");
}

TEST_CASE_METHOD(DrainedRig, "power is not cut under a flash or a package install") {
  const auto [step, component] =
      GENERATE(std::pair{"compute.install", "compute.hmc"}, std::pair{"compute.driver", "compute.driver"});
  kill(action(step, "c1", component), 3min);
  succeed(action(GENERATE("compute.shutdown", "compute.aux"), "c1"));
  CHECK(truth("c1").flashes[component] == 1);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "the AUX power is cycled once whatever befalls the request, until the HMC is back") {
  succeed(action("compute.shutdown", "c1"));
  CHECK(survive(action("compute.aux", "c1"), "AuxPowerCycle").note.empty());
  CHECK(count(aux_cycle) == 1);
  CHECK(scan("c1").inventory.contains("HGX_FW_GPU_0"));
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a host is booted once whatever befalls the request, until its GPUs are in the fabric") {
  succeed(action("compute.shutdown", "c1"));
  CHECK(survive(action("compute.boot", "c1"), "\"On\"").note.empty());
  CHECK(count(power_on) == 1);
  const auto health = std::get<HealthMeasurement>(succeed(action("compute.before", "c1")).measurement);
  CHECK(std::ranges::count(health.gpus, true, &GpuState::fabric_joined) == 4);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a host whose GPUs do not answer has booted, and is left to the health gate") {
  shell.edit = [](const std::string& command, io::CommandResult& result) {
    if (result && command.starts_with("nvidia-smi")) result = io::CommandOutput{9, "the driver is not loaded"};
  };
  succeed(action("compute.shutdown", "c1"));
  CHECK_THAT(succeed(action("compute.boot", "c1")).note, Contains("not loaded"));
  const auto health = std::get<HealthMeasurement>(succeed(action("compute.health", "c1")).measurement);
  CHECK(health.gpus.empty());
  CHECK_THAT(health.complaint, Contains("not loaded"));
}

TEST_CASE("a host that does not boot may be tried again, and comes back out of band") {
  Rig rig{[](emulator::SiteSpec& spec) { spec.bad_release = emulator::BadRelease::no_boot; }};
  rig.succeed(rig.action("scheduler.drain"));
  rig.succeed(rig.action("compute.install", "c1", "compute.hmc"));
  rig.succeed(rig.action("compute.shutdown", "c1"));
  rig.succeed(rig.action("compute.aux", "c1"));
  const Failure failure = rig.fail(rig.action("compute.boot", "c1"));
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains("did not boot"));

  rig.succeed(rig.back("compute.install", "c1", "compute.hmc"));
  CHECK(rig.succeed(rig.action("compute.shutdown", "c1")).note == "forced off");
  rig.activate("c1");
  CHECK(rig.runs("c1", "compute.hmc", old_release));
  CHECK(rig.violations() == none);
}

}  // namespace podwave::test
