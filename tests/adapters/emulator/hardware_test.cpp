// What BMCs show of defects, and what becomes of a mended tray.
#include <catch2/catch.hpp>

#include "tests/adapters/emulator/gpu_words.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::emulator::testing {
namespace {

const std::string chassis = "/redfish/v1/Chassis/Chassis_0";
const std::string detectors = chassis + "/ThermalSubsystem/LeakDetection/LeakDetectors";
const std::string regulator = board_sensors + "/PDB_0_Vreg_0_Temp_0";

TEST_CASE("sensors and leak detectors say what a real tray's say") {
  const auto captures = test::capture_or_skip("nvidia/redfish/gb200-compute-tray");
  if (!captures) return;
  const auto [path, pointers] = GENERATE(table<std::string, Words>({
      {chassis, {"/ChassisType", "/Sensors", "/ThermalSubsystem", "/Oem/Nvidia/HardwareWriteProtectEnable"}},
      {"/redfish/v1/Chassis/PDB_0", {"/ChassisType", "/Sensors"}},
      {chassis + "/ThermalSubsystem", {"/LeakDetection", "/Status"}},
      {chassis + "/ThermalSubsystem/LeakDetection", {"/LeakDetectors", "/Status"}},
      {detectors, {"/Members"}},
      {detectors + "/Chassis_0_LeakDetector_0_Manifold", {"/DetectorState", "/Status", "/@odata.type"}},
      {detectors + "/Chassis_0_LeakDetector_1_ColdPlate", {"/DetectorState", "/Status"}},
      {chassis + "/Sensors/Chassis_0_LeakDetector_1_ColdPlate", {"/ReadingType", "/ReadingUnits", "/Thresholds"}},
      {regulator, {"/ReadingType", "/ReadingUnits", "/Thresholds", "/Status/Health", "/@odata.type"}},
      {host_system, {"/LogServices"}},
  }));
  std::string file = path.substr(std::string_view("/redfish/v1/").size());
  for (std::size_t at = file.find('/'); at != std::string::npos; at = file.find('/')) file.replace(at, 1, "--");
  const Answer real{.body = read_file(*captures / (file + ".json"))};
  const Answer emulated = Rack(site_with(Defect::leak)).get("a1-bmc", path);
  for (const std::string& pointer : pointers) {
    CAPTURE(path, pointer);
    CHECK(real.at(pointer) != "(none)");
    CHECK(emulated.at(pointer) == real.at(pointer));
  }
}

TEST_CASE("a leak shows in a detector, its sensor and the event log") {
  Rack rack(site_with(Defect::leak));
  for (const std::string& path : {detectors, chassis + "/Sensors", event_log + "/Entries"}) {
    CHECK(rack.get("a1-bmc", path + "?$expand=.").mentions(":\"Critical\""));
    const Answer dry = rack.get("a2-bmc", path + "?$expand=.");
    CHECK(dry.status == 200);
    CHECK_FALSE(dry.mentions(":\"Critical\""));
  }
  CHECK(rack.get("a1-bmc", event_log + "/Entries/2").status == 404);
}

TEST_CASE("a tray that overheats does so a minute into a load, and its log remembers") {
  Rack rack(site_with(Defect::overheats));
  rack.run_detached("a1", "timeout 120 " + load_for_5m);
  rack.wait(50s);
  CHECK(rack.get("a1-bmc", regulator).at("/Status/Health") == "OK");
  CHECK(rack.get("a1-bmc", event_log).at("/Oem/Nvidia/LatestEntryID") == "0");
  rack.wait(20s);
  CHECK(rack.get("a1-bmc", regulator).at("/Status/Health") == "Critical");
  CHECK(field(rack, "clocks_event_reasons.active").ends_with("48"));
  rack.wait(5min);
  CHECK(rack.get("a1-bmc", regulator).at("/Status/Health") == "OK");
  CHECK(field(rack, "clocks_event_reasons_counters.hw_thermal_slowdown").starts_with("60000000 "));
  CHECK(rack.get("a1-bmc", event_log).at("/Oem/Nvidia/LatestEntryID") == "1");
  CHECK(rack.get("a1-bmc", event_log + "/Entries").at("/Members/0/Message") ==
        "PDB_0_Vreg_0_Temp_0 critical high threshold assert. Reading=113.000000 Threshold=110.000000.");
}

TEST_CASE("a write-protected tray says so, and takes no image") {
  Rack rack(site_with(Defect::write_protect));
  CHECK(rack.get("a1-bmc", chassis).at("/Oem/Nvidia/HardwareWriteProtectEnable") == "true");
  CHECK(rack.get("a1-bmc", inventory + "/FW_BMC_0").at("/WriteProtected") == "true");
  CHECK(rack.get("a2-bmc", inventory + "/FW_BMC_0").at("/WriteProtected") == "false");
  CHECK(rack.flash("a1", rack.image("compute.bmc"), to_bmc).at("/TaskState") == "Exception");
  CHECK(rack.truth("a1").flashes.at("compute.bmc") == 0);
}

TEST_CASE("a shelf's failed supply is found by following links") {
  Rack rack(site_with(Defect::failed_supply, 4));
  std::string path = "/redfish/v1/Chassis";
  for (const char* link : {"/Members/0", "/PowerSubsystem", "/PowerSupplies"}) {
    path = rack.get("ap1-bmc", path).at(link + std::string("/@odata.id"));
  }
  CHECK(rack.get("ap1-bmc", path).at("/Members@odata.count") == "6");
  CHECK(rack.get("ap1-bmc", path + "/3").at("/Status/Health") == "Critical");
  CHECK(rack.get("ap1-bmc", path + "/2").at("/Status/Health") == "OK");
}

TEST_CASE("a tray that was left behind catches up and returns while its pod serves") {
  SiteSpec spec = small_site(2);
  spec.min_healthy_gpus = 0.5;
  spec.down_limits = {{"out_of_service", {"a", "b"}, 1, 8}};
  Rack rack(spec);
  const auto update = [&](const std::string& tray) {
    rack.flash(tray, rack.image("compute.hmc"), to_hmc);
    rack.run(tray, install_driver);
    rack.activate(tray);
    rack.run(tray, health_check);
    CHECK(rack.resume(tray) == 0);
  };
  rack.drain("a[1-2]");
  rack.install_on_switch("as1", "bios");
  rack.install_on_switch("as2", "bios");
  rack.wait(4min);
  rack.restart_switch("as1");
  rack.restart_switch("as2");
  update("a1");
  rack.drain("b[1-2]");
  rack.drain("a2", "podwave: repair");
  update("a2");
  CHECK(rack.truth("a2").in_service);
  CHECK(rack.violations().empty());
}

TEST_CASE("a spare has a serial of its own, and may not serve on the firmware that it came with") {
  const bool is_brought_up = GENERATE(true, false);
  SiteSpec spec = small_site();
  const std::string first_serial = Rack(spec).get("a1-bmc", chassis).at("/SerialNumber");
  spec.pods[0].devices[0].swaps = 1;
  spec.pods[0].devices[0].drain_reason = "podwave: quarantined";
  spec.pods[0].devices[1].running = std::make_shared<Versions>(Versions{{"driver", "580.126.20"}});
  Rack rack(spec);
  CHECK(rack.get("a1-bmc", chassis).at("/SerialNumber") != first_serial);
  if (is_brought_up) {
    rack.run("a1", install_driver);
    rack.reboot("a1");
  }
  rack.run("a1", health_check);
  rack.resume("a1");
  CHECK(rack.violations() == (is_brought_up ? Words{} : Words{"half-updated-pod-served"}));
}

}  // namespace
}  // namespace podwave::emulator::testing
