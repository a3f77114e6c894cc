#include "plans/planner/planner.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <rapidcheck/catch.h>

#include "plans/planner/plan_checker.hpp"
#include "plans/planner/plan_file.hpp"
#include "tests/orchestrator/sample_site.hpp"

namespace podwave::test {

using Texts = std::vector<std::string>;

namespace {

using namespace std::chrono_literals;
using Catch::Contains;

constexpr std::string_view sprint = R"(
waves:
  - {name: canary, pods: 1, per: platform, bake: 30m}
  - {name: early, up_to: 2%, bake: 20m}
  - {name: tenth, up_to: 10%, bake: 15m}
  - {name: rest, up_to: 100%}
limits: {out_of_service: 25%}
pod: {min_healthy_gpus: 66%}
)";

Texts waves_of(const Plan& plan) {
  Texts waves;
  for (const Wave& wave : plan.waves) {
    waves.push_back(fmt::format("{} {} {}", wave.name, std::ranges::count(plan.pods, waves.size(), &PlannedPod::wave),
                                format_duration(wave.bake)));
  }
  return waves;
}

Texts canaries_of(const Plan& plan) {
  Texts names;
  for (const PlannedPod& pod : plan.pods) {
    if (pod.wave == 0) names.push_back(pod.name);
  }
  std::ranges::sort(names);
  return names;
}

TEST_CASE("waves are cumulative shares, and an empty one is dropped with its bake") {
  CHECK(waves_of(SampleSite{small_profile, 200, sprint}.plan()) ==
        Texts{"canary 1 30m", "early 3 20m", "tenth 16 15m", "rest 180 0s"});
  CHECK(waves_of(SampleSite{small_profile, 30, sprint}.plan()) == Texts{"canary 1 30m", "tenth 2 15m", "rest 27 0s"});
  CHECK(waves_of(SampleSite{small_profile, 1, sprint}.plan()) == Texts{"canary 1 0s"});
}

TEST_CASE("each platform has a canary, drawn by the seed", "[long]") {
  SampleSite site{small_profile, 10, sprint};
  site.add_pods(helios_profile, 2);
  std::set<Texts> drawn;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const Plan plan = site.plan(site.request(seed));
    REQUIRE(canaries_of(plan).size() == 2);
    CHECK(plan.pods[0].platform != plan.pods[1].platform);
    CHECK(plan.id == site.plan(site.request(seed)).id);
    drawn.insert(canaries_of(plan));
  }
  CHECK(drawn.size() > 3);
}

TEST_CASE("a canary has a way back if any pod does") {
  SampleSite site{small_profile, 5, sprint};
  for (const auto* pod : {"p1-*", "p2-*", "p4-*", "p5-*"}) site.start_on(pod, "BMC", "0");
  const Plan plan = site.plan(site.request(GENERATE(1U, 2U, 3U, 4U)));
  CHECK(canaries_of(plan) == Texts{"p3"});
  CHECK(plan.way_back_of(plan.pods[0].devices[0].changes[0])->release == "one");
  CHECK(plan.way_back_of(plan.pods[1].devices[0].changes[0]) == nullptr);
}

TEST_CASE("the canaries together try every changed component") {
  SampleSite site{small_profile, 4, sprint};
  for (const auto* pod : {"p1-*", "p2-*", "p3-*"}) site.start_on(pod, "OS", "2");
  site.start_on("p4-*", "driver", "2");
  const Texts canaries = canaries_of(site.plan(site.request(GENERATE(1U, 2U, 3U))));
  REQUIRE(canaries.size() == 2);
  CHECK(canaries.back() == "p4");
}

TEST_CASE("what is current is skipped, whatever its letter case") {
  SampleSite site{small_profile, 2, sprint};
  site.keep_only({"compute.bmc"});
  site.release.targets[0].expect[0].versions = {"GB200Nvl-2"};
  site.start_on("p1-*", "BMC", "gb200nvl-2");
  site.observations[site.device("p2-c1")].inventory["BMC"] = "GB200Nvl-2";
  const Plan plan = site.plan();
  CHECK(plan.current.size() == 1);
  REQUIRE(plan.pods.size() == 1);
  CHECK(plan.pods[0].devices[0].changes.empty());
  CHECK(plan.pods[0].devices[1].changes.size() == 1);
}

TEST_CASE("pods that cannot be visited are left out, each with its reason") {
  SampleSite site{small_profile, 5, sprint};
  site.policy.out_of_service.limit = {.count = 5};
  PlanRequest request = site.request();
  request.quarantined = {{PodId{0}},
                         {site.device("p2-s1"), site.device("p3-c1"), site.device("p3-c2"), site.device("p4-c1")}};
  const Plan plan = site.plan(request);
  Texts reasons;
  for (const LeftOut& left : plan.left_out) reasons.push_back(left.pod + ": " + left.reason);
  CHECK(reasons == Texts{"p1: it is quarantined", "p2: it cannot do without p2-s1, which is out of service",
                         "p3: 4 of its GPUs are in service and min_healthy_gpus asks for 8"});
  CHECK(devices_to_read(request).size() == 3 + 4);
}

TEST_CASE("a pod with a switch tray and no compute tray is left out") {
  SampleSite site{small_profile, 2, sprint};
  const PodId pod = site.fleet.add(Pod{.name = "bare", .platform = "small"});
  site.fleet.add(Device{.name = "slot", .pod = pod, .state = HardwareState::absent, .gpus = 4});
  const DeviceId tray = site.fleet.add(Device{.name = "s", .role = site.fleet[site.device("p1-s1")].role, .pod = pod});
  site.observations[tray] = site.observations.at(site.device("p1-s1"));
  const Plan plan = site.plan();
  CHECK(plan.pods.size() == 2);
  REQUIRE(plan.left_out.size() == 1);
  CHECK(plan.left_out.front().reason == "it lists no compute tray, so nobody would be drained");
}

TEST_CASE("a device whose versions are not known keeps a plan from being made") {
  SampleSite site{small_profile, 2, sprint};
  site.observations.erase(site.device("p1-c1"));
  site.observations[site.device("p2-c2")].inventory["BMC"].reset();
  CHECK_THROWS_WITH(site.plan(),
                    Contains("p1-c1: no scan has read it") && Contains("p2-c2: cannot tell what compute.bmc runs"));
}

TEST_CASE("a plan file reads back whole, and an altered one is refused") {
  const SampleSite site{"gb300-nvl72", 3, sprint};
  const std::string text = write_plan(site.plan());
  CHECK(write_plan(read_plan(text, "plan.json")) == text);
  const auto with = [&](const std::string& from, const std::string& to) {
    return std::string{text}.replace(text.find(from), from.size(), to);
  };
  CHECK_THROWS_WITH(read_plan(with("1800000", "1"), "plan.json"), Contains("plan.json was changed"));
  CHECK_THROWS_WITH(read_plan(with("\"format\":1", "\"format\":2"), "plan.json"), Contains("newer podwave"));
  CHECK_THROWS_WITH(read_plan(text.substr(0, text.size() / 2), "plan.json"), Contains("is not a plan"));
  CHECK_THROWS_WITH(read_plan("format: 1\nname: release\n", "r.yaml"), Contains("r.yaml is not a plan"));
}

TEST_CASE("the checker finds what is wrong with a plan, and where it does not fit a fleet") {
  const SampleSite site{small_profile, 3, sprint};
  const Plan plan = site.plan();
  const auto flaws_after = [&](auto spoil) {
    Plan spoilt = plan;
    spoil(spoilt);
    return find_flaws(spoilt).at(0);
  };
  CHECK_THAT(flaws_after([](Plan& bad) { bad.pods.push_back(bad.pods.back()); }), Contains("listed twice"));
  CHECK_THAT(flaws_after([](Plan& bad) { bad.pods[0].devices.pop_back(); }), Contains("no canary tries switch.os"));
  CHECK_THAT(flaws_after([](Plan& bad) { bad.changes[0].way_back = bad.changes[1].way_back; }),
             Contains("another component"));
  CHECK_THAT(flaws_after([](Plan& bad) { bad.changes[0].target = 99; }), Contains("not there"));
  CHECK(find_misfits(plan, site.fleet).empty());
  CHECK(find_misfits(plan, SampleSite{small_profile, 2, ""}.fleet) == Texts{"pod p3 is not in the fleet"});
  CHECK(find_misfits(plan, SampleSite{helios_profile, 3, ""}.fleet).size() == 3);
}

TEST_CASE("any mix of versions gives a plan that the checker accepts", "[long]") {
  rc::prop("every pod is current or planned once", [] {
    SampleSite site{small_profile, *rc::gen::inRange<std::size_t>(1, 15), sprint};
    for (const Pod& pod : site.fleet.pods()) {
      for (const auto* entry : {"BMC", "driver", "OS"}) {
        site.start_on(pod.name + "-*", entry, *rc::gen::element<std::string>("0", "1", "2", "2"));
      }
    }
    const Plan plan = site.plan(site.request(*rc::gen::arbitrary<std::uint64_t>()));
    RC_ASSERT(find_flaws(plan).empty());
    RC_ASSERT(plan.pods.size() + plan.current.size() == site.fleet.pods().size());
  });
}

}  // namespace
}  // namespace podwave::test
