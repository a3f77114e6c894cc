#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

RolloutId id_of(const RolloutSnapshot& rollout) {
  return rollout.record.id;
}

void run_into_bake(World& world, RolloutId id) {
  world.run_for(80min);
  REQUIRE(world.rollout(id).record.bake_ends);
}

void fail_fifth_pod(Scenario& rack) {
  for (const auto* tray : {"-c1", "-c2", "-c3"})
    rack.rules.push_back({rack.pod(4) + tray, "compute.health", one_gpu_short, 1000, true});
}

TEST_CASE("when the release is blamed, updated pods go back only if the policy says so", "[long]") {
  const bool goes_back = GENERATE(false, true);
  Scenario rack{8, goes_back ? "rollback: platform" : ""};
  fail_fifth_pod(rack);
  const RolloutSnapshot rollout = rack.apply();
  CHECK(rollout.record.state == (goes_back ? RolloutState::rolled_back : RolloutState::halted));
  CHECK(rack.world.devices.versions("*") == (goes_back ? Versions{"1"} : Versions{"1", "2"}));
  CHECK(rack.world.devices.most_pods_down == 3);
  CHECK(rack.drained().empty());
  CHECK(rack.world.open().baselines().empty() == goes_back);
}

TEST_CASE("a failure halts its own platform, unless the release is all or nothing", "[long]") {
  const bool is_all_or_nothing = GENERATE(false, true);
  SampleSite site{"gb300-nvl72", 2, std::string{tolerant} + "rollback: platform"};
  site.add_pods("gb200-nvl72", 2);
  site.release.all_or_nothing = is_all_or_nothing;
  World world{site};
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    const bool is_bad = action.profile->name == "gb300-nvl72" && action.step->name == "compute.health" &&
                        world.devices.versions(world.devices.subject_of(action)).contains("2");
    return is_bad ? std::optional<Reply>{one_gpu_short} : std::nullopt;
  };
  world.apply(site.plan());
  CHECK(world.devices.versions("p1-*") == Versions{"1"});
  for (const auto* pod : {"p3-*", "p4-*"})
    CHECK(world.devices.versions(pod) == Versions{is_all_or_nothing ? "1" : "2"});
}

TEST_CASE("a rollout that has ended can be taken back, in part and then wholly, within its limits", "[long]") {
  Scenario rack{6};
  const RolloutSnapshot done = rack.apply();
  rack.world.devices.wait(rack.world.devices.now() + 100h);
  REQUIRE_FALSE(rack.world.ask(id_of(done), Recall{{rack.site.pod("p2")}}).is_refusal);
  rack.world.run();
  CHECK(rack.world.devices.versions("p2-*") == Versions{"1"});
  CHECK(rack.world.devices.versions("p3-*") == Versions{"2"});
  CHECK(rack.world.rollout(id_of(done)).record.state == RolloutState::completed);
  CHECK(rack.world.ask(id_of(done), Recall{{rack.site.pod("p2")}}).is_refusal);

  REQUIRE_FALSE(rack.world.ask(id_of(done), Recall{}).is_refusal);
  rack.world.run();
  const RolloutSnapshot back = rack.world.rollout(id_of(done));
  CHECK(back.record.state == RolloutState::rolled_back);
  CHECK(states_of(back) == Texts(6, "rolled-back"));
  CHECK(rack.world.devices.versions("*") == Versions{"1"});
  CHECK(rack.world.devices.begun("p3-c1", "compute.stress").size() == 2);
  CHECK(rack.world.devices.most_pods_down == 3);
  CHECK(rack.world.devices.jobs_hurt == 0);
  CHECK(back.record.dormant >= 100h);
  CHECK(summarise(back, {}).pod_time.p90 == summarise(done, {}).pod_time.p90.value());
  CHECK(summarise(back, {}).gpu_time_out > 2 * summarise(done, {}).gpu_time_out);
}

TEST_CASE("neither a pause, a freeze nor the before gate holds a rollback up, but a hold does") {
  Scenario rack{3};
  const RolloutId id = rack.world.submit(rack.plan);
  run_into_bake(rack.world, id);
  const PodId canary = rack.site.pod(rack.pod(0));
  rack.world.ask(id, Steer{Steer::Verb::pause});
  Policy frozen = rack.site.policy;
  frozen.source += "\nfreezes: [{name: always, from: 1970-01-01, to: 2100-01-01, zone: UTC}]";
  REQUIRE_FALSE(rack.world.ask(id, Amend{std::make_shared<Policy>(frozen)}).is_refusal);
  rack.rules = {{"*", "pod.ready", hangs}};
  rack.world.ask({}, Steer{Steer::Verb::hold, {canary}});
  rack.world.ask(id, Recall{{canary}});
  rack.world.run_for(3h);
  CHECK_THAT(rack.world.holds(id, canary).at(0).command, Contains("unhold"));
  rack.world.ask({}, Steer{Steer::Verb::unhold, {canary}});
  rack.world.run_for(3h);
  CHECK(states_of(rack.world.rollout(id)) == Texts{"rolled-back", "pending", "pending"});
  CHECK(rack.world.rollout(id).record.state == RolloutState::paused);
}

TEST_CASE("taking all back turns round the pods that are half-way, and waits for jobs", "[long]") {
  Scenario rack{6};
  const RolloutId id = rack.world.submit(rack.plan);
  rack.world.run_until([&] { return !rack.world.devices.begun(rack.pod(1) + "-s1", "switch.restart").empty(); });
  const Instant job_ends = rack.world.devices.now() + 9h;
  rack.world.devices.workload.jobs = {{"train", {rack.site.pod(rack.pod(0))}, job_ends}};
  rack.world.ask(id, Recall{});
  rack.world.finish();
  CHECK(rack.world.rollout(id).record.state == RolloutState::rolled_back);
  CHECK(rack.world.devices.versions("*") == Versions{"1"});
  CHECK(rack.world.devices.begun(rack.pod(0) + "-c1", "compute.install").back().at >= job_ends);
}

TEST_CASE("a pod with no way back is left serving, and one whose rollback fails is quarantined") {
  SampleSite site{"gb300-nvl72", 3, tolerant};
  site.observations.at(site.device("p2-s1")).inventory["NVOS"] = "0";
  World world{site};
  const RolloutId id = id_of(world.apply(site.plan()));
  world.devices.fault = [&](const Action& action) {
    return world.devices.subject_of(action) == "p3-s1" && action.step->name == "switch.restart"
               ? std::optional<Reply>{hangs}
               : std::nullopt;
  };
  world.ask(id, Recall{});
  world.run();
  const RolloutSnapshot rollout = world.rollout(id);
  CHECK(record_of(rollout, "p1").state == PodState::rolled_back);
  CHECK(record_of(rollout, "p2").state == PodState::updated);
  CHECK_THAT(record_of(rollout, "p2").note, Contains("no way back for switch.os"));
  CHECK(world.devices.begun("p2", "pod.drain").size() == 1);
  CHECK(record_of(rollout, "p3").state == PodState::quarantined);
}

TEST_CASE("rollouts are taken back in the reverse of their order") {
  Scenario rack{1};
  const RolloutId second = id_of(rack.apply());
  SampleSite& site = rack.site;
  site.observations = rack.world.devices.devices();
  site.release = {"three", site.release.targets, site.release.targets};
  for (Target& target : site.release.targets) target.expect[0].versions = {"3"};
  const RolloutId third = id_of(rack.world.apply(site.plan()));

  CHECK_THAT(rack.world.ask(second, Recall{}).text, Contains("a later rollout"));
  CHECK(rack.world.rollout(second).record.state == RolloutState::completed);
  for (const auto& [id, version] : {std::pair{third, "2"}, std::pair{second, "1"}}) {
    REQUIRE_FALSE(rack.world.ask(id, Recall{}).is_refusal);
    rack.world.run();
    CHECK(rack.world.devices.versions("*") == Versions{version});
  }
}

TEST_CASE("a rollback survives its controller's death at every commit", "[long]") {
  const SampleSite site{small_profile, 2, "limits: {out_of_service: 1}"};
  const Plan plan = site.plan();
  std::size_t boundary = 0;
  for (;; ++boundary) {
    INFO("boundary " << boundary);
    World world{site};
    const RolloutId id = id_of(world.apply(plan));
    world.open().submit(id, Recall{}, {"tester"});
    if (!world.run_and_kill_at(boundary)) break;
    world.run();
    REQUIRE(states_of(world.rollout(id)) == Texts(2, "rolled-back"));
    REQUIRE(world.devices.begun("p1-c1", "compute.install").size() == 2);
    REQUIRE(world.devices.most_pods_down == 1);
    REQUIRE(world.devices.drained.empty());
  }
  CHECK(boundary > 10);
}

TEST_CASE("a canary that is taken back during its bake is not replaced, and the rollout goes on") {
  Scenario rack{3};
  const RolloutId id = rack.world.submit(rack.plan);
  run_into_bake(rack.world, id);
  rack.world.ask(id, Recall{{rack.site.pod(rack.pod(0))}});
  rack.world.finish();
  CHECK(states_of(rack.world.rollout(id)) == Texts{"rolled-back", "updated", "updated"});
  CHECK(rack.world.rollout(id).record.state == RolloutState::completed);
}

TEST_CASE("a hold or a skip saves the job of a pod that is draining to go back") {
  const auto verb = GENERATE(Steer::Verb::hold, Steer::Verb::skip);
  Scenario rack{1, "drain: {deadline: 2h, then: evict}"};
  const RolloutId id = id_of(rack.apply());
  rack.world.devices.workload.jobs = {{"train", {PodId{0}}, std::nullopt}};
  rack.world.ask(id, Recall{});
  rack.world.run_for(1h);
  REQUIRE(rack.drained().size() == 18);
  rack.world.ask({}, Steer{verb, {PodId{0}}});
  rack.world.run_for(5h);
  CHECK(rack.world.devices.evicted.empty());
  CHECK(rack.drained().empty());
  CHECK(states_of(rack.world.rollout(id)) == Texts{verb == Steer::Verb::hold ? "recalled" : "updated"});
}

TEST_CASE("a rollback goes ahead in a rollout that a silent scheduler has paused, once that answers") {
  Scenario rack{2};
  const RolloutId id = rack.world.submit(rack.plan);
  run_into_bake(rack.world, id);
  rack.world.devices.workload.error = "it is down";
  rack.world.finish();
  REQUIRE(rack.world.rollout(id).record.state == RolloutState::paused);
  rack.world.devices.workload.error.clear();
  rack.world.open().submit(id, Recall{{rack.site.pod(rack.pod(0))}}, {"tester"});
  rack.world.run();
  CHECK(rack.world.rollout(id).pods[0].state == PodState::rolled_back);
}

}  // namespace
}  // namespace podwave::test
