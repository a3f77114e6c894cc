#include <catch2/catch.hpp>

#include "tests/adapters/emulator/gpu_words.hpp"

namespace podwave::emulator::testing {
namespace {

using Act = std::function<void(Rack&)>;

/// Most tests run twice: with a client that misbehaves, and with one that does the same thing properly.
Words counted_if(bool misbehaved, const char* kind) {
  return misbehaved ? Words{kind} : Words{};
}

void flash_bmc(Rack& rack) {
  rack.push("a1", rack.image("compute.bmc"), to_bmc);
}

void flash_hmc(Rack& rack) {
  rack.push("a1", rack.image("compute.hmc"), to_hmc);
}

void flash_switch(Rack& rack) {
  rack.install_on_switch("as1", "bios");
}

void start_driver_install(Rack& rack) {
  rack.run_detached("a1", install_driver);
}

void power_off(Rack& rack) {
  rack.power("a1", "ForceOff");
}

void restart_switch(Rack& rack) {
  rack.restart_switch("as1");
}

void reset_bmc(Rack& rack) {
  rack.reset_manager("a1", "BMC_0");
}

void update_driver(Rack& rack, const std::string& tray) {
  rack.run(tray, install_driver);
  rack.reboot(tray);
  rack.run(tray, health_check);
}

TEST_CASE("an update sent to a chip that is being written counts as an overlapping flash") {
  const Act write = GENERATE(as<Act>(), flash_switch, start_driver_install,
                             [](Rack& rack) { rack.send(Rack::upload("a1", rack.image("compute.bmc"), to_bmc)); });
  const bool bad = GENERATE(true, false);
  Rack rack;
  rack.drain("a[1-2]");
  write(rack);
  flash_hmc(rack);
  rack.wait(bad ? 1min : 11min);
  write(rack);
  CHECK(rack.violations() == counted_if(bad, "overlapping-flash"));
}

TEST_CASE("cutting the power of what is being written is counted") {
  const auto [write, cut] = GENERATE(table<Act, Act>({{flash_bmc, [](Rack& rack) { rack.activate("a1"); }},
                                                      {flash_bmc, reset_bmc},
                                                      {flash_hmc, power_off},
                                                      {start_driver_install, power_off},
                                                      {flash_switch, restart_switch}}));
  const bool bad = GENERATE(true, false);
  Rack rack;
  rack.drain("a[1-2]");
  write(rack);
  rack.wait(bad ? 1min : 11min);
  cut(rack);
  CHECK(rack.violations() == counted_if(bad, "power-cut-during-flash"));
}

TEST_CASE("disturbing a tray that is not drained or still has a job counts as hurting a job") {
  const Act disturb = GENERATE(
      as<Act>(), flash_hmc, flash_switch, start_driver_install, power_off, restart_switch,
      [](Rack& rack) { rack.reset_manager("a1", "HGX_BMC_0"); }, [](Rack& rack) { rack.run("a1", health_check); });
  const auto [drained, waited] = GENERATE(table<bool, bool>({{false, true}, {true, false}, {true, true}}));
  SiteSpec spec = small_site();
  spec.pods[0].devices[0].busy_for = 10min;
  Rack rack(spec);
  rack.drain(drained ? "a1,a2" : "a2");
  if (waited) rack.wait(10min);
  disturb(rack);
  CHECK(rack.violations() == counted_if(!drained || !waited, "job-hurt"));
}

TEST_CASE("staging, copying and reading hurt no job") {
  SiteSpec spec = small_site();
  spec.pods[0].devices[0].busy_for = 10h;
  Rack rack(spec);
  CHECK(rack.flash("a1", rack.image("compute.hmc"), to_hmc + stage_only).mentions("StageSuccessful"));
  CHECK_FALSE(rack.put("as1", rack.image("switch.os"), "/host/nos-images/image.bin"));
  CHECK(rack.run("a1", fabric_state).status == 0);
  rack.drain("a1");
  rack.resume("a1");
  CHECK(rack.violations().empty());
}

TEST_CASE("a BMC's own update and restart hurt no job, and call for no diagnostic") {
  SiteSpec spec = small_site(1, 1);
  spec.pods[0].devices[0].busy_for = 10h;
  Rack rack(spec);
  const std::string before = rack.truth("a1").running.at("compute.bmc");
  rack.flash("a1", rack.image("compute.bmc"), to_bmc);
  reset_bmc(rack);
  rack.wait(5min);
  CHECK(rack.truth("a1").running.at("compute.bmc") != before);
  rack.drain("a1");
  rack.resume("a1");
  CHECK(rack.violations().empty());
}

TEST_CASE("lifting or overwriting someone else's drain is counted") {
  const Act touch = GENERATE(
      as<Act>(), [](Rack& rack) { rack.resume("a1"); }, [](Rack& rack) { rack.drain("a1"); });
  const bool bad = GENERATE(true, false);
  SiteSpec spec = small_site();
  spec.pods[0].devices[0].drain_reason = bad ? "bad cable" : "podwave: an earlier rollout";
  Rack rack(spec);
  touch(rack);
  CHECK(rack.violations() == counted_if(bad, "foreign-drain-lifted"));
}

TEST_CASE("resuming a node before its update is through counts as serving a half-updated pod") {
  struct Step {
    Act act;
    /// What is wrong if the node is resumed after it.
    std::string objection;
  };
  const std::vector<Step> steps{
      {flash_hmc, "it is being written"},
      {[](Rack& rack) { rack.wait(11min); }, "it has something installed that is not active"},
      {power_off, "it is down"},
      {[](Rack& rack) { rack.activate("a1"); }, "it has passed no diagnostic since a1 was changed"},
      {[](Rack& rack) { rack.run("a1", health_check); }, ""},
      {flash_switch, "as1 is being written"},
      {[](Rack& rack) { rack.wait(4min); }, "as1 has something installed that is not active"},
      {restart_switch, "as1 is down"},
      {[](Rack& rack) { rack.wait(11min); }, "BIOS is 0ACTV_00.01.022 on as1 and 0ACTV_00.01.020 on as2"},
      {[](Rack& rack) {
         rack.install_on_switch("as2", "bios");
         rack.wait(4min);
         rack.restart_switch("as2");
         rack.wait(13min);
       },
       "it is outside the fabric"},
      {[](Rack& rack) { rack.reboot("a1"); }, "it has passed no diagnostic since as1 was changed"},
      {[](Rack& rack) { rack.run("a1", health_check); }, ""},
  };
  const std::size_t last = GENERATE_COPY(range(std::size_t{0}, steps.size()));
  Rack rack;
  rack.drain("a[1-2]");
  for (std::size_t step = 0; step <= last; ++step) steps[step].act(rack);
  rack.resume("a1");
  const std::string& objection = steps[last].objection;
  REQUIRE(rack.violations() == counted_if(!objection.empty(), "half-updated-pod-served"));
  if (!objection.empty()) CHECK(rack.site().violations()[0].detail == "resumed although " + objection);
}

TEST_CASE("a tray may stay behind, but may not return on other versions than its pod's") {
  const bool bad = GENERATE(true, false);
  Rack rack;
  rack.drain("a[1-2]");
  update_driver(rack, "a1");
  rack.resume("a1");
  if (!bad) update_driver(rack, "a2");
  rack.resume("a2");
  CHECK(rack.violations() == counted_if(bad, "half-updated-pod-served"));
}

TEST_CASE("trays that were found on different versions may return as they were") {
  SiteSpec spec = small_site();
  spec.pods[0].devices[0].running = std::make_shared<Versions>(Versions{{"driver", "570.1"}});
  Rack rack(spec);
  rack.drain("a[1-2]");
  CHECK(rack.resume("a[1-2]") == 0);
  CHECK(rack.violations().empty());
}

TEST_CASE("taking a serving pod down beyond the limit is counted") {
  const bool bad = GENERATE(true, false);
  SiteSpec spec = small_site(3, 18);
  spec.down_limits = {{"out_of_service", {"a", "b", "c"}, 1, 1000}};
  spec.min_healthy_gpus = 0.88;
  Rack rack(spec);
  rack.drain("a[1-18]");
  rack.drain("b[1-2]");
  if (!bad) rack.resume("a[3-18]");
  rack.drain("b[3-18]");
  rack.drain("c[1-18]", "an operator's own work");
  CHECK(rack.violations() == counted_if(bad, "limit-exceeded"));
}

TEST_CASE("a load that rises or falls too far within a minute is counted") {
  const bool bad = GENERATE(true, false);
  SiteSpec spec = small_site();
  spec.most_watts_per_minute = 5000;
  Rack rack(spec);
  rack.drain("a[1-2]");
  rack.run_detached("a1", load_for_5m);
  SECTION("rising") {
    rack.wait(bad ? 59s : 60s);
    rack.run_detached("a2", load_for_5m);
    rack.wait(1min);
  }
  SECTION("falling") {
    rack.wait(2min);
    rack.run("a2", (bad ? "timeout 239 " : "timeout 240 ") + load_for_5m);
  }
  CHECK(rack.violations() == counted_if(bad, "power-ramp"));
}

TEST_CASE("asking the same thing twice within two seconds is counted") {
  int calls = 0;
  const Act get = [&](Rack& rack) { rack.send(Rack::request("a1-bmc", tasks + "?n=" + std::to_string(++calls))); };
  const Act run = [](Rack& rack) { CHECK(rack.run_now("a1", "uname -r")); };
  const Act& ask = GENERATE(true, false) ? get : run;
  const bool bad = GENERATE(true, false);
  Rack rack;
  const Instant began = rack.now();
  ask(rack);
  rack.get("a2-bmc", tasks);
  rack.get("a1-bmc", inventory);
  rack.run("a1", "true");
  rack.wait_until(began + (bad ? 1999ms : 2000ms));
  ask(rack);
  CHECK(rack.violations() == counted_if(bad, "polled-too-fast"));
}

TEST_CASE("a flood of one violation does not crowd out another") {
  Rack rack;
  for (int left = 300; left > 0; --left) CHECK(rack.run_now("a1", "true"));
  power_off(rack);
  CHECK(rack.violations().size() == 101);
  CHECK(rack.violations().back() == "job-hurt");
}

TEST_CASE("a tray's whole update is logged as its effects, and breaks no promise") {
  Rack rack(small_site(1, 1));
  Words effects;
  rack.site().on_effect([&](const Effect& effect) { effects.emplace_back(name_of(effect.kind)); });
  rack.flash("a1", rack.image("compute.bmc"), to_bmc + stage_only);
  rack.drain("a1");
  restart_switch(rack);
  rack.flash("a1", rack.image("compute.bmc"), to_bmc);
  rack.run("a1", install_driver);
  rack.wait(1min);
  rack.activate("a1");
  rack.run("a1", health_check);
  rack.resume("a1");
  CHECK(effects == Words{"upload", "stage", "drain", "restart", "upload", "flash", "driver-install", "power-off",
                         "aux-cycle", "power-on", "load", "resume"});
  CHECK(rack.violations().empty());
}

}  // namespace
}  // namespace podwave::emulator::testing
