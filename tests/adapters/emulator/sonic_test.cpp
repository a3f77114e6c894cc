#include <catch2/catch.hpp>

#include "adapters/emulator/amd/network.hpp"
#include "tests/adapters/emulator/rack.hpp"

namespace podwave::emulator::testing {
namespace {

using Catch::Contains;

const std::string old_image = "SONiC-OS-202505.4-lab0a1b2c";
const std::string new_image = "SONiC-OS-202511.1-lab3d4e5f";

/// The tray a1, and the switch trays as1 to as6, of which the odd ones run the fabric manager.
SiteSpec helios_site(const Oddities& oddities = {}) {
  SiteSpec site = small_site(1, 1, Model::helios, oddities);
  auto& devices = site.pods.front().devices;
  for (const char* name : {"as3", "as4", "as5", "as6"}) {
    devices.push_back({.name = name, .kind = DeviceKind::switch_tray, .os = name});
  }
  return site;
}

io::CommandOutput install(Rack& rack) {
  REQUIRE_FALSE(rack.put("as2", rack.image("switch.os"), "/tmp/new.bin"));
  return rack.run("as2", "sudo -n sonic-installer install -y /tmp/new.bin");
}

std::string after_reboot(Rack& rack) {
  rack.run("as2", "sudo -n reboot");
  rack.wait(7min);
  return rack.run("as2", "sudo -n sonic-installer list").out;
}

}  // namespace

TEST_CASE("SONiC's installer makes the new image the default, and a choice for one boot holds for one") {
  Rack rack{helios_site()};
  rack.drain("a1");
  CHECK(rack.run("as2", "sonic-installer list").status == 1);
  const Instant began = rack.now();
  CHECK(install(rack).status == 0);
  CHECK((rack.now() - began) / 1min == 5);
  CHECK_THAT(rack.run("as2", "sudo -n sonic-installer list").out, Contains("Next: " + new_image));
  CHECK(rack.run("as2", "sudo -n sonic-installer set-default other").status == 1);
  rack.run("as2", "sudo -n sonic-installer set-default " + old_image);
  rack.run("as2", "sudo -n sonic-installer set-next-boot " + new_image);
  CHECK_THAT(after_reboot(rack), Contains("Current: " + new_image) && Contains("Next: " + old_image));
  CHECK(rack.run("as2", "sudo -n sonic-installer remove -y " + new_image).status == 1);
  CHECK_THAT(after_reboot(rack), Contains("Current: " + old_image));
  CHECK(rack.violations().empty());
}

TEST_CASE("SONiC's installer does not repair an image that it lists") {
  Rack rack{helios_site(Oddities::of(SonicQuirk::migration_errors))};
  rack.drain("a1");
  install(rack);
  CHECK_THAT(install(rack).out, Contains("already installed"));
  after_reboot(rack);
  CHECK_THAT(rack.run("as2", "show interfaces status").out, Contains("down") && !Contains("up"));
}

TEST_CASE("SONiC trays count a second fabric manager that goes down") {
  Rack rack{helios_site()};
  rack.drain("a1");
  for (const char* tray : {"as1", "as2", "as4"}) rack.run(tray, "sudo -n reboot");
  CHECK(rack.violations().empty());
  rack.run("as3", "sudo -n reboot");
  CHECK(rack.violations() == Words{"fabric-quorum"});
}

TEST_CASE("a SONiC tray's restart hurts jobs unless the site allows it and no other is down") {
  SiteSpec site = helios_site();
  site.may_restart_switches_under_jobs = GENERATE(false, true);
  Rack rack{site};
  rack.run("as2", "sudo -n reboot");
  if (site.may_restart_switches_under_jobs) {
    CHECK(rack.violations().empty());
    rack.run("as4", "sudo -n reboot");
  }
  CHECK(rack.violations() == Words{"job-hurt"});
}

TEST_CASE("nicctl reaches every card unless it is given one, and exits with 0 on an error") {
  Rack rack{helios_site()};
  REQUIRE_FALSE(rack.put("a1", rack.image("compute.nic"), "/tmp/nic.tar"));
  const io::CommandOutput update = rack.run("a1", "sudo -n nicctl update firmware -i /tmp/nic.tar");
  CHECK(update.status == 0);
  CHECK_THAT(update.out, Contains("ERROR: Host software does not match"));
  CHECK_THAT(rack.run("a1", "sudo -n nicctl reset card --all").out, Contains("reset done"));
  CHECK(rack.violations() == Words{"job-hurt"});
}

}  // namespace podwave::emulator::testing
