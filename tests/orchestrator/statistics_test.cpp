#include <algorithm>
#include <cmath>
#include <iostream>
#include <numbers>

#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "orchestrator/gates/detection.hpp"
#include "orchestrator/gates/interruption_tally.hpp"
#include "orchestrator/gates/mean_loss.hpp"
#include "plans/base/files.hpp"
#include "plans/base/random.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

constexpr double usual_thousand_hours = 50;
constexpr double never = 1e18;
constexpr std::size_t runs = 2000;

double exponential(Random& random) {
  return -std::log(1 - random.between(0, 1));
}

double normal(Random& random) {
  const double length = std::sqrt(2 * exponential(random));
  return length * std::cos(random.between(0, 2 * std::numbers::pi));
}

template <class Run>
std::vector<double> sorted_runs(Run run) {
  Random random{7};
  std::vector<double> results(runs);
  for (double& result : results) result = run(random);
  std::ranges::sort(results);
  return results;
}

double share_ended(const std::vector<double>& results) {
  return 1 - static_cast<double>(std::ranges::count(results, never)) / runs;
}

/// Thousands of updated GPU-hours until `is_done`, with `controls` untouched GPUs for each updated one.
template <class Done>
std::vector<double> hours_until(double ratio, double controls, Done is_done) {
  return sorted_runs([&](Random& random) {
    RateRatioTest test;
    for (double hours = 0; hours < 10'000;) {
      hours += exponential(random) * usual_thousand_hours / (ratio + controls);
      test.add(random.chance(ratio / (ratio + controls)), 1 / (1 + controls));
      if (is_done(test)) return hours;
    }
    return never;
  });
}

std::vector<double> pods_until_shown(double shift, std::size_t most) {
  return sorted_runs([&](Random& random) {
    MeanLossTest test{0.05};
    while (test.count() < most) {
      test.add(0.01 * (shift + normal(random)));
      if (test.at_least() > 0.0) return static_cast<double>(test.count());
    }
    return never;
  });
}

bool shows_harm(const RateRatioTest& test) {
  return test.shows_harm(0.05);
}

TEST_CASE("the interruption test reproduces its test vector, and stays tripped") {
  RateRatioTest test;
  for (const auto& [hit, e_value] : std::vector<std::pair<bool, double>>{
           {true, 3.7123}, {false, 2.0650}, {true, 8.1699}, {true, 41.2072}, {false, 18.6693}, {true, 94.2828}}) {
    test.add(hit, 0.1);
    CHECK(test.e_value() == Approx(e_value).margin(0.00005));
    CHECK(test.shows_harm(0.05) == (test.on_updated() >= 3));
  }
  for (int event = 0; event < 200; ++event) test.add(false, 0.1);
  CHECK(test.e_value() < 1);
  CHECK(test.shows_harm(0.05));
  for (int event = 0; event < 5000; ++event) test.add(true, 0.001);
  CHECK(std::isfinite(test.e_value()));
}

TEST_CASE("the ratio that is ruled out is the least whose evidence reaches 20") {
  RateRatioTest test;
  CHECK_FALSE(test.ruled_out());
  for (int event = 0; event < 10; ++event) test.add(false, 0.1);
  // (1 + 0.1 (R - 1))^10 = 20 at R = 4.49.
  CHECK(test.ruled_out() == 4.5);
  test.add(true, 0.1);
  CHECK(test.ruled_out() > 6.0);
}

TEST_CASE("interruptions halt and clear after the tabled GPU-hours, and the forecast is near") {
  const auto [ratio, controls, median] = GENERATE(
      table<double, double, double>({{2, 10, 459}, {5, 10, 44}, {10, 10, 14}, {2, 1, 848}, {5, 1, 95}, {10, 1, 35}}));
  CAPTURE(ratio, controls);
  CHECK(hours_until(ratio, controls, shows_harm)[runs / 2] == Approx(median).epsilon(0.15));

  RateRatioTest expected;
  double hours = 0;
  for (; !shows_harm(expected); ++hours)
    add_expected(expected, ratio, 1 / usual_thousand_hours, controls / usual_thousand_hours);
  CHECK(hours >= 0.9 * median);
  CHECK(hours <= 1.5 * median);
}

TEST_CASE("a good release is seldom halted by interruptions, and clears after the tabled GPU-hours", "[long]") {
  CHECK(share_ended(hours_until(1, 10, shows_harm)) == Approx(0.037).margin(0.012));
  for (const auto& [ratio, median] : std::map<double, double>{{2, 440}, {5, 68}, {10, 34}}) {
    const auto is_clear = [limit = ratio](const RateRatioTest& test) { return test.rules_out(limit); };
    CHECK(hours_until(1, 10, is_clear)[runs / 2] == Approx(median).epsilon(0.15));
  }
}

TEST_CASE("a loss of performance shows after the tabled number of pods, and the forecast is near") {
  for (const auto& [shift, median] : std::map<double, double>{{0.5, 35}, {1, 12}, {2, 7}, {4, 5}}) {
    CAPTURE(shift);
    CHECK(pods_until_shown(shift, 1000)[runs / 2] == Approx(median).epsilon(0.1));
    // Noise carries the median run over the limit before the expected path gets there.
    const auto forecast = static_cast<double>(pods_to_tell(shift * 0.01, 0.01, 0.05, 1000).value());
    CHECK(forecast >= median);
    CHECK(forecast <= 1.5 * median);
  }
  CHECK(share_ended(pods_until_shown(0, 1000)) == Approx(0.016).margin(0.009));
}

TEST_CASE("readings without any spread still leave an interval") {
  MeanLossTest test{0.05};
  for (int pod = 0; pod < 4; ++pod) test.add(0.02);
  CHECK_FALSE(test.at_least());
  test.add(0.02);
  CHECK(test.at_least().value() < 0.019);
  CHECK(test.at_most().value() > 0.021);
}

/// Servers of 8 GPUs, `per_pod` to a pod.
Fleet servers(std::size_t count, std::size_t per_pod) {
  Fleet fleet;
  for (std::size_t index = 0; index < count; ++index) {
    if (index % per_pod == 0) fleet.add(Pod{.name = fmt::format("p{}", index / per_pod)});
    fleet.add(Device{.name = fmt::format("s{}", index), .pod = PodId{index / per_pod}, .gpus = 8});
  }
  return fleet;
}

constexpr Service untouched{.untouched_until = Instant::max()};
constexpr Service updated{.updated_from = Instant{}};

TEST_CASE("a device counts once and then is no longer at risk, and an incident counts once") {
  const Fleet fleet = servers(10, 2);
  Exposure exposure{fleet};
  for (std::size_t index = 0; index < 8; ++index) exposure.add(DeviceId{index}, 8, index < 2 ? updated : untouched);
  exposure.add(DeviceId{8}, 8, Service{.untouched_until = Instant{1h}});
  InterruptionTally tally{fleet};
  const auto weigh = [&](std::size_t device, Duration at, const std::string& job = {}) {
    return tally.weigh({DeviceId{device}, Instant{at}, job}, exposure);
  };
  CHECK_FALSE(weigh(8, 2h));
  CHECK_FALSE(weigh(9, 2h));
  CHECK(weigh(2, 2h, "train")->updated_share == 2.0 / 8);
  CHECK_FALSE(weigh(2, 3h));
  CHECK_FALSE(weigh(3, 2h + 5min).value().updated_share);
  CHECK_FALSE(weigh(4, 2h - 4min, "train").value().updated_share);
  CHECK(weigh(0, 2h + 6min, "train")->updated_share == 2.0 / 5);
  // It comes late, and all those were still at risk then.
  CHECK(weigh(6, 30min)->updated_share == 2.0 / 9);
  CHECK(tally.test().on_updated() == 1);
  CHECK(tally.test().on_untouched() == 2);
}

TEST_CASE("on a real cluster's faults, random canary groups halt falsely in at most 5%", "[long]") {
  const auto file = capture_or_skip("fault-trace/fault_trace.json");
  if (!file) return;
  std::map<std::string, DeviceId> names;
  std::vector<Interruption> faults;
  const boost::json::value trace = boost::json::parse(read_file(*file));
  for (const auto& event : trace.as_array()) {
    if (event.at("event_type") != "fault_start") continue;
    const DeviceId server = names.try_emplace(event.at("node_id").as_string().c_str(), names.size()).first->second;
    faults.push_back({server, Instant{scaled(24h, event.at("event_time").to_number<double>())}});
  }
  REQUIRE(faults.size() == 584);

  // The trace names only the servers that had a fault.
  const Fleet fleet = servers(400, 1);
  std::vector<DeviceId> order;
  order.reserve(400);
  for (std::size_t index = 0; index < 400; ++index) order.emplace_back(index);
  for (const int days : {30, 348}) {
    constexpr std::size_t draws = 4000;
    Random random{1};
    std::size_t halts = 0;
    double counted = 0;
    for (std::size_t draw = 0; draw < draws; ++draw) {
      random.shuffle(order);
      Exposure exposure{fleet};
      for (std::size_t rank = 0; rank < order.size(); ++rank)
        exposure.add(order[rank], 8, rank < 40 ? updated : untouched);
      const Instant start{scaled(24h, random.between(0, 348 - days))};
      InterruptionTally tally{fleet};
      for (const Interruption& fault : faults) {
        if (fault.at >= start && fault.at < start + days * 24h) tally.weigh(fault, exposure);
      }
      halts += shows_harm(tally.test()) ? 1 : 0;
      counted += tally.test().on_updated() + tally.test().on_untouched();
    }
    std::cout << fmt::format("{} days: {} false halts in {} draws ({:.1f}%), {:.0f} faults counted in each\n", days,
                             halts, draws, 100.0 * static_cast<double>(halts) / draws, counted / draws);
    CHECK(counted / draws > 20);
    CHECK(halts <= draws / 20);
  }
}

}  // namespace
}  // namespace podwave::test
