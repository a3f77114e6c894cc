#include <catch2/catch.hpp>

#include "adapters/emulator/bmc/quirks.hpp"
#include "tests/adapters/amd_rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Kind = Verdict::Kind;
using enum InstinctQuirk;

bool runs_driver(AmdRig& rig, const std::string& version) {
  return Target{.expect = {{"driver", {version}}}}.is_met_by(rig.scan("c1").inventory);
}

TEST_CASE("amd boot: a driver is confirmed in any spelling, and only once it runs") {
  AmdRig rig{ubb};
  const std::vector<std::string> spellings{"6.19.0", "31.20", "1:6.19.0.31200000-2307534.24.04"};
  CHECK(runs_driver(rig, "30.30.1"));
  rig.succeed(rig.step("driver", "compute.driver"));
  CHECK(runs_driver(rig, "6.16.13"));
  for (const std::string& spelling : spellings) CHECK_FALSE(runs_driver(rig, spelling));
  rig.reboot();
  for (const std::string& spelling : spellings) CHECK(runs_driver(rig, spelling));

  // Another build of the same module number is on disk.
  rig.replace("srcversion", "\n", "X\n");
  CHECK(runs_driver(rig, "6.19.0"));
  CHECK_FALSE(runs_driver(rig, "31.20"));
}

TEST_CASE("amd boot: the kernel's own amdgpu is no release's driver") {
  AmdRig rig{ubb, in_box_driver};
  rig.update_driver();
  CHECK_THAT(rig.scan("c1").error, Contains("no amdgpu driver that tells its version"));
  CHECK_FALSE(runs_driver(rig, "31.20"));
}

TEST_CASE("amd boot: a bundle counts only if every GPU runs it") {
  const bool is_stale = GENERATE(false, true);
  AmdRig rig{ubb, is_stale ? stale_gpu_firmware : smi_warns};
  rig.succeed(rig.step("bundle", "compute.bundle"));
  for (const char* step : {"shutdown", "cycle", "boot", "gpus"}) rig.succeed(rig.step(step));
  const Observation seen = rig.scan("c1");
  CHECK(seen.inventory.at("bundle_active") ==
        (is_stale ? "01.26.00.02 by the BMC but 01.25.17.07 on GPU 7" : "01.26.00.02"));
  if (!is_stale) CHECK(seen.traits.at("bundle_active confirmed by") == "8 GPUs");
  CHECK(rig.violations() == none);
}

TEST_CASE("amd boot: a bundle goes forth and back by whichever activation the scan found") {
  using emulator::bmc::Dialect;
  const auto [dialect, method] = GENERATE(table<Dialect, std::string>({{Dialect::aggregator, "full-power-cycle"},
                                                                       {Dialect::supermicro, "dc-cycle"},
                                                                       {Dialect::dell, "extended-reset"}}));
  AmdRig rig{ubb, dialect};
  CHECK(rig.scan("c1").traits.at("activation") == method);
  for (const Action& write :
       {rig.step("bundle", "compute.bundle"), rig.back("compute.bundle", "c1", "compute.bundle")}) {
    rig.succeed(write);
    CHECK_FALSE(write.target->is_met_by(rig.scan("c1").inventory));
    for (const char* step : {"shutdown", "cycle", "boot", "gpus"}) rig.succeed(rig.step(step));
    CHECK(write.target->is_met_by(rig.scan("c1").inventory));
  }
  CHECK(rig.violations() == none);
}

TEST_CASE("amd boot: a Helios tray is waited for until its fabric is active") {
  AmdRig rig{helios};
  rig.reboot();
  CHECK(rig.verdict_of(rig.step("before")).fault == "no place in the fabric");
  const Instant began = rig.now();
  CHECK(rig.succeed(rig.step("gpus")).note.empty());
  CHECK(rig.now() - began > 2min);
  CHECK(rig.now() - began < 3min + 5s);
  CHECK(rig.verdict_of(rig.step("before")).kind == Kind::pass);
  CHECK(rig.violations() == none);
}

TEST_CASE("amd boot: a fabric that stalls, and a dead GPU, are left to the health gate") {
  AmdRig stalled{helios, fabric_stalls};
  stalled.reboot();
  CHECK_THAT(stalled.succeed(stalled.step("gpus")).note, Contains("phase \"PROVIDER\""));
  CHECK(stalled.verdict_of(stalled.step("health")).kind == Kind::fail);
  AmdRig dead{helios, emulator::Defect::dead_gpu};
  CHECK(dead.succeed(dead.step("gpus")).note == "amd-smi lists 3 of 4 GPUs");
  CHECK(dead.verdict_of(dead.step("health")).fault == "GPUs missing");
}

TEST_CASE("amd boot: a blacklisted amdgpu is loaded if the profile says so") {
  AmdRig rig{ubb, blacklisted, early_load_fails};
  rig.reboot();
  SECTION("and otherwise the setting is named") {
    CHECK_THAT(rig.fail(rig.step("gpus")).message, Contains("`modprobe: amdgpu`"));
    CHECK(rig.verdict_of(rig.step("before")).kind == Kind::fail);
  }
  SECTION("whatever befalls the request") {
    rig.survive(rig.with(rig.step("gpus"), "modprobe", "amdgpu"), "modprobe amdgpu");
    CHECK(rig.verdict_of(rig.step("before")).kind == Kind::pass);
    CHECK(rig.violations() == none);
  }
}

TEST_CASE("amd boot: GPUs that do not start fail the step at once, with the driver's words") {
  const auto [quirk, cause] =
      GENERATE(table<InstinctQuirk, std::string>({{discovery_fails_once, "invalid ip discovery binary signature"},
                                                  {early_load_fails, "a failed IP discovery"},
                                                  {microcode_missing, "psp_13_0_12_sos.bin failed with error -2"}}));
  AmdRig rig{ubb, quirk};
  rig.update_driver();
  const Instant began = rig.now();
  const Failure failure = rig.fail(rig.step("gpus"));
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains(cause));
  CHECK(rig.now() - began < 10s);
  CHECK(rig.verdict_of(rig.step("health")).kind == Kind::fail);

  if (quirk == early_load_fails) return;
  if (quirk == microcode_missing) rig.succeed(rig.back("compute.driver", "c1", "compute.driver"));
  rig.reboot();
  rig.succeed(rig.step("gpus"));
  CHECK(rig.verdict_of(rig.step("health")).kind == Kind::pass);
}

}  // namespace
}  // namespace podwave::test
