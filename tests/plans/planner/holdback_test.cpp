#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/planner/plan_checker.hpp"
#include "plans/planner/plan_file.hpp"
#include "plans/planner/policy_fit.hpp"
#include "tests/orchestrator/sample_site.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Names = std::set<std::string>;

std::string policy_with(std::string_view interruptions, std::string_view rest_bakes = "0s") {
  return fmt::format(
      "waves: [{{name: canary, pods: 1, per: platform, bake: 1h}}, {{name: half, up_to: 50%}}, "
      "{{name: rest, up_to: 100%, bake: {}}}]\ngates: {{interruptions: {{{}}}}}\n",
      rest_bakes, interruptions);
}

/// "canary 1 1h, rest 9 0s": each wave's name, pods and bake in hours.
std::string shape_of(const Plan& plan) {
  std::vector<std::string> waves;
  waves.reserve(plan.waves.size());
  for (const Wave& wave : plan.waves) {
    waves.push_back(fmt::format("{} {} {}h", wave.name, std::ranges::count(plan.pods, waves.size(), &PlannedPod::wave),
                                wave.bake / 1h));
  }
  return join(waves);
}

Names held_in(const Plan& plan) {
  CHECK(find_flaws(plan).empty());
  Names names;
  for (const PlannedPod& pod : plan.pods) {
    if (plan.waves[pod.wave].name != holdback_wave) continue;
    CHECK(pod.keeps_wave);
    names.insert(pod.name);
  }
  return names;
}

TEST_CASE("the holdback goes last, after the watch, and shares count against all pods") {
  const auto shape = [](const std::string& policy) {
    return shape_of(read_plan(write_plan(SampleSite{small_profile, 20, policy}.plan()), "plan"));
  };
  CHECK(shape(policy_with("holdback: 11%, watch: 24h")) == "canary 1 1h, half 9 0h, rest 7 24h, holdback 3 0h");
  CHECK(shape(policy_with("holdback: 5%, watch: 2h", "3h")) == "canary 1 1h, half 9 0h, rest 9 3h, holdback 1 0h");
  CHECK(shape(policy_with("holdback: 50%, watch: 2h")) == "canary 1 1h, half 9 2h, holdback 10 0h");
  CHECK(shape(policy_with("watch: 2h", "3h")) == "canary 1 1h, half 9 0h, rest 10 2h");
  CHECK(shape(policy_with("on_fail: pause", "3h")) == "canary 1 1h, half 9 0h, rest 10 0h");
}

TEST_CASE("the holdback is drawn by the seed, whatever the jobs and the order", "[long]") {
  const SampleSite site{small_profile, 10, policy_with("holdback: 20%")};
  const SampleSite in_order{small_profile, 10, policy_with("holdback: 20%") + "order: inventory"};
  Names ever_held;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const Names held = held_in(site.plan(site.request(seed)));
    REQUIRE(held.size() == 2);
    ever_held.insert(held.begin(), held.end());
    PlanRequest busy = site.request(seed);
    busy.workload.jobs = {{"long", {PodId{0}, PodId{1}, PodId{2}}, std::nullopt}};
    CHECK(held_in(site.plan(busy)) == held);
    CHECK(held_in(in_order.plan(in_order.request(seed))) == held);
  }
  CHECK(ever_held.size() == 10);
}

TEST_CASE("each platform has its own holdback, unless it has only one pod") {
  const std::size_t others = GENERATE(1, 2);
  SampleSite site{small_profile, 4, policy_with("holdback: 1%")};
  site.add_pods(helios_profile, others);
  const Names held = held_in(site.plan());
  CHECK(held.size() == others);
  CHECK(held.count("p5") + held.count("p6") == others - 1);
}

TEST_CASE("no named canary, selected pod or only pod with a change is held back") {
  SampleSite site{small_profile, 4,
                  "waves: [{name: canary, pods: 1}, {name: chosen, select: {pod: p2}}, {name: rest, up_to: 100%}]\n"
                  "gates: {interruptions: {holdback: 50%}}"};
  for (const auto* name : {"p1-s1", "p2-s1", "p4-s1"}) {
    for (auto& entry : site.observations[site.device(name)].inventory) entry.second = "2";
  }
  PlanRequest request = site.request(GENERATE(range(1, 10)));
  request.canaries = {site.pod("p1")};
  CHECK(held_in(site.plan(request)) == Names{"p4"});
}

TEST_CASE("a validation has no holdback and no watch, and goes in the order given") {
  const SampleSite site{small_profile, 3, policy_with("holdback: 50%, watch: 24h")};
  PlanRequest request = site.request();
  request.workload.jobs = {{"long", {PodId{0}}, std::nullopt}};
  const Plan plan = make_validation(request, site.observations);
  CHECK(shape_of(plan) == "validation 3 0h");
  CHECK(plan.pods.front().name == "p1");
}

TEST_CASE("a policy's gates and power limits must find what they need in the fleet") {
  SECTION("a label") {
    const SampleSite site{small_profile, 2, "limits: {stress_power_per_label: {feed: 1MW}}"};
    CHECK_THROWS_WITH(site.plan(), Contains("stress_power_per_label") && Contains("`feed`"));
  }
  SECTION("a Prometheus") {
    SampleSite site{small_profile, 2, "gates: {site: [{name: heat, query: heat, max: 1}]}"};
    CHECK_THROWS_WITH(site.plan(), Contains("`heat`") && Contains("no `prometheus`"));
    site.fleet.prometheus.emplace();
    CHECK(site.plan().pods.size() == 2);
  }
  SECTION("a query, which planning on a twin does without") {
    SampleSite site{small_profile, 2, "gates: {performance: {against: not-updated}}"};
    CHECK_THROWS_WITH(site.plan(), Contains("prometheus.queries.performance"));
    site.fleet.prometheus.emplace();
    CHECK(site.plan().pods.size() == 2);
    CHECK_THROWS_WITH(require_queries(site.fleet, site.policy), Contains("prometheus.queries.performance"));
    site.fleet.prometheus->performance = "steps";
    CHECK_NOTHROW(require_queries(site.fleet, site.policy));
  }
}

}  // namespace
}  // namespace podwave::test
