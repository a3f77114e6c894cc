// What probes tell of images that are on a device and do not run.
#include <catch2/catch.hpp>

#include "adapters/emulator/bmc/quirks.hpp"
#include "adapters/redfish/firmware.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using emulator::Model;
using emulator::bmc::Dialect;

Observation observed(std::string_view entries) {
  Observation found;
  add_firmware(adapters::redfish::Firmware{{.members = adapters::Json::parse(entries).items()}}, found);
  return found;
}

/// Those of `waiting` that do not run as such now.
Traits not_running(Traits waiting, const Observation& seen) {
  std::erase_if(waiting, [&](const auto& one) { return seen.inventory.at(one.first) == one.second; });
  return waiting;
}

TEST_CASE_METHOD(DrainedRig, "inactive: a tray's package is staged, then waits for a power cycle, then runs") {
  const Observation before = scan("c1");
  CHECK(before.inactive.empty());
  CHECK(before.software_ids.at("HGX_FW_GPU_0") == "0xC000");
  CHECK(before.software_ids.at("FW_BMC_0") == "0x0010");
  CHECK_FALSE(before.software_ids.contains("driver"));

  succeed(action("compute.stage", "c1", "compute.hmc"));
  const Observation staged = scan("c1");
  CHECK(staged.inventory == before.inventory);
  CHECK(staged.inactive.contains("HGX_FW_GPU_0"));
  CHECK_FALSE(staged.inactive.contains("FW_BMC_0"));
  CHECK(staged.staged.size() == staged.inactive.size());

  succeed(action("compute.install", "c1", "compute.hmc"));
  const Observation pending = scan("c1");
  CHECK(pending.inactive == staged.inactive);
  CHECK(pending.staged.empty());

  activate("c1");
  const Observation after = scan("c1");
  CHECK(not_running(pending.inactive, after).empty());
  CHECK(after.inactive.empty());
}

TEST_CASE_METHOD(DrainedRig, "inactive: burnt NICs and an installed driver wait for a restart") {
  succeed(action("compute.nic_copy", "c1", "compute.nic"));
  succeed(action("compute.nic", "c1", "compute.nic"));
  succeed(action("compute.driver", "c1", "compute.driver"));
  const Observation seen = scan("c1");
  CHECK(seen.state == Observation::State::read);
  CHECK(seen.inactive.size() == 4 + 1);
  CHECK(seen.inactive.contains("driver"));
  CHECK(seen.staged.empty());
  activate("c1");
  const Observation after = scan("c1");
  CHECK(not_running(seen.inactive, after).empty());
  CHECK(after.inactive.empty());
}

TEST_CASE_METHOD(DrainedRig, "inactive: an installed NVOS image waits for a restart") {
  succeed(action("switch.copy", "s1", "switch.os"));
  CHECK(scan("s1").inactive.empty());
  succeed(action("switch.install", "s1", "switch.os"));
  const Traits waiting = scan("s1").inactive;
  succeed(action("switch.restart", "s1"));
  const Observation after = scan("s1");
  CHECK(waiting == Traits{{"NVOS", after.inventory.at("NVOS").value()}});
  CHECK(after.inactive.empty());
}

TEST_CASE("inactive: amdgpu on disk waits under its version, and Pensando cards under none") {
  DrainedRig rig{RigSpec{.model = Model::helios}};
  CHECK(rig.scan("c1").inactive.empty());
  rig.succeed(rig.action("compute.nic_tools", "c1", "compute.nic_tools"));
  rig.succeed(rig.action("compute.nic", "c1", "compute.nic"));
  rig.succeed(rig.action("compute.driver", "c1", "compute.driver"));
  Traits waiting = rig.scan("c1").inactive;
  CHECK(waiting["driver"] == "6.19.0");
  waiting.erase("driver");
  CHECK(waiting.size() == 12);
  for (const auto& [id, version] : waiting) {
    CHECK(id.starts_with("NIC/"));
    CHECK(version.empty());
  }
}

TEST_CASE("inactive: a written BIOS goes under the entry that it will replace, where the BMC tells") {
  const auto [dialect, entry] = GENERATE(table<Dialect, std::string>({{Dialect::dmtf, "BIOS"},
                                                                      {Dialect::supermicro, "BIOS"},
                                                                      {Dialect::lenovo, "UEFI"},
                                                                      {Dialect::openbmc, ""},
                                                                      {Dialect::dell, ""}}));
  INFO(name_of(dialect));
  DrainedRig rig{RigSpec{.model = Model::redfish, .trays = 1, .oddities = emulator::Oddities::of(dialect)}};
  CHECK(rig.scan("c1").inactive.empty());
  rig.succeed(rig.action("compute.bios", "c1", "compute.bios"));
  const Observation seen = rig.scan("c1");
  REQUIRE(seen.inactive.size() == (entry.empty() ? 0 : 1));
  if (!entry.empty()) CHECK(seen.inactive.at(entry) != seen.inventory.at(entry));
}

TEST_CASE("inactive: neither an erased slot nor the image before is waiting") {
  const std::string slot = GENERATE(
      R"("FirmwareState": "PendingActivation", "Version": "NA")", R"("FirmwareState": "Inactive", "Version": "1")",
      R"("FirmwareState": "WriteInProgress", "Version": "3")", R"("FirmwareState": "Staged", "Version": "2")");
  const Observation seen =
      observed(R"([{"Id": "FW_BMC_0", "Version": "2", "Oem": {"Nvidia": {"InactiveFirmwareSlot": {)" + slot + "}}}}]");
  CHECK(seen.inventory.at("FW_BMC_0") == "2");
  CHECK(seen.inactive.empty());
  CHECK(seen.staged.empty());
}

TEST_CASE("inactive: a staged entry without a namesake goes by its part, or under its own id") {
  CHECK(observed(R"([{"Id": "Main", "Version": "1", "RelatedItem": [{"@odata.id": "/redfish/v1/Managers/1"}]},
                     {"Id": "Next", "Version": "2", "RelatedItem": [{"@odata.id": "/redfish/v1/Managers/1"}],
                      "Staged": true},
                     {"Id": "Lone", "Version": "3", "Staged": true}])")
            .inactive == Traits{{"Main", "2"}, {"Lone", "3"}});
}

}  // namespace
}  // namespace podwave::test
