#include <catch2/catch.hpp>

#include "orchestrator/engine/engine.hpp"
#include "tests/orchestrator/world.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Texts = std::vector<std::string>;
using Versions = std::set<std::string>;

constexpr std::string_view three_waves = R"(
waves:
  - {name: canary, pods: 1, bake: 30m}
  - {name: half, up_to: 50%, bake: 15m}
  - {name: rest, up_to: 100%}
limits: {out_of_service: 2}
gates: {stress: {sustained: 5m, pulse: 2m}}
)";

Duration pod_time(const PodRecord& pod) {
  return pod.returned.value() - pod.emptied.value();
}

TEST_CASE("an NVL72 pod takes the benchmark's 53 minutes, and the few seconds of its readings") {
  const SampleSite site{GENERATE("gb200-nvl72", "gb300-nvl72"), 1, three_waves};
  const RolloutSnapshot rollout = World{site}.apply(site.plan());
  // Hazards, two read-backs, the count of the cards and the links twice.
  CHECK(pod_time(rollout.pods[0]) == 53min + 3s + 4s + 1s + 2s);
  CHECK(rollout.pods[0].staging_time == 3s + 755s);
}

TEST_CASE("a Helios pod takes the benchmark's 50 minutes, restarting two switches at a time") {
  const SampleSite site{helios_profile, 1, three_waves};
  World world{site};
  CHECK(pod_time(world.apply(site.plan()).pods[0]) == 50min);
  std::map<Instant, int> restarts;
  for (const auto& restart : world.devices.begun("*", "switch.restart")) ++restarts[restart.at];
  CHECK(restarts.size() == 3);
  for (const auto& [at, count] : restarts) CHECK(count == 2);
}

TEST_CASE("a rollout takes every pod to the release, wave by wave and under its limit") {
  const SampleSite site{small_profile, 8, three_waves};
  World world{site, 0.1};
  const RolloutSnapshot rollout = world.apply(site.plan());

  CHECK(rollout.record.state == RolloutState::completed);
  CHECK(states_of(rollout) == Texts(8, "updated"));
  CHECK(world.devices.versions("*") == Versions{"2"});
  CHECK(world.devices.drained.empty());
  CHECK(world.devices.most_pods_down == 2);
  CHECK(world.devices.jobs_hurt == 0);

  std::map<std::size_t, Instant> last_return;
  for (const PodRecord& pod : rollout.pods) last_return[pod.wave] = std::max(last_return[pod.wave], *pod.returned);
  CHECK(rollout.pods[1].drained == last_return[0] + 30min);
  CHECK(rollout.pods[4].drained == last_return[1] + 15min);
  CHECK(rollout.record.ended == last_return[2]);
}

TEST_CASE("staging goes beyond the canary only when it has passed, and then runs ahead of the drains") {
  const SampleSite site{small_profile, 8, three_waves};
  World world{site};
  const RolloutSnapshot rollout = world.apply(site.plan());
  const auto first_staging = [&](std::size_t position) {
    return world.devices.begun(rollout.record.plan->pods[position].name + "-*", "compute.stage").at(0).at;
  };
  CHECK(first_staging(1) == rollout.pods[0].returned);
  // A slot that frees finds a staged pod waiting.
  CHECK(rollout.pods[3].drained == rollout.pods[1].returned);
  CHECK(first_staging(3) == rollout.pods[1].drained);
}

TEST_CASE("with staging after the drain, nothing reaches a serving pod but reads") {
  const SampleSite site{"gb300-nvl72", 1, "staging: after-drain"};
  World world{site};
  const RolloutSnapshot rollout = world.apply(site.plan());
  CHECK(world.devices.begun("*", "compute.stage").empty());
  CHECK(world.devices.begun("*", "switch.copy").at(0).at >= rollout.pods[0].emptied);
  CHECK(world.devices.versions("*") == Versions{"2"});
}

TEST_CASE("steps that a release does not need are left out") {
  SampleSite site{"gb300-nvl72", 1, ""};
  site.keep_only({"compute.driver"});
  World world{site};
  world.apply(site.plan());
  CHECK(world.devices.begun("*", "compute.boot").size() == 18);
  CHECK(world.devices.begun("*", "compute.stress").size() == 18);
  for (const auto* step : {"compute.stage", "compute.aux", "switch.restart", "pod.fabric"}) {
    CHECK(world.devices.begun("*", step).empty());
  }
}

TEST_CASE("waiting for jobs is reported beside pod time, not in it") {
  const SampleSite site{small_profile, 1, ""};
  World world{site};
  world.devices.delay = [](const Action& action) {
    return action.step->name == "pod.empty" ? Duration{5h} : Duration{};
  };
  const RolloutSnapshot rollout = world.apply(site.plan());
  const Summary summary = summarise(rollout, world.devices.now());
  CHECK(summary.wait_for_jobs.max == 5h);
  CHECK(summary.pod_time.max == 19min + 1s);
  CHECK(summary.gpu_time_out == 12 * (19min + 1s));
}

TEST_CASE("two rollouts at once keep one limit, the stricter", "[long]") {
  SampleSite site{small_profile, 12, "waves: [{name: all, up_to: 100%}]\nlimits: {out_of_service: 3}"};
  const auto plan_for = [&](std::size_t first) {
    PlanRequest request = site.request();
    std::erase_if(request.pods, [&](PodId pod) { return pod.index() < first || pod.index() >= first + 6; });
    return site.plan(request);
  };
  const Plan strict = plan_for(0);
  site.policy = SampleSite{small_profile, 0, "waves: [{name: all, up_to: 100%}]\nlimits: {out_of_service: 5}"}.policy;
  const Plan lax = plan_for(6);

  World world{site, 0.1};
  world.submit(lax);
  world.submit(strict);
  world.run([&] { return std::ranges::any_of(world.open().rollouts(), &db::RolloutListing::has_ended); });
  CHECK(world.devices.most_pods_down == 3);
  world.run();
  CHECK(world.devices.versions("*") == Versions{"2"});
  CHECK(world.devices.drained.empty());
}

TEST_CASE("two rollouts that want the same pods take turns on each", "[long]") {
  const auto seed = GENERATE(range<std::uint64_t>(1, 8));
  SampleSite site{small_profile, 6, three_waves};
  const Release whole = site.release;
  site.keep_only({"compute.driver"});
  const Plan drivers = site.plan(site.request(seed));
  site.release = whole;
  site.keep_only({"compute.bmc", "switch.os"});
  const Plan firmware = site.plan(site.request(seed + 100));

  World world{site, 0.1};
  const RolloutId first = world.submit(drivers);
  const RolloutId second = world.submit(firmware);
  world.run();
  CHECK(states_of(world.rollout(first)) == Texts(6, "updated"));
  CHECK(states_of(world.rollout(second)) == Texts(6, "updated"));
  CHECK(world.rollout(second).record.name == "two-2");
  CHECK(world.devices.versions("*") == Versions{"2"});
  CHECK(world.devices.most_pods_down == 2);
  CHECK(world.devices.jobs_hurt == 0);
}

TEST_CASE("a pod that has reached the release since the plan is not drained, and another is the canary") {
  SampleSite site{small_profile, 4, three_waves};
  const Plan plan = site.plan();
  for (const PlannedDevice& device : plan.pods[0].devices) {
    for (auto& [entry, version] : site.observations[site.device(device.name)].inventory) version = "2";
  }
  World world{site};
  const RolloutSnapshot rollout = world.apply(plan);
  CHECK(states_of(rollout) == Texts{"current", "updated", "updated", "updated"});
  CHECK(world.devices.begun(plan.pods[0].name, "pod.drain").empty());
  CHECK(rollout.pods[1].wave == 0);
  CHECK(rollout.pods[2].drained >= *rollout.pods[1].returned + 30min);
}

TEST_CASE("a pod that was changed or had a tray swapped since the plan is skipped") {
  SampleSite site{small_profile, 3, three_waves};
  const Plan plan = site.plan();
  site.observations[site.device("p1-c2")].inventory["BMC"] = "3";
  site.observations[site.device("p2-c1")].serial = "another";
  World world{site};
  const RolloutSnapshot rollout = world.apply(plan);
  CHECK(record_of(rollout, "p1").note == "p1-c2: compute.bmc has changed since the plan was made; it runs 3");
  CHECK_THAT(record_of(rollout, "p2").note, Contains("p2-c1: its serial is another"));
  CHECK(world.devices.begun("*", "pod.drain").size() == 1);
  CHECK(summarise(rollout, {}).has_exceptions());
}

TEST_CASE("a pod with a device that has come into service since the plan is skipped") {
  const SampleSite site{small_profile, 1, "pod: {min_healthy_gpus: 66%}"};
  PlanRequest request = site.request();
  request.quarantined.devices = {site.device("p1-c2")};
  World world{site};
  CHECK(world.apply(site.plan(request)).pods[0].note == "p1-c2 has come into service since the plan was made");
  CHECK(world.devices.most_pods_down == 0);
}

TEST_CASE("pods that only a stricter rollout counts as down still need a slot") {
  SampleSite site{small_profile, 7,
                  "waves: [{name: all, up_to: 100%}]\nlimits: {out_of_service: 2}\npod: {min_healthy_gpus: 66%}"};
  World world{site};
  PlanRequest lax = site.request();
  lax.pods.pop_back();
  for (const PodId pod : lax.pods) {
    lax.quarantined.devices.insert(site.fleet[pod].devices.front());
    world.open().commit({.changes = {Quarantine{pod, site.fleet[pod].devices.front()}}});
  }
  const RolloutId first = world.submit(site.plan(lax));
  site.policy = {};
  PlanRequest strict = site.request();
  strict.pods = {PodId{6}};
  const RolloutId second = world.submit(site.plan(strict));
  world.run();
  CHECK(world.devices.most_pods_down == 0);
  // The six that serve short of a tray have spent the stricter limit.
  for (const RolloutId id : {first, second})
    CHECK_THAT(world.rollout(id).record.halts.at(0).reason, Contains("for a slot"));
}

TEST_CASE("pods that are down for other reasons spend the limit") {
  SampleSite site{small_profile, 6, three_waves};
  site.fleet.add(Pod{.name = "broken", .platform = "small", .state = HardwareState::repair});
  site.fleet.add(Pod{.name = "gone", .platform = "small", .state = HardwareState::absent});
  const Plan plan = site.plan();
  World world{site};
  CHECK(states_of(world.apply(plan)) == Texts(6, "updated"));
  CHECK(world.devices.most_pods_down == 1);

  site.fleet.add(Pod{.name = "also-broken", .platform = "small", .state = HardwareState::repair});
  CHECK_THROWS_WITH(site.plan(), Contains("could never finish") && Contains("2 in repair"));

  World stuck{site};
  const RolloutSnapshot rollout = stuck.apply(plan);
  CHECK(rollout.record.state == RolloutState::halted);
  CHECK_THAT(rollout.record.halts.at(0).reason, Contains("it waited 1h for a slot"));
  CHECK(stuck.devices.most_pods_down == 0);
}

TEST_CASE("at every moment, every unfinished pod has a reason to wait", "[long]") {
  const SampleSite site{small_profile, 6, three_waves};
  World world{site, 0.1};
  const RolloutId id = world.submit(site.plan());
  std::set<std::string> reasons;
  world.run([&] {
    db::Database database = world.open();
    const auto rollout = database.rollout(id);
    const Engine engine{site.fleet, database.load()};
    for (const PodRecord& pod : rollout ? rollout->pods : std::vector<PodRecord>{}) {
      const auto holds =
          engine.holds(id, *site.fleet.find_pod(rollout->record.plan->pods[pod.position].name), world.devices.now());
      REQUIRE(holds.empty() == is_final(pod.state));
      for (const Hold& hold : holds) reasons.insert(hold.reason);
    }
    return false;
  });
  for (const auto* reason :
       {"the canary to pass", "wave canary to bake", "wave half to finish", "its jobs to end",
        "compute.install of compute.bmc", "a slot: out_of_service allows 2 pods, and 2 are down"}) {
    CHECK(reasons.contains(reason));
  }
}

}  // namespace
}  // namespace podwave::test
