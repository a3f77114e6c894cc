#include <catch2/catch.hpp>

#include "tests/adapters/emulator/rack.hpp"

namespace podwave::emulator::testing {
namespace {

SiteSpec faulty_site(Faults faults, std::size_t trays, std::uint64_t seed = 1) {
  SiteSpec spec = small_site(1, trays);
  spec.faults = faults;
  spec.seed = seed;
  return spec;
}

std::string tray(int number) {
  return "a" + std::to_string(number);
}

std::vector<Duration> health_check_times(Rack& rack, const std::string& host) {
  std::vector<Duration> times;
  for (int left = 100; left > 0; --left) {
    const Instant began = rack.now();
    rack.run(host, health_check);
    times.push_back(rack.now() - began);
  }
  return times;
}

TEST_CASE("durations vary by up to a tenth, alike for one seed whatever other devices do") {
  Rack rack(faulty_site(Faults::standard, 2));
  const auto times = health_check_times(rack, "a1");
  const auto [shortest, longest] = std::ranges::minmax(times);
  CHECK((shortest >= 108s && shortest < 110s));
  CHECK((longest <= 132s && longest > 130s));

  Rack twin(faulty_site(Faults::standard, 2));
  CHECK(health_check_times(twin, "a2") != times);
  CHECK(health_check_times(twin, "a1") == times);
  Rack other(faulty_site(Faults::standard, 2, 2));
  CHECK(health_check_times(other, "a1") != times);

  const Instant began = rack.now();
  rack.run("a1", "dcgmi diag -r targeted_power -j");
  CHECK(rack.now() - began == 2min);
}

TEST_CASE("a request whose reply is lost has had its effect") {
  Rack rack(faulty_site(Faults::storm, 1));
  int lost = 0;
  for (int left = 2000; left > 0; --left) lost += static_cast<int>(rack.run("a1", "echo >> lines").status == -1);
  CHECK((lost > 20 && lost < 60));
  CHECK(rack.run("a1", "cat lines").out.size() == 2000);
}

TEST_CASE("in a storm a tenth of installs fail half-way, and work when repeated") {
  constexpr int trays = 300;
  Rack rack(faulty_site(Faults::storm, trays));
  int failed = 0;
  for (int number = 1; number <= trays; ++number) {
    const Instant began = rack.now();
    if (rack.run(tray(number), install_driver).status != 100) continue;
    ++failed;
    CHECK(rack.now() - began < 3min);
    CHECK(rack.run(tray(number), install_driver).status != 100);
  }
  CHECK((failed > 15 && failed < 45));
}

TEST_CASE("in a storm some boots hang and some trays come back without a GPU") {
  constexpr int trays = 1000;
  Rack rack(faulty_site(Faults::storm, trays));
  for (int number = 1; number <= trays; ++number) rack.run(tray(number), "sudo -n systemctl reboot");
  rack.wait(1h);
  int hung = 0;
  int revived = 0;
  int maimed = 0;
  for (int number = 1; number <= trays; ++number) {
    if (!rack.is_up(tray(number), Service::ssh)) {
      ++hung;
      rack.reboot(tray(number));
      revived += static_cast<int>(rack.is_up(tray(number), Service::ssh));
    } else if (rack.run(tray(number), "nvidia-smi --query-gpu=count --format=csv,noheader").out == "3\n3\n3\n") {
      ++maimed;
      CHECK(rack.run(tray(number), health_check).status != 0);
    }
  }
  CHECK((hung > 30 && hung < 70));
  CHECK(revived > hung * 3 / 4);
  CHECK((maimed > 2 && maimed < 20));
}

TEST_CASE("in a storm flashes fail, tasks vanish and BMCs restart, and none of it is the client's violation") {
  constexpr int trays = 300;
  Rack rack(faulty_site(Faults::storm, trays));
  std::map<std::string, int> seen;
  for (int number = 1; number <= trays; ++number) {
    const std::string bmc = tray(number) + "-bmc";
    rack.send(Rack::upload(tray(number), rack.image("compute.bmc"), to_bmc + stage_only));
    for (int left = 40; left > 0 && rack.is_up(bmc, Service::https); --left) {
      rack.wait(20s);
      rack.get(bmc, "/redfish/v1");
    }
    const Answer task = rack.get(bmc, tasks + "/0");
    if (!rack.is_up(bmc, Service::https)) ++seen["restarted"];
    if (task.status == 404) ++seen["vanished"];
    if (task.mentions("TransferFailed")) ++seen["failed"];
    if (task.mentions("StageSuccessful")) ++seen["staged"];
  }
  CHECK(seen["restarted"] > 0);
  CHECK(seen["vanished"] > 0);
  CHECK(seen["failed"] > 15);
  CHECK(seen["staged"] > 220);
  CHECK(rack.violations().empty());
}

}  // namespace
}  // namespace podwave::emulator::testing
