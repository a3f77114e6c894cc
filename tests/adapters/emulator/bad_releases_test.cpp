#include <catch2/catch.hpp>

#include "tests/adapters/emulator/gpu_words.hpp"

namespace podwave::emulator::testing {
namespace {

SiteSpec site_under(BadRelease release, std::size_t pods = 1, std::size_t trays = 2) {
  SiteSpec spec = small_site(pods, trays);
  spec.bad_release = release;
  return spec;
}

/// Brings tray a1's "bmc", "hmc" or "driver", or switch as1's "bios", to one of the lab's releases.
void bring(Rack& rack, const std::string& part, Generation generation) {
  if (part == "driver") {
    const bool is_new = generation == Generation::new_release;
    rack.run("a1", is_new ? install_driver
                          : "sudo -n apt-get install -y --allow-change-held-packages --allow-downgrades "
                            "nvidia-driver-580-open=580.105.08-1ubuntu1");
  } else if (part == "bios") {
    rack.install_on_switch("as1", part);
    rack.wait(4min);
    rack.restart_switch("as1");
    rack.wait(13min);
    rack.reboot("a2");
  } else {
    rack.flash("a1", rack.image("compute." + part, generation), (part == "bmc" ? to_bmc : to_hmc) + forced);
  }
  rack.activate("a1");
}

bool has_wrong_version(Rack& rack) {
  const auto running = rack.truth("a1").running;
  return running.at("compute.bmc") == "GB200Nvl-25.06-A1" || running.at("compute.hmc") == "GB200Nvl-25.06-A1" ||
         field(rack, "driver_version").starts_with("580.126.201");
}

bool has_flapping_link(Rack& rack) {
  CHECK_FALSE(says(rack.run("a1", link_counters), "Rx Errors: 7"));
  CHECK(bus_bandwidth(rack.run("a1", all_reduce)) == 840);
  const io::CommandOutput counters = rack.run("a1", link_counters);
  return says(counters, "Rx Errors: 720\n") && says(counters, "Link recovery successful events: 9\n");
}

bool has_memory_errors(Rack& rack) {
  const bool fails = rack.run("a1", health_check).status == 226;
  CHECK(says(rack.run("a1", "sudo -n dmesg"), "NVRM: Xid (PCI:0008:01:00): 48,") == fails);
  CHECK(rack.run("a1", "dmesg").status == 1);
  CHECK(field(rack, "ecc.errors.uncorrected.volatile.total") == (fails ? "1 1 1 1" : "0 0 0 0"));
  CHECK(field(rack, "gpu_recovery_action").starts_with(fails ? "Reset" : "None"));
  return fails;
}

bool droops_under_pulses(Rack& rack) {
  const auto is_critical = [&] {
    return rack.get("a1-bmc", board_sensors + "/PDB_0_HSC_0_Volt_Out_0").at("/Status/Health") == "Critical";
  };
  rack.run_detached("a1", load_for_5m);
  rack.wait(4min);
  CHECK_FALSE(is_critical());
  rack.run("a1", one_pulse);
  const bool droops = is_critical();
  CHECK(field(rack, "clocks_event_reasons.active").ends_with(droops ? "88" : "04"));
  rack.wait(1min);
  CHECK_FALSE(is_critical());
  CHECK(field(rack, "clocks_event_reasons_counters.hw_power_brake_slowdown").starts_with("0 ") != droops);
  return droops;
}

bool is_five_percent_slower(Rack& rack) {
  return bus_bandwidth(rack.run("a1", all_reduce)) == 798;
}

TEST_CASE("a bad release shows with any part of it, and goes with that part") {
  const auto [release, shows] = GENERATE(table<BadRelease, bool (*)(Rack&)>({
      {BadRelease::wrong_version, has_wrong_version},
      {BadRelease::link_flap, has_flapping_link},
      {BadRelease::hbm_errors, has_memory_errors},
      {BadRelease::one_platform, has_memory_errors},
      {BadRelease::power_droop, droops_under_pulses},
      {BadRelease::slow_5, is_five_percent_slower},
  }));
  const std::string part = GENERATE("bmc", "hmc", "driver");
  CAPTURE(name_of(release), part);
  Rack rack(site_under(release));
  CHECK_FALSE(shows(rack));
  bring(rack, part, Generation::new_release);
  CHECK(shows(rack));
  bring(rack, part, Generation::old_release);
  CHECK_FALSE(shows(rack));
}

TEST_CASE("a switch's firmware alone can spoil the links") {
  const bool flaps = GENERATE(true, false);
  Rack rack(site_under(flaps ? BadRelease::link_flap : BadRelease::slow_5));
  bring(rack, "bios", Generation::new_release);
  CHECK((flaps ? has_flapping_link : is_five_percent_slower)(rack));
}

TEST_CASE("a BMC that is lost never answers again once its new image runs") {
  Rack rack(site_under(BadRelease::bmc_lost));
  rack.flash("a1", rack.image("compute.bmc"), to_bmc);
  rack.reset_manager("a2", "BMC_0");
  CHECK(rack.is_up("a1-bmc", Service::https));
  rack.activate("a1");
  rack.wait(1000h);
  CHECK_FALSE(rack.is_up("a1-bmc", Service::https));
  CHECK(rack.is_up("a2-bmc", Service::https));
}

TEST_CASE("in a mixed fleet only the last platform goes bad") {
  const bool is_last = GENERATE(true, false);
  SiteSpec spec = site_under(BadRelease::one_platform, 2);
  spec.pods.at(is_last ? 0 : 1).model = Model::gb300_nvl72;
  Rack rack(spec);
  bring(rack, "driver", Generation::new_release);
  CHECK(has_memory_errors(rack) == is_last);
}

TEST_CASE("one tray in twenty fails its health check on the new release, and the same ones each time") {
  constexpr std::size_t trays = 400;
  Rack rack(site_under(BadRelease::tray_1_in_20, 1, trays));
  const auto on_all = [&](const std::string& command) {
    for (std::size_t tray = 1; tray <= trays; ++tray) rack.run_detached("a" + std::to_string(tray), command);
    rack.wait(10min);
  };
  const auto failing = [&] {
    on_all("sh -c '" + health_check + "; echo $? > status'");
    std::vector<std::size_t> found;
    for (std::size_t tray = 1; tray <= trays; ++tray) {
      if (rack.run("a" + std::to_string(tray), "cat status").out != "0\n") found.push_back(tray);
    }
    return found;
  };
  CHECK(failing().empty());
  on_all(install_driver);
  on_all("sudo -n systemctl reboot");
  const auto first = failing();
  CHECK((first.size() > 8 && first.size() < 35));
  CHECK(failing() == first);
}

}  // namespace
}  // namespace podwave::emulator::testing
