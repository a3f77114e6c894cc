#include <algorithm>
#include <cmath>

#include <catch2/catch.hpp>

#include "orchestrator/gates/failure_rate.hpp"
#include "orchestrator/gates/judge.hpp"
#include "orchestrator/gates/waiver.hpp"
#include "orchestrator/summary.hpp"
#include "plans/base/random.hpp"

namespace podwave {
namespace {

using namespace std::chrono_literals;
using Kind = Verdict::Kind;

using Catch::Contains;
using enum TestResult::Status;

const Standard two_gpus{.gpus = {2, 1400, 2, 53.125, 700}, .pod_gpus = 72};
const HazardMeasurement calm{.devices = 1, .sensors = 8};

Figure figure(const Verdict& verdict, const std::string& name) {
  const auto found = std::ranges::find(verdict.figures, name, &Figure::name);
  REQUIRE(found != verdict.figures.end());
  return *found;
}

HealthMeasurement healthy() {
  return {.gpus = {{0, 0, false, false, false, true}, {1, 0, false, false, false, true, 3, 0, false}},
          .tests = {{"memory", passed}},
          .host_memory = HostMemory{.corrected_errors = 5},
          .driver_faults = {{{"Xid 13", false, "a job's fault"}}}};
}

TEST_CASE("the health gate fails on a fault, and is undecided on what it could not measure") {
  HealthMeasurement health;
  const auto after = [&](auto spoil) {
    health = healthy();
    spoil();
    return judge(Gate::health, health, two_gpus);
  };
  const auto gpu = [&]() -> GpuState& { return health.gpus[1]; };
  REQUIRE(after([] {}).kind == Kind::pass);
  CHECK(after([&] { gpu().uncorrected_errors = 1; }).detail == "GPU 1 has uncorrected memory errors");
  CHECK(after([&] { gpu().row_remap_failed = true; }).kind == Kind::fail);
  CHECK(after([&] { gpu().row_remap_pending = true; }).kind == Kind::fail);
  CHECK(after([&] { gpu().throttled = true; }).kind == Kind::fail);
  CHECK(after([&] { gpu().fabric_joined = false; }).kind == Kind::fail);
  CHECK(after([&] { gpu().needs_recovery = true; }).kind == Kind::fail);
  CHECK(after([&] { health.host_memory = HostMemory{0, 1}; }).detail == "the host's memory has 1 uncorrected error");
  CHECK(after([&] { health.driver_faults = {{{"Xid 79", true, "off the bus"}}}; }).fault == "Xid 79");
  CHECK(after([&] { health.tests[0].status = failed; }).fault == "memory test failed");
  CHECK(after([&] { health.gpus.pop_back(); }).fault == "GPUs missing");

  CHECK(after([&] { gpu().fabric_joined.reset(); }).kind == Kind::undecided);
  CHECK(after([&] { gpu().uncorrected_errors.reset(); }).kind == Kind::undecided);
  CHECK(after([&] { health.host_memory.reset(); }).kind == Kind::undecided);
  CHECK(after([&] { health.driver_faults.reset(); }).kind == Kind::undecided);
  CHECK(after([&] { health.tests[0].status = not_run; }).kind == Kind::undecided);
  CHECK(judge(Gate::health, LinkMeasurement{}, two_gpus).kind == Kind::undecided);
}

TEST_CASE("a health verdict has the figures that are known, and says when the host's memory is waived") {
  HealthMeasurement health = healthy();
  const Verdict verdict = judge(Gate::before, health, two_gpus);
  CHECK(figure(verdict, "gpu1.remapped_rows").value == 3);
  CHECK(figure(verdict, "gpu1.lifetime_uncorrected_errors").value == 0);
  CHECK(figure(verdict, "gpu0.uncorrected_errors").most == 0);
  CHECK(figure(verdict, "host.corrected_errors").value == 5);
  CHECK(std::ranges::count(verdict.figures, "gpu0.remapped_rows", &Figure::name) == 0);

  health.host_memory.reset();
  health.tests.push_back(waived(host_memory_check));
  const Verdict waived = judge(Gate::health, health, two_gpus);
  CHECK(waived.kind == Kind::pass);
  CHECK(waived.detail == "2 GPUs healthy, 1 test passed; the profile leaves the host's memory unchecked");
}

LinkMeasurement links_with(std::vector<double> speeds, std::vector<LinkCounters> counters = {{}, {}}) {
  return {{{0, {53.125, 53.125}, {{}, {}}}, {1, std::move(speeds), std::move(counters)}}};
}

TEST_CASE("the links gate names a link that is down, slow or not listed") {
  const auto verdict = [](std::vector<double> speeds) {
    return judge(Gate::links, links_with(std::move(speeds)), two_gpus);
  };
  CHECK(verdict({53.125, 53.12}).kind == Kind::pass);
  CHECK(verdict({53.125, 0}).detail == "GPU 1 port 1 is down");
  CHECK(verdict({26.562, 53.125}).detail == "GPU 1 port 0 runs at 26.562 GB/s, not 53.125");
  CHECK(figure(verdict({26.562, 53.125}), "gpu1.link0.gigabytes_per_second").value == 26.562);
  CHECK(verdict({53.125}).kind == Kind::fail);
}

TEST_CASE("link counters may be high, but may not climb within a visit") {
  Standard standard = two_gpus;
  const auto read = [&](std::vector<LinkCounters> counters) {
    Verdict verdict = judge(Gate::links, links_with({53.125, 53.125}, std::move(counters)), standard);
    for (const auto& [name, value] : verdict.marks) standard.earlier[name] = value;
    return verdict;
  };
  CHECK(read({}).kind == Kind::undecided);
  const Verdict first = read({{40, 0}, {0, 0}});
  CHECK(first.kind == Kind::pass);
  CHECK(first.marks.size() == 3);
  CHECK_THAT(read({{40, 0}, {0, 0}}).detail, Contains("no counter climbed"));

  SECTION("a climb fails, and fails again when it is only read again") {
    for (int reading = 0; reading < 2; ++reading) {
      const Verdict verdict = read({{40, 0}, {0, 2}});
      CHECK(verdict.fault == "climbing link counters");
      CHECK(verdict.detail == "GPU 1 port 1: recoveries climbed from 0 to 2");
    }
    CHECK(figure(read({{41, 0}, {0, 0}}), "gpu1.link0.errors") == Figure{"gpu1.link0.errors", 41, {}, 40});
  }
  SECTION("after a restart has cleared them, they count from there") {
    CHECK(read({{0, 0}, {0, 0}}).kind == Kind::pass);
    CHECK(read({{3, 0}, {0, 0}}).kind == Kind::fail);
  }
}

TEST_CASE("the pod-wide test must reach its least bandwidth on every GPU, and leaves its figure") {
  const auto verdict = [](Gate gate, std::size_t gpus, std::optional<double> speed,
                          TestResult::Status status = passed) {
    return judge(gate, BandwidthMeasurement{gpus, speed, {"pod-wide", status}}, two_gpus);
  };
  const Marks marked{{std::string{bandwidth_mark}, 650}};
  CHECK(verdict(Gate::links, 72, 700).kind == Kind::pass);
  CHECK(verdict(Gate::links, 72, 650).fault == "low bandwidth");
  CHECK(verdict(Gate::links, 72, 650).marks == marked);
  CHECK(figure(verdict(Gate::links, 72, 650), "bus_gigabytes_per_second").least == 700);
  CHECK(verdict(Gate::links, 72, {}, failed).kind == Kind::fail);
  CHECK(verdict(Gate::links, 4, 900).kind == Kind::undecided);
  CHECK(verdict(Gate::links, 4, 900).marks.empty());

  CHECK(verdict(Gate::performance, 72, 650).kind == Kind::pass);
  CHECK(verdict(Gate::performance, 72, 650).marks == marked);
  CHECK(verdict(Gate::performance, 72, {}, failed).kind == Kind::undecided);
  for (const Gate gate : {Gate::links, Gate::performance}) {
    CHECK(verdict(gate, 72, {}).kind == Kind::undecided);
    CHECK(verdict(gate, 72, std::nan("")).kind == Kind::undecided);
    CHECK(verdict(gate, 0, {}, not_run).kind == Kind::undecided);
  }
}

TEST_CASE("any alarm keeps a pod from starting, and the gravest names the fault") {
  using enum Alarm::Kind;
  using Danger = Verdict::Danger;
  Fleet fleet;
  fleet.add(Pod{.name = "r1"});
  fleet.add(Device{.name = "r1-ps1"});
  const Standard standard{.fleet = &fleet};
  HazardMeasurement hazards = calm;
  CHECK(judge(Gate::before, hazards, standard).kind == Kind::pass);
  CHECK(judge(Gate::before, HazardMeasurement{}, standard).kind == Kind::undecided);
  hazards.unread = {"r1-c01: timed out"};
  CHECK(judge(Gate::before, hazards, standard).kind == Kind::undecided);

  const auto [kind, danger] = GENERATE(table<Alarm::Kind, Danger>({{leak, Danger::leak},
                                                                   {supply, Danger::supply},
                                                                   {regulator, Danger::none},
                                                                   {temperature, Danger::none},
                                                                   {write_protect, Danger::none}}));
  hazards.alarms = {{kind, DeviceId{0}, "the sensor is Critical", 44, 47}};
  const Verdict verdict = judge(Gate::before, hazards, standard);
  CHECK(verdict.kind == Kind::fail);
  CHECK(verdict.danger == danger);
  CHECK_THAT(verdict.detail, Catch::StartsWith("r1-ps1 has ") && Contains("the sensor is Critical"));
  CHECK(figure(verdict, "r1-ps1." + std::string{name_of(kind)}).least == 47);

  hazards.alarms.push_back({leak, DeviceId{0}, "wet"});
  CHECK(judge(Gate::before, hazards, standard).fault == "a leak");
  CHECK(judge(Gate::before, hazards, standard).danger == Danger::leak);
}

TEST_CASE("the stress gate wants sustained power, pulses of the depth asked for, and no alarm") {
  StressMeasurement stress;
  Standard standard;
  const auto after = [&](auto spoil) {
    standard = two_gpus;
    stress = {{{0, {1400}, {1400}, {910}}, {1, {150, 1390, 1400, 1395, 160}, {1400, 1380}, {905, 915}}},
              {{"power", passed}},
              calm};
    spoil();
    return judge(Gate::stress, stress, standard);
  };
  const auto gpu = [&]() -> GpuPower& { return stress.gpus[1]; };
  REQUIRE(after([] {}).kind == Kind::pass);
  CHECK(figure(after([] {}), "gpu0.pulse_depth_percent").value == Approx(35));
  CHECK(after([&] { gpu().watts = {150, 1400, 900, 900, 900}; }).detail == "GPU 1 held 900 W, below 1050");
  CHECK(after([&] { gpu().crests = {1400, 1000, 1400}; }).detail == "GPU 1 came back to only 1000 W, below 1050");
  CHECK(after([&] { gpu().troughs = {300}; }).fault == "power droops under pulses");
  CHECK(after([&] { stress.tests[0].status = failed; }).kind == Kind::fail);

  CHECK(after([&] { gpu().troughs = {1380}; }).detail == "GPU 1 pulsed by 0%, not 35%");
  CHECK(after([&] { gpu().troughs = {1380}; }).kind == Kind::undecided);
  CHECK(after([&] { gpu().troughs.clear(); }).kind == Kind::undecided);
  CHECK(after([&] { gpu().watts.clear(); }).kind == Kind::undecided);
  CHECK(after([&] { stress.tests.clear(); }).kind == Kind::undecided);
  CHECK(after([&] {
          gpu().troughs.clear();
          standard.stress.pulse = 0s;
        }).kind == Kind::pass);

  // A load that was cut short is not held against the GPUs.
  CHECK(after([&] {
          gpu().watts = {150};
          stress.tests[0].status = not_run;
        }).kind == Kind::undecided);
  CHECK(after([&] {
          gpu().watts = {150};
          stress.hazards.unread = {"c1: silent"};
        }).kind == Kind::undecided);
  const Verdict wet = after([&] {
    gpu().watts = {150};
    stress.hazards.alarms = {{Alarm::Kind::leak, {}, "wet"}};
  });
  CHECK(wet.detail == "a device has a leak: wet");
  CHECK(wet.danger == Verdict::Danger::leak);
}

TEST_CASE("the versions gate passes only on what was read back") {
  const Target target{.component = "compute.hmc", .expect = {{"GPU_*", {"2"}}}};
  const std::array targets{&target};
  const auto verdict = [&](Observation::State state, Inventory inventory) {
    return judge(Gate::versions, Observation{state, "no answer", "", std::move(inventory)}, {{}, targets});
  };
  CHECK(verdict(Observation::State::read, {{"GPU_0", "2"}, {"GPU_1", "2"}}).kind == Kind::pass);
  CHECK(verdict(Observation::State::read, {{"GPU_0", "2"}, {"GPU_1", "1"}}).detail == "GPU_1 runs 1, not 2");
  CHECK(verdict(Observation::State::read, {}).kind == Kind::fail);
  CHECK(verdict(Observation::State::incomplete, {{"GPU_0", "2"}}).kind == Kind::undecided);
  CHECK(verdict(Observation::State::unreachable, {}).kind == Kind::undecided);
}

TEST_CASE("the failure rate test trips on two failures in a row, but not on one") {
  FailureRateTest test;
  test.add(0, 1);
  CHECK(test.e_value() == Approx((6 + 20 + 60 + 180) / 4.0));
  CHECK_FALSE(test.blames_release());
  test.add(0, 1);
  CHECK(test.blames_release());
}

TEST_CASE("the failure rate test seldom blames trays that fail at the accepted rate, and catches one in twenty") {
  const auto share_blamed = [](double rate) {
    Random random{7};
    int blamed = 0;
    for (int run = 0; run < 500; ++run) {
      FailureRateTest test;
      for (int pod = 0; pod < 100 && !test.blames_release(); ++pod) {
        std::size_t failed = 0;
        for (int tray = 0; tray < 18; ++tray) failed += random.chance(rate) ? 1 : 0;
        test.add(18 - failed, failed);
      }
      blamed += test.blames_release() ? 1 : 0;
    }
    return blamed / 500.0;
  };
  CHECK(share_blamed(0.005) <= 0.01);
  CHECK(share_blamed(0.05) == 1);
}

TEST_CASE("percentiles are by nearest rank, and pods that never returned rank as the slowest") {
  const std::vector<Duration> times{9min, 1min, 2min, 3min, 4min, 5min, 6min, 7min, 8min};
  CHECK(percentiles(times).p50 == 5min);
  CHECK(percentiles(times).p90 == 9min);
  CHECK(percentiles(times, 1).p90 == 9min);
  CHECK_FALSE(percentiles(times, 1).max);
  CHECK_FALSE(percentiles(times, 2).p90);
  CHECK_FALSE(percentiles({}).p50);
}

}  // namespace
}  // namespace podwave
