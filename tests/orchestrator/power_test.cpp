#include <algorithm>

#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

constexpr double tray_watts = 4 * 1400;
constexpr double pod_watts = 18 * tray_watts;

/// Eight racks in two power domains, all in one wave. It keeps its own account of the loads, pulses included.
struct Plant {
  explicit Plant(std::string_view limits, std::string headroom = {})
      : site{"gb300-nvl72", 0,
             "waves: [{name: all, pods: 8}, {name: rest, up_to: 100%}]\nlimits: {out_of_service: 8, " +
                 std::string{limits} + "}"} {
    site.add_pods("gb300-nvl72", 4, {{"power", "a"}});
    site.add_pods("gb300-nvl72", 4, {{"power", "b"}});
    if (!headroom.empty()) site.fleet.prometheus = Prometheus{.headroom = std::move(headroom)};
    world.emplace(site);
    world->devices.delay = [this](const Action& action) {
      if (action.step->gate == Gate::stress) loads.emplace_back(world->devices.now(), action);
      return Duration{};
    };
  }

  [[nodiscard]] double watts_at(Instant when, std::string_view domain = {}) const {
    double watts = 0;
    for (const auto& [start, action] : loads) {
      if (when < start || when >= start + action.takes ||
          (!domain.empty() && site.fleet[action.pod].labels[0].value != domain))
        continue;
      const Duration pulsed = when - start - action.load.sustained - action.pulse_delay;
      const bool is_low = pulsed >= 0s && pulsed % action.load.period < action.load.period / 2;
      watts += tray_watts * (is_low ? 1 - action.load.depth.fraction() : 1);
    }
    return watts;
  }

  [[nodiscard]] std::vector<double> each_second(std::string_view domain = {}) const {
    std::vector<double> watts;
    for (Instant when = loads.front().first - 1min; when < loads.back().first + 9min; when += 1s)
      watts.push_back(watts_at(when, domain));
    return watts;
  }

  [[nodiscard]] double steepest_minute() const {
    const auto watts = each_second();
    double steepest = 0;
    for (auto first = watts.begin(); first + 61 <= watts.end(); ++first) {
      const auto [low, high] = std::minmax_element(first, first + 61);
      steepest = std::max(steepest, *high - *low);
    }
    return steepest;
  }

  SampleSite site;
  std::optional<World> world;
  std::vector<std::pair<Instant, Action>> loads;
};

Finding headroom_of(double watts, std::vector<Label> labels = {}) {
  return {.series = {{.labels = std::move(labels), .samples = {{{}, watts}}}}};
}

TEST_CASE("with no limit all pods are loaded together, but do not pulse in step", "[long]") {
  Plant plant{"failed_pods: 1"};
  plant.world->apply(plant.site.plan());
  CHECK(plant.steepest_minute() == Approx(8 * pod_watts));
  // In step, all 8 would be 35% down together.
  const auto watts = plant.each_second();
  CHECK(*std::min_element(watts.begin() + 60, watts.begin() + 480) == Approx((8 - 5 * 0.35) * pod_watts));
}

TEST_CASE("the load rises and drops no faster than the ramp limit, also across restarts", "[long]") {
  const auto [limit, watts] =
      GENERATE(table<std::string, double>({{"ramp: 250kW/min", 250e3}, {"ramp: 60kW/min", 60e3}}));
  Plant plant{limit};
  World& world = *plant.world;
  // Drains are spaced; late pods must be held back at the test as well.
  const auto record = world.devices.delay;
  world.devices.delay = [&, record](const Action& action) -> Duration {
    return action.step->name == "pod.fabric" ? Instant{100min} - world.devices.now() : record(action);
  };
  const RolloutId id = world.submit(plant.site.plan());
  world.run_until([&] { return !plant.loads.empty(); });
  for (int restarts = 0; restarts < 5; ++restarts) {
    world.run_for(70s);
    world.restart();
  }
  world.finish();
  CHECK(states_of(world.rollout(id)) == Texts(8, "updated"));
  CHECK(plant.loads.size() == 8UL * 18);
  CHECK(plant.steepest_minute() <= watts);
}

TEST_CASE("under a ramp limit, pods wait in service and not out of it", "[long]") {
  Plant free{"failed_pods: 1"};
  Plant limited{"ramp: 250kW/min"};
  const Summary usual = summarise(free.world->apply(free.site.plan()), {});
  CHECK(summarise(limited.world->apply(limited.site.plan()), {}).pod_time.p50 == usual.pod_time.p50.value());
}

TEST_CASE("tests keep to each label's power budget and to the site's, and why says what a pod waits for", "[long]") {
  Plant plant{"stress_power: 310kW, stress_power_per_label: {power: 210kW}"};
  World& world = *plant.world;
  const RolloutId id = world.submit(plant.site.plan());
  world.run_until([&] { return !plant.loads.empty(); });
  std::size_t waiting = 0;
  for (const PodId pod : plant.site.request().pods)
    waiting += world.holds(id, pod).at(0).reason.starts_with("power: 101 kW of the") ? 1 : 0;
  CHECK(waiting == 5);
  world.finish();
  CHECK(states_of(world.rollout(id)) == Texts(8, "updated"));
  CHECK(std::ranges::max(plant.each_second()) == Approx(3 * pod_watts));
  for (const auto* domain : {"a", "b"}) CHECK(std::ranges::max(plant.each_second(domain)) <= 210e3);
}

TEST_CASE("a budget that no tray fits is refused when the plan is made") {
  const Plant plant{"stress_power: 5kW"};
  CHECK_THROWS_WITH(plant.site.plan(), Contains("could never finish") && Contains("stress_power"));
}

TEST_CASE("tests keep to the live headroom, less what the reading may not show yet", "[long]") {
  Plant plant{"failed_pods: 1", "spare_watts"};
  plant.world->devices.answer = [&](const Inquiry&) {
    const Instant metered = plant.world->devices.now() - 1min;
    Finding finding = headroom_of(250e3 - plant.watts_at(metered, "a"), {{"power", "a"}, {"instance", "meter"}});
    finding.series.push_back(headroom_of(1e6, {{"power", "b"}}).series[0]);
    return finding;
  };
  CHECK(states_of(plant.world->apply(plant.site.plan())) == Texts(8, "updated"));
  CHECK(std::ranges::max(plant.each_second("a")) == Approx(2 * pod_watts));
  CHECK(std::ranges::max(plant.each_second("b")) == Approx(4 * pod_watts));
}

TEST_CASE("no load starts while the headroom is unknown, and the wait ends in a pause", "[long]") {
  Finding answer = GENERATE(Finding{.error = "the answer is stale"}, headroom_of(1e9, {{"power", "elsewhere"}}));
  Plant plant{"failed_pods: 1", "spare_watts"};
  plant.world->devices.answer = [&](const Inquiry&) { return answer; };
  const RolloutSnapshot rollout = plant.world->apply(plant.site.plan());
  CHECK(plant.loads.empty());
  CHECK_THAT(rollout.record.pause_reason, Contains("waited 2h for the headroom to be known"));
}

}  // namespace
}  // namespace podwave::test
