#include <catch2/catch.hpp>

#include "adapters/emulator/bmc/quirks.hpp"
#include "adapters/emulator/nvidia/quirks.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using Catch::Matchers::Contains;
using emulator::Oddities;
using enum Rig::Generation;
using enum Rig::Effect;

const std::vector<std::string> packages{"compute.motherboard", "compute.hmc"};

struct Server : DrainedRig {
  explicit Server(const Oddities& oddities = {})
      : DrainedRig(RigSpec{.model = emulator::Model::hgx_h100, .oddities = oddities}) {}

  void restart_host() {
    for (const char* step : {"compute.shutdown", "compute.boot", "compute.gpus"}) succeed(action(step, "c1"));
  }
  Verdict verdict_of(const std::string& step, Gate gate) { return judged(gate, succeed(action(step, "c1"))); }
};

}  // namespace

TEST_CASE("an H100 server takes its two packages, and goes back by its BMC's force option") {
  Server rig{GENERATE(Oddities{}, Oddities::of(emulator::bmc::Quirk::ignores_first_reset))};
  for (const auto generation : {new_release, old_release}) {
    for (const std::string& package : packages) {
      const bool is_back = generation == old_release;
      rig.succeed(is_back ? rig.back("compute.install", "c1", package) : rig.action("compute.install", "c1", package));
    }
    for (const char* step : {"compute.shutdown", "compute.bmc_restart", "compute.boot", "compute.gpus"}) {
      Action action = rig.action(step, "c1");
      for (const std::string& package : packages) action.changes.push_back(&rig.target(generation, package));
      rig.succeed(action);
    }
    for (const std::string& package : packages) CHECK(rig.runs("c1", package, generation));
  }
  std::vector<std::string> parameters;
  for (const io::HttpRequest& request : rig.web.requests) {
    for (const io::FormPart& part : request.form) {
      if (part.name == "UpdateParameters") parameters.push_back(std::get<std::string>(part.content));
    }
  }
  const std::string gpu_tray = R"({"Targets":["/redfish/v1/UpdateService/FirmwareInventory/HGX_0"]})";
  CHECK(parameters == std::vector<std::string>{"{}", gpu_tray, "{}", gpu_tray});
  CHECK(rig.violations() == none);
}

TEST_CASE_METHOD(Server, "an H100 server's fabric manager follows its driver, and its GPUs and links pass") {
  succeed(action("compute.driver", "c1", "compute.driver"));
  restart_host();
  CHECK(runs("c1", "compute.driver", new_release));
  CHECK(verdict_of("compute.fabric_manager", Gate::health).kind == Verdict::Kind::pass);
  CHECK_THAT(verdict_of("compute.health", Gate::health).detail, Contains("8 GPUs healthy"));
  CHECK_THAT(verdict_of("compute.links", Gate::links).detail, Contains("18 links on each of 8 GPUs at 26.562"));
  CHECK(std::get<BandwidthMeasurement>(succeed(action("pod.bandwidth")).measurement).gpus == 8);
  CHECK(violations() == none);
}

TEST_CASE("a fabric manager that does not start fails both health checks") {
  Server rig{Oddities::of(emulator::TrayQuirk::broken_fabric_manager)};
  rig.restart_host();
  for (const char* step : {"compute.fabric_manager", "compute.health"}) {
    const Verdict verdict = rig.verdict_of(step, Gate::health);
    CHECK(verdict.kind == Verdict::Kind::fail);
    CHECK_THAT(verdict.detail, Contains("fabric"));
  }
}

TEST_CASE_METHOD(Server, "a fabric manager of another version fails, and one that names none is undecided") {
  const bool names_one = GENERATE(true, false);
  shell.instead = [&](const std::string& command) -> std::optional<io::CommandResult> {
    if (!command.starts_with("nv-fabricmanager")) return std::nullopt;
    return io::CommandOutput{.out = names_one ? "Fabric Manager version is : 580.105.0\n" : "?\n"};
  };
  const Verdict verdict = verdict_of("compute.fabric_manager", Gate::health);
  CHECK(verdict.kind == (names_one ? Verdict::Kind::fail : Verdict::Kind::undecided));
  CHECK_THAT(verdict.detail, Contains(names_one ? "the driver is 580.105.08" : "cannot read"));
}

}  // namespace podwave::test
