#include "orchestrator/forecast.hpp"

#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

const Assumptions faultless{.failed_installs = 0, .hung_boots = 0};
const Assumptions exact{.spread = 0, .overhead = {}, .failed_installs = 0, .hung_boots = 0};

constexpr std::string_view sprint_waves = R"(
waves:
  - {name: canary, pods: 1, per: platform, bake: 30m}
  - {name: early, up_to: 2%, bake: 30m}
  - {name: tenth, up_to: 10%, bake: 15m}
  - {name: rest, up_to: 100%}
pod: {min_healthy_gpus: 88%}
gates: {stress: {sustained: 5m, pulse: 2m}}
)";

/// With 16 pods to a `power` domain and 8 to a `cooling` domain.
SampleSite labelled_site(std::size_t pods, std::string_view limits) {
  SampleSite site{"gb300-nvl72", 0, std::string{sprint_waves}.append("limits: {").append(limits).append("}")};
  for (std::size_t group = 0; group < pods / 8; ++group)
    site.add_pods("gb300-nvl72", 8, {{"power", std::to_string(group / 2)}, {"cooling", std::to_string(group)}});
  return site;
}

Forecast forecast_of(const SampleSite& site, const Assumptions& assumed) {
  return forecast(site.fleet, make_plan(site.request(), site.observations), {}, assumed);
}

TEST_CASE("a forecast, which judges and stores nothing, takes as long as a whole rollout with the same durations",
          "[long]") {
  const SampleSite site{GENERATE(as<std::string>{}, "gb300-nvl72", "helios"), 6, R"(
waves: [{name: canary, pods: 1, bake: 10m}, {name: rest, up_to: 100%}]
limits: {out_of_service: 3, upload: 2Gbit/s, ramp: 250kW/min}
)"};
  const Forecast expected = forecast_of(site, exact);
  const RolloutSnapshot rollout = World{site}.apply(site.plan());
  CHECK(to_seconds(expected.duration) == Approx(to_seconds(*rollout.record.ended - rollout.record.started)).margin(5));
  CHECK(to_seconds(expected.pod_time_p90) == Approx(to_seconds(*summarise(rollout, {}).pod_time.p90)).margin(5));
}

TEST_CASE("the forecast of 1,400 pods follows the waves and the limit", "[long]") {
  const Forecast expected = forecast_of(labelled_site(1400, "out_of_service: 25%"), faultless);
  // Staging, three small waves with their bakes, and four rounds of 350 pods.
  const Duration with_no_spread = 755s + 3 * 53min + 75min + 4 * 53min;
  CHECK(expected.duration > with_no_spread);
  CHECK(expected.duration < scaled(with_no_spread, 1.1));
  CHECK(expected.pod_time_p50 > 53min);
  CHECK(expected.pod_time_p90 < scaled(53min, 1.1));
  CHECK(expected.wave_starts.size() == 4);
}

TEST_CASE("a forecast allows for second tries, and for an uplink that is slower than an upload") {
  const SampleSite site{"gb300-nvl72", 1, "limits: {failed_pods: 0}"};
  const Forecast usual = forecast_of(site, exact);
  Assumptions assumed = exact;
  assumed.failed_installs = 1;
  // Half of the 20 minutes of a switch's four installs, and 10 s before each second try.
  CHECK(forecast_of(site, assumed).pod_time_p50 - usual.pod_time_p50 == 10min + 40s);
  assumed = exact;
  assumed.hung_boots = 1;
  // The boot's deadline, and another shutdown and power cycle.
  CHECK(forecast_of(site, assumed).pod_time_p50 - usual.pod_time_p50 == 15min + 6min);

  // One at a time, 72 uploads to BMCs and 9 of a switch's OS.
  const SampleSite slow{"gb300-nvl72", 1, "limits: {upload: 8Mbit/s}"};
  CHECK(forecast_of(slow, exact).duration > 72 * 2min + 9 * 25min);
}

TEST_CASE("at 1,400 pods, no drained pod waits for the ramp or for bandwidth, and labels cost no extra round",
          "[long]") {
  const Forecast free = forecast_of(labelled_site(1400, "out_of_service: 25%"), {});
  const Forecast limited = forecast_of(
      labelled_site(1400,
                    "out_of_service: 25%, per_label: {power: 50%, cooling: 50%}, upload: 25Gbit/s, ramp: 5MW/min"),
      {});
  CHECK(limited.pod_time_p50 < free.pod_time_p50 + 15s);
  CHECK(limited.pod_time_p90 < free.pod_time_p90 + 30s);
  // Under the ramp, the first drains of the three later waves take 20 minutes in all.
  CHECK(limited.duration < free.duration + 30min);
}

TEST_CASE("pods that share a limit are spread evenly over the plan, in an order that the seed draws") {
  const SampleSite site = labelled_site(160, "out_of_service: 25%, per_label: {power: 50%, cooling: 50%}");
  std::set<std::string> canaries;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    PlanRequest request = site.request();
    request.seed = seed;
    const Plan plan = make_plan(request, site.observations);
    canaries.insert(plan.pods.front().name);
    std::map<Label, std::vector<std::size_t>> positions;
    for (std::size_t position = 0; position < plan.pods.size(); ++position) {
      for (const Label& label : site.fleet[*site.fleet.find_pod(plan.pods[position].name)].labels)
        positions[label].push_back(position);
    }
    // No 40 in a row, which may be down together, have over half of a domain.
    std::size_t narrowest = plan.pods.size();
    for (const auto& [label, own] : positions) {
      const std::size_t half = own.size() / 2;
      for (std::size_t last = half; last < own.size(); ++last)
        narrowest = std::min(narrowest, own[last] - own[last - half]);
    }
    CHECK(narrowest >= 40);
  }
  CHECK(canaries.size() > 3);
}

TEST_CASE("a pod that a label's limit held back starts the moment that its domain has room", "[long]") {
  SampleSite site{"gb300-nvl72", 0, R"(
waves: [{name: all, pods: 6}, {name: rest, up_to: 100%}]
limits: {out_of_service: 3, per_label: {power: 1}}
)"};
  for (const auto* domain : {"a", "b"}) site.add_pods("gb300-nvl72", 3, {{"power", domain}});
  World world{site, 0.1};
  const RolloutSnapshot rollout = world.apply(site.plan());
  std::map<std::string, std::map<Instant, Instant>> stays;
  for (const PodRecord& pod : rollout.pods) {
    const Pod& own = site.fleet[*site.fleet.find_pod(rollout.record.plan->pods[pod.position].name)];
    stays[own.labels.front().value].emplace(pod.drained.value(), pod.returned.value());
  }
  for (const auto& [domain, times] : stays) {
    REQUIRE(times.size() == 3);
    for (auto later = std::next(times.begin()); later != times.end(); ++later)
      CHECK(later->first == std::prev(later)->second);
  }
}

}  // namespace
}  // namespace podwave::test
