#include <catch2/catch.hpp>

#include "tests/adapters/rig.hpp"
#include "tests/support/captured_tree.hpp"
#include "tests/support/skipping.hpp"

// Real machines' answers, before the real probe.
namespace podwave::test {
namespace {

using Catch::Contains;

const std::string inventory_path = "/redfish/v1/UpdateService/FirmwareInventory";

/// Like the crawls, it knows no `$expand` and no sessions.
struct CapturedRig : Rig {
  explicit CapturedRig(const std::filesystem::path& folder)
      : Rig(RigSpec{.model = emulator::Model::redfish, .trays = 1, .switches = 0, .shelves = 0, .has_os = false}) {
    mirror.clear();
    web.instead = [this, folder](const io::HttpRequest& request) -> std::optional<io::HttpResult> {
      if (request.method != io::Method::get) return http(405);
      const auto given = answers.find(request.target.substr(0, request.target.find('?')));
      if (given != answers.end()) return io::HttpResult{given->second};
      const auto body = captured_body(folder, request.target);
      return body ? http(200, *body) : http(404);
    };
  }

  std::string& mirror = const_cast<std::string&>(fleet.pods().front().mirror);
  std::map<std::string, io::HttpResponse> answers;
};

struct Machine {
  const char* folder;
  std::size_t entries;
  std::string bmc;
  /// Empty if it tells none.
  std::string bios;
  std::string serial;
  std::string manufacturer;
  std::string push;
  Inventory samples;
};

const std::vector<Machine> machines{
    {"redfish/dell/idrac9",
     21 + 2,
     "6.00.30.00",
     "1.8.2",
     "CNIVC0014M0388",
     "Dell Inc.",
     "multipart",
     {{"BIOS.Setup.1-1", "1.8.2"}, {"iDRAC.Embedded.1-1", "6.00.30.00"}, {"PSU.Slot.2", "00.2A.2B"}}},
    {"redfish/hpe/ilo-libredfish",
     47 + 2,
     "iLO 5 v2.72",
     "A42 v2.60 (08/11/2022)",
     "MXQ302099S",
     "HPE",
     "none",
     {{"iLO 5@System Board", "2.72 Sep 04 2022"}, {"NVMe Drive@NVMe Drive Port 1A Box 2 Bay 1", "MPK7625Q"}}},
    {"redfish/supermicro/bmc",
     106 - 7,
     "11.01.01",
     "BIOS Date: 08/04/2023 Ver 1.4",
     "S889914X3710910",
     "Supermicro",
     "multipart",
     {{"CPLD_Motherboard", "F5.11.CB"}}},
    {"redfish/openbmc/stock", 1, "2.15.0-dev-686-g100c36de90", "", "", "", "multipart", {}},
    {"redfish/dmtf/public-rackmount1",
     3,
     "1.45.455b66-rev4",
     "P79 v1.45",
     "437XR1138R2",
     "Contoso",
     "http-push",
     {{"SS", "2.50"}}},
    {"nvidia/redfish/dgx-h100",
     66 + 2,
     "23.11.20",
     "1.1.3",
     "1662923610124",
     "NVIDIA",
     "multipart",
     {{"HostBMC_0", "23.11.21"}, {"HGX_FW_BMC_0", "HGX-22.10-1-rc57"}}},
    {"nvidia/redfish/gb200-compute-tray",
     30 + 1,
     "GB200Nvl-24.12-8",
     "",
     "1333024020524",
     "NVIDIA",
     "multipart",
     {{"HGX_FW_GPU_1", "97.00.72.00.00"}}},
    {"nvidia/redfish/nvlink-switch-tray-bmc",
     11 + 1,
     "88.0002.1950",
     "",
     "MT2519600UDR",
     "NVIDIA",
     "multipart",
     {{"MGX_FW_NVSwitch_1", "35_2014_4652"}}},
    {"nvidia/redfish/bluefield3-bmc",
     11 + 1,
     "BF-24.10-10",
     "",
     "MT2423600ANG",
     "https://www.mellanox.com",
     "multipart",
     {{"DPU_NIC", "32.43.1008"}}},
};

std::string value_in(const Traits& traits, const std::string& key) {
  return traits.contains(key) ? traits.at(key) : "";
}

TEST_CASE("redfish: the probe reads each captured machine's running images, and none of its spare banks") {
  const Machine machine = GENERATE(from_range(machines));
  INFO(machine.folder);
  const auto capture = capture_or_skip(machine.folder);
  if (!capture) return;
  Observation seen = CapturedRig{*capture}.scan("c1");

  CHECK(seen.error.empty());
  CHECK(seen.state == Observation::State::read);
  CHECK(seen.inventory.size() == machine.entries);
  for (const auto& [id, version] : seen.inventory) {
    CHECK_THAT(id, !Catch::Matches(".*(backup|golden|staging|redundant|previous|current|installed).*",
                                   Catch::CaseSensitive::No));
    CHECK(version.has_value());
  }
  for (const auto& [id, version] : machine.samples) CHECK(seen.inventory[id].value_or("") == version.value());
  CHECK(seen.inventory["BMC"].value_or("") == machine.bmc);
  CHECK(seen.inventory["BIOS"].value_or("") == machine.bios);
  CHECK(seen.serial == machine.serial);
  CHECK(seen.inactive.empty());
  CHECK(value_in(seen.traits, "manufacturer") == machine.manufacturer);
  CHECK(value_in(seen.traits, "push") == machine.push);
  CHECK(seen.obstacles.empty() == (machine.push != "none"));
}

TEST_CASE("redfish: a real iLO can be updated only from a mirror, and the scan says so") {
  const auto capture = capture_or_skip("redfish/hpe/ilo-libredfish");
  if (!capture) return;
  CapturedRig rig{*capture};
  CHECK_THAT(rig.scan("c1").obstacles.at("compute.bmc"), Contains("iLO's private upload form") && Contains("`mirror`"));
  rig.mirror = "ftp://mirror.example/images";
  CHECK_THAT(rig.scan("c1").obstacles.at("compute.bios"), Contains("fetches by HTTP, HTTPS, and the mirror is FTP"));
  rig.mirror = "https://mirror.example/images";
  const Observation seen = rig.scan("c1");
  CHECK(seen.obstacles.empty());
  CHECK(seen.traits.at("push") == "simple-update");
}

TEST_CASE("redfish: a broken collection makes a real machine incomplete, and a placeholder its entry unknown") {
  const auto capture = capture_or_skip("redfish/supermicro/bmc");
  if (!capture) return;
  CapturedRig rig{*capture};
  SECTION("a placeholder") {
    rig.answers[inventory_path + "/NIC1"] = {.status = 200, .body = R"({"Id":"NIC1","Version":"Not Present"})"};
    const Observation seen = rig.scan("c1");
    CHECK(seen.state == Observation::State::read);
    CHECK_FALSE(seen.inventory.at("NIC1").has_value());
  }
  SECTION("a gap") {
    const auto [path, status, body, words] = GENERATE(table<std::string, int, std::string, std::string>({
        {"", 200, "{}", "lacks members"},
        {"", 200, R"({"Members":[]})", "lists no firmware"},
        {"", 500, "", "HTTP 500"},
        {"", 200, R"({"Members":[],"Members@odata.nextLink":")" + inventory_path + R"(?$skip=0"})", "do not end"},
        {"/GPU3", 404, "", "GPU3 with HTTP 404"},
    }));
    rig.answers[inventory_path + path] = {.status = status, .body = body};
    const Observation seen = rig.scan("c1");
    CHECK(seen.state == Observation::State::incomplete);
    CHECK_THAT(seen.error, Contains(words));
  }
}

TEST_CASE("redfish: a real Dell's health passes, and a real iLO's critical host fails") {
  const auto [folder, kind] = GENERATE(std::pair{"redfish/dell/idrac9", Verdict::Kind::pass},
                                       std::pair{"redfish/hpe/ilo-libredfish", Verdict::Kind::fail});
  const auto capture = capture_or_skip(folder);
  if (!capture) return;
  CapturedRig rig{*capture};
  CHECK(rig.judged(Gate::health, rig.succeed(rig.action("compute.health", "c1"))).kind == kind);
}

TEST_CASE("redfish: an NVL72 tray's inventory costs two requests, with the password") {
  Rig rig{RigSpec{
      .platform = "one-probe",
      .profile =
          "{format: 1, name: one-probe, extends: gb200-nvl72, roles: {compute: {probes: [redfish.inventory]}}}"}};
  CHECK(rig.scan("c1").state == Observation::State::read);
  REQUIRE(rig.web.requests.size() == 2);
  CHECK(rig.web.requests.front().login.has_value());
}

}  // namespace
}  // namespace podwave::test
