#include <catch2/catch.hpp>

#include "tests/adapters/emulator/rack.hpp"

namespace podwave::emulator::testing {
namespace {

std::string state_of_action(Rack& rack, const std::string& action) {
  return rack.get("as1", action).at("/state");
}

std::string install_os(Rack& rack, const std::string& name) {
  return "/nvue_v1/action/" + rack.post("as1", "/nvue_v1/system/image/files/" + name,
                                        R"({"@install":{"state":"start","parameters":{"reboot":"no"}}})")
                                  .body;
}

TEST_CASE("a switch's installs take the benchmark's times, and run after its restart") {
  const auto [part, takes, version] = GENERATE(table<std::string, Duration, std::string>({
      {"bmc", 8min, "88.0002.1336"},
      {"bios", 4min, "0ACTV_00.01.022"},
      {"cpld", 3min, "CPLD000370_REV0600"},
      {"os", 5min, "25.02.2553"},
  }));
  Rack rack;
  const std::string action = rack.install_on_switch("as1", part);
  CHECK(rack.time_until([&] { return state_of_action(rack, action) == "action_success"; }) == takes);
  CHECK(rack.get("as1", "/nvue_v1/action").at("/1/state") == "action_success");
  CHECK(rack.truth("as1").running.at("switch." + part) != version);

  CHECK(rack.restart_switch("as1").body == "2");
  CHECK(rack.time_until([&] { return rack.is_up("as1", Service::https); }) == 11min);
  CHECK(rack.get("as1", action).status == 404);
  CHECK(rack.truth("as1").running.at("switch." + part) == version);
  CHECK(rack.truth("as1").flashes.at("switch." + part) == 1);
}

TEST_CASE("NVOS goes into the other partition, and brings the ASIC's firmware") {
  Rack rack(small_site(), ImageSize::full);
  CHECK(rack.time_until([&] { return !rack.install_on_switch("as1", "os").empty(); }) == 30s);
  CHECK(rack.get("as1", "/nvue_v1/system/image/files").at("/nvos-amd64-25.02.2553.bin") != "(none)");
  rack.wait(5min);
  CHECK(rack.get("as1", "/nvue_v1/system/image").at("/next") == "2");
  rack.restart_switch("as1");
  rack.wait(12min);
  const Answer image = rack.get("as1", "/nvue_v1/system/image");
  CHECK(image.at("/current") == "2");
  CHECK(image.at("/partition1/build-id") == "nvos-25.02.2445");
  CHECK(image.at("/partition2/build-id") == "nvos-25.02.2553");
  CHECK(rack.get("as1", "/nvue_v1/platform/firmware").at("/ASIC/actual-firmware") == "35.2014.1660");
  CHECK(rack.get("as1", "/nvue_v1/system").at("/uptime") == "60");
}

TEST_CASE("an NVOS image without a version header is known by its name") {
  Rack rack;
  write_file(rack.folder() / "real", "opaque bytes");
  rack.put("as1", rack.folder() / "real", "/host/nos-images/nvos-amd64-25.02.9999.bin");
  install_os(rack, "nvos-amd64-25.02.9999.bin");
  rack.wait(5min);
  CHECK(rack.get("as1", "/nvue_v1/system/image").at("/partition2/build-id") == "nvos-25.02.9999");
}

TEST_CASE("a CPLD image without a version header is known by its name, and must be a .vme") {
  Rack rack;
  const std::string name = "FUI1_CPLD000370_REV0900_CPLD000377_REV1000";
  write_file(rack.folder() / "real", "opaque bytes");
  const auto install = [&](const std::string& file) {
    rack.put("as1", rack.folder() / "real", "/host/fw-images/cpld/" + file);
    const Answer started =
        rack.post("as1", "/nvue_v1/platform/firmware/CPLD1/files/" + file, R"({"@install":{"state":"start"}})");
    rack.wait(3min);
    return state_of_action(rack, "/nvue_v1/action/" + started.body);
  };
  CHECK(install(name + ".fwpkg") == "action_error");
  CHECK(install(name + ".vme") == "action_success");
  rack.restart_switch("as1");
  rack.wait(11min);
  CHECK(rack.get("as1", "/nvue_v1/platform/firmware/CPLD2").at("/actual-firmware") == "CPLD000377_REV1000");
}

TEST_CASE("a switch refuses a wrong folder, a missing or wrong file, and a second install") {
  Rack rack;
  CHECK(rack.put("as1", rack.image("switch.os"), "/etc/image").value().kind == io::Fault::Kind::refused);
  CHECK(state_of_action(rack, install_os(rack, "missing.bin")) == "action_error");
  rack.put("as1", rack.image("switch.bmc"), "/host/nos-images/wrong.bin");
  CHECK(state_of_action(rack, install_os(rack, "wrong.bin")) == "action_error");
  const std::string first = rack.install_on_switch("as1", "bmc");
  CHECK(state_of_action(rack, rack.install_on_switch("as1", "bios")) == "action_error");
  CHECK(state_of_action(rack, first) == "running");
}

TEST_CASE("the fabric controller is on one tray, and is configured 2 minutes after the last switch is up") {
  Rack rack;
  CHECK(rack.get("as2", "/nvue_v1/cluster/apps").body == "{}");
  rack.restart_switch("as1");
  rack.wait(5min);
  rack.restart_switch("as2");
  CHECK(rack.time_until([&] {
    return rack.get("as1", "/nvue_v1/cluster/apps").at("/nmx-controller/addition-info") ==
           "CONTROL_PLANE_STATE_CONFIGURED";
  }) == 13min);
}

}  // namespace
}  // namespace podwave::emulator::testing
