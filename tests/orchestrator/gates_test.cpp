#include <catch2/catch.hpp>

#include "orchestrator/gates/failure_rate.hpp"
#include "orchestrator/gates/verdict.hpp"
#include "orchestrator/summary.hpp"
#include "plans/base/random.hpp"

namespace podwave {
namespace {

using namespace std::chrono_literals;
using Kind = Verdict::Kind;

const Standard two_gpus{{.count = 2, .watts = 1400, .links = 2, .link_gigabytes_per_second = 53.125}};
const TestResult passed{"memory", TestResult::Status::passed};

TEST_CASE("the health gate fails on a fault, and is undecided on what it could not measure") {
  HealthMeasurement health{{{0, 0, false, false, false, true}, {1, 0, false, false, false, true}}, {passed}};
  const auto verdict = [&] { return judge(Gate::health, health, two_gpus); };
  REQUIRE(verdict().kind == Kind::pass);
  const HealthMeasurement good = health;
  const auto after = [&](auto spoil) {
    health = good;
    spoil();
    return verdict();
  };
  GpuState& gpu = health.gpus[1];
  CHECK(after([&] { gpu.uncorrected_errors = 1; }).detail == "GPU 1 has uncorrected memory errors");
  CHECK(after([&] { gpu.row_remap_failed = true; }).kind == Kind::fail);
  CHECK(after([&] { gpu.row_remap_pending = true; }).kind == Kind::fail);
  CHECK(after([&] { gpu.throttled = true; }).kind == Kind::fail);
  CHECK(after([&] { gpu.fabric_joined = false; }).kind == Kind::fail);
  CHECK(after([&] { gpu.fabric_joined.reset(); }).kind == Kind::undecided);
  CHECK(after([&] { gpu.uncorrected_errors.reset(); }).kind == Kind::undecided);
  CHECK(after([&] { health.tests[0].status = TestResult::Status::failed; }).fault == "memory test failed");
  CHECK(after([&] { health.tests[0].status = TestResult::Status::not_run; }).kind == Kind::undecided);
  CHECK(after([&] { health.gpus.pop_back(); }).fault == "GPUs missing");
  CHECK(judge(Gate::health, LinkMeasurement{}, two_gpus).kind == Kind::undecided);
}

TEST_CASE("the links gate names a link that is down, slow or not listed") {
  const auto verdict = [](std::vector<double> speeds) {
    return judge(Gate::links, LinkMeasurement{{{0, {53.125, 53.125}}, {1, std::move(speeds)}}, {passed}}, two_gpus);
  };
  CHECK(verdict({53.125, 53.12}).kind == Kind::pass);
  CHECK(verdict({53.125, 0}).detail == "GPU 1 link 1 is down");
  CHECK(verdict({26.562, 53.125}).detail == "GPU 1 link 0 runs at 26.562 GB/s, not 53.125");
  CHECK(verdict({53.125}).kind == Kind::fail);
}

TEST_CASE("the stress gate wants the load's test to pass and the power to be sustained") {
  const auto verdict = [](std::vector<double> watts, TestResult::Status status = TestResult::Status::passed) {
    return judge(Gate::stress, StressMeasurement{{{0, {1400}}, {1, std::move(watts)}}, {{"power", status}}}, two_gpus);
  };
  CHECK(verdict({150, 1390, 1400, 1395, 160}).kind == Kind::pass);
  CHECK(verdict({150, 1400, 900, 900, 900}).detail == "GPU 1 held 900 W, below 1050");
  CHECK(verdict({}).kind == Kind::undecided);
  CHECK(verdict({1400}, TestResult::Status::failed).kind == Kind::fail);
  CHECK(verdict({150}, TestResult::Status::not_run).kind == Kind::undecided);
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
