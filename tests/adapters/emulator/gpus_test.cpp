#include <cmath>

#include <catch2/catch.hpp>

#include "adapters/emulator/power_meter.hpp"
#include "plans/base/random.hpp"
#include "tests/adapters/emulator/gpu_words.hpp"

namespace podwave::emulator::testing {
namespace {

TEST_CASE("a power limit needs root, has a range, caps the load and lasts until the reboot") {
  Rack rack;
  CHECK(rack.run("a1", "nvidia-smi -pl 800").status == 4);
  for (const std::string bad : {"199", "1201", "nan", "much"}) {
    CHECK(rack.run("a1", "sudo -n nvidia-smi -pl " + bad).status == 2);
  }
  CHECK(rack.run("a1", "sudo -n nvidia-smi -i 0,4 -pl 800").status == 6);
  CHECK(rack.violations().empty());
  CHECK(says(rack.run("a1", "sudo -n nvidia-smi -i 0,2 -pl 800"), "was set to 800.00 W from 1200.00 W"));
  CHECK(rack.violations() == Words{"job-hurt"});
  rack.run_detached("a1", load_for_5m);
  CHECK(field(rack, "power.draw") == "800.00 1199.00 800.00 1199.00");
  rack.wait(5min);
  CHECK(field(rack, "power.limit") == "800.00 1200.00 800.00 1200.00");
  rack.reboot("a1");
  CHECK(field(rack, "power.limit") == "1200.00 1200.00 1200.00 1200.00");
}

TEST_CASE("pulses count towards the ramp") {
  const bool in_step = GENERATE(true, false);
  SiteSpec spec = small_site(1, 3);
  // One tray's whole load is 4,196 W, and its pulse 1,676 W.
  spec.most_watts_per_minute = 4500;
  Rack rack(spec);
  rack.drain("a[1-3]");
  for (const char* tray : {"a1", "a2", "a3"}) {
    rack.run_detached(tray, load_for_5m);
    rack.wait(61s);
  }
  for (const char* tray : {"a1", "a2", "a3"}) {
    rack.run_detached(tray, one_pulse);
    rack.wait(in_step ? 1s : 11s);
  }
  CHECK(rack.violations() == (in_step ? Words{"power-ramp"} : Words{}));
}

TEST_CASE("the meter finds the same swing as a search of the last minute does") {
  PowerMeter meter;
  Random random(1);
  Instant now;
  std::int64_t load = 0;
  std::vector<std::pair<Instant, std::int64_t>> ended;
  for (int left = 1000; left > 0; --left) {
    now += std::chrono::seconds(1 + random.next() % 20);
    ended.emplace_back(now, load);
    const std::int64_t change = static_cast<std::int64_t>(random.next() % 100) * 2 - 99;
    load += change;
    std::int64_t swing = 0;
    for (const auto& [until, watts] : ended) {
      if (until > now - 1min) swing = std::max(swing, change > 0 ? load - watts : watts - load);
    }
    REQUIRE(meter.add(now, change) == swing);
  }
}

TEST_CASE("tests that draw more than a budget together are counted") {
  const std::string second = GENERATE("a2", "b1");
  SiteSpec spec = small_site(2);
  spec.power_limits = {{"power=msb1", {"a"}, 9000}, {"power=msb2", {"b"}, 9000}};
  Rack rack(spec);
  rack.drain("a[1-2],b1");
  rack.run("a2", load_for_5m);
  rack.run_detached("a1", load_for_5m);
  rack.run(second, load_for_5m);
  CHECK(rack.violations() == (second == "a2" ? Words{"power-budget"} : Words{}));
}

TEST_CASE("the pod-wide test takes three minutes, also while a switch is being written") {
  Rack rack;
  rack.drain("a[1-2]");
  rack.install_on_switch("as1", "bmc");
  const Instant began = rack.now();
  const io::CommandOutput output = rack.run("a1", all_reduce);
  CHECK(rack.now() - began == 3min);
  CHECK(output.status == 0);
  CHECK(bus_bandwidth(output) == 840);
  CHECK(says(output, "#  Rank  7 Group  0 Pid   5071 on         a2 device  3"));
  CHECK(says(output, "  480.00  840.00      0\n"));
  CHECK(rack.violations().empty());
}

TEST_CASE("the pod-wide test needs every host, the fabric and a drain") {
  Rack rack;
  rack.drain("a1");
  const auto status_after = [&](const std::string& on_second) {
    rack.run_detached("a2", "sudo -n sh -c '" + on_second + "'");
    return rack.run("a1", all_reduce).status;
  };
  SECTION("a tray that is not drained") {
    CHECK(status_after("true") == 0);
    CHECK(rack.violations() == Words{"job-hurt"});
  }
  SECTION("a host that is down") {
    CHECK(status_after("systemctl poweroff") == 255);
  }
  SECTION("a host that goes down") {
    CHECK(status_after("sleep 60; systemctl poweroff") == 255);
  }
  SECTION("no IMEX") {
    CHECK(status_after("systemctl stop nvidia-imex") == 3);
  }
  SECTION("no fabric") {
    rack.restart_switch("as2");
    CHECK(status_after("true") == 3);
  }
  SECTION("a diagnostic beside it") {
    rack.run_detached("a2", health_check);
    CHECK(bus_bandwidth(rack.run("a1", all_reduce)) == 420);
  }
  SECTION("a bad command") {
    CHECK(says(rack.run("a1", "sudo -n " + all_reduce), "as root"));
    CHECK(says(rack.run("a1", "mpirun -np 9 -H a1:4,a2:4 all_reduce_perf"), "not enough slots"));
    CHECK(rack.run("a1", "mpirun -np 8 -H a1:4,nobody:4 all_reduce_perf").status == 255);
    CHECK(rack.run("a1", "mpirun all_reduce_perf").status == 1);
  }
}

TEST_CASE("with faults, the pod-wide test varies by one percent") {
  SiteSpec spec = small_site();
  spec.faults = Faults::standard;
  Rack rack(spec);
  double squares = 0;
  int runs = 0;
  while (runs < 400) {
    const double measured = bus_bandwidth(rack.run("a1", all_reduce));
    if (measured == 0) continue;
    squares += std::pow(measured / 840 - 1, 2);
    ++runs;
  }
  CHECK(std::sqrt(squares / runs) == Approx(0.01).epsilon(0.12));
}

TEST_CASE("a weak link is slow, counts errors under traffic, and slows its pod") {
  Rack rack(site_with(Defect::weak_link));
  CHECK(says(rack.run("a1", "nvidia-smi nvlink -s"), "Link 7: 26.562 GB/s"));
  CHECK_FALSE(says(rack.run("a1", link_counters), "Rx Errors: 7"));
  CHECK(bus_bandwidth(rack.run("a2", all_reduce)) < 500);
  CHECK(says(rack.run("a1", link_counters), "Link 7: Rx Errors: 720\n"));
  CHECK_FALSE(says(rack.run("a2", link_counters), "Rx Errors: 7"));
}

TEST_CASE("a dead GPU is missing from the list, and fails both tests") {
  Rack rack(site_with(Defect::dead_gpu));
  CHECK(field(rack, "index") == "0 1 2");
  CHECK(rack.run("a1", health_check).status == 226);
  CHECK(rack.run("a2", all_reduce).status == 2);
}

TEST_CASE("worn memory remaps more rows with each diagnostic, which passes") {
  Rack rack(site_with(Defect::worn_memory));
  const std::string edac = "grep -H . /sys/devices/system/edac/mc/mc*/ce_count";
  CHECK(rack.run("a1", health_check).status == 0);
  CHECK(field(rack, "remapped_rows.correctable") == "0 2 0 0");
  CHECK(rack.run("a1", edac).out ==
        "/sys/devices/system/edac/mc/mc0/ce_count:1\n/sys/devices/system/edac/mc/mc1/ce_count:0\n");
  rack.reboot("a1");
  CHECK(says(rack.run("a1", edac), "mc0/ce_count:0"));
  CHECK(rack.run("a1", health_check).status == 0);
  CHECK(field(rack, "remapped_rows.correctable") == "0 4 0 0");
  CHECK(says(rack.run("a1", "nvidia-smi -q"), "        Correctable Error                 : 4\n"));
}

}  // namespace
}  // namespace podwave::emulator::testing
