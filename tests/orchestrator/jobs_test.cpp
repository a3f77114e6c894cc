#include <catch2/catch.hpp>

#include "tests/orchestrator/world.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Texts = std::vector<std::string>;

/// A rollout that was planned on an idle site, and whose pods are named by their places in the plan.
struct Busy {
  Busy(std::size_t pods, const std::string& policy) : site{small_profile, pods, policy}, plan{site.plan()} {}

  [[nodiscard]] PodId pod(std::size_t position) const { return site.pod(plan.pods[position].name); }
  void add_job(const std::vector<std::size_t>& positions, std::optional<Duration> length) {
    Job job{"job" + std::to_string(positions.front())};
    for (const std::size_t position : positions) job.pods.push_back(pod(position));
    if (length) job.ends = Instant{*length};
    world.devices.workload.jobs.push_back(job);
  }
  std::vector<PodRecord> run() {
    id = world.submit(plan);
    world.finish();
    CHECK(world.devices.jobs_hurt == 0);
    return world.rollout(id).pods;
  }

  SampleSite site;
  Plan plan;
  World world{site};
  RolloutId id;
};

std::string with_slots(int slots) {
  return "waves: [{name: canary, pods: 1}, {name: rest, up_to: 100%}]\nlimits: {out_of_service: " +
         std::to_string(slots) + "}\n";
}

TEST_CASE("idle pods go first, and a busy one is drained just before its job ends") {
  Busy busy{5, with_slots(1)};
  busy.add_job({1}, 20h);
  busy.add_job({2}, 5h);
  busy.add_job({3}, 9h);
  const auto pods = busy.run();
  CHECK(pods[4].returned.value() < Instant{2h});
  CHECK(pods[2].drained >= Instant{5h - 10min});
  CHECK(pods[2].emptied == Instant{5h});
  CHECK(pods[3].emptied == Instant{9h});
  CHECK(pods[1].emptied == Instant{20h});
}

TEST_CASE("inventory order takes the pods as they come, whatever their jobs") {
  Busy busy{3, with_slots(1) + "order: inventory"};
  busy.add_job({1}, 20h);
  const auto pods = busy.run();
  CHECK(pods[1].drained.value() < Instant{2h});
  CHECK(pods[2].drained > Instant{20h});
}

TEST_CASE("a job's pods go together when the limit lets them, and else in rounds") {
  const int slots = GENERATE(3, 2);
  Busy busy{8, with_slots(slots)};
  busy.add_job({1, 3, 5}, 5h);
  busy.add_job({2}, 4h + 45min);
  busy.add_job({4, 6, 7}, 12h);
  const auto pods = busy.run();
  CHECK(std::set{pods[4].drained, pods[6].drained, pods[7].drained}.size() == (slots == 3 ? 1 : 2));
  CHECK(busy.world.devices.most_pods_down == static_cast<std::size_t>(slots));
  CHECK(states_of(busy.world.rollout(busy.id)) == Texts(8, "updated"));
}

TEST_CASE("a busy pod trades waves with a free one, so a small limit moves through the spare racks") {
  Busy busy{4,
            "waves: [{name: canary, pods: 1, bake: 1h}, {name: early, pods: 1, bake: 1h}, {name: rest, up_to: "
            "100%}]\nlimits: {out_of_service: 1}"};
  busy.add_job({1}, 30h);
  busy.add_job({2}, 20h);
  const auto pods = busy.run();
  CHECK(pods[3].wave == 1);
  CHECK(pods[1].wave == 2);
  CHECK(pods[3].returned.value() < Instant{3h});
  CHECK(pods[1].emptied == Instant{30h});
}

TEST_CASE("a pod that waits for a job with no end gives its slot to one that has come free") {
  Busy busy{3, with_slots(1) + "drain: {deadline: 2d, then: skip}"};
  busy.add_job({1}, std::nullopt);
  busy.add_job({2}, std::nullopt);
  busy.world.devices.watch = [&] {
    if (busy.world.devices.now() > Instant{5h}) busy.world.devices.workload.jobs.resize(1);
  };
  const auto pods = busy.run();
  CHECK(pods[2].returned.value() < Instant{6h});
  CHECK(pods[1].state == PodState::skipped);
  CHECK(busy.world.devices.most_pods_down == 1);
}

TEST_CASE("at the drain's deadline the policy evicts, skips or pauses; by default it waits") {
  const auto [rule, state, evictions] = GENERATE(table<std::string, std::string, std::size_t>({
      {"", "updated", 0},
      {"drain: {deadline: 6h, then: evict}", "updated", 1},
      {"drain: {deadline: 6h, then: skip}", "skipped", 0},
      {"drain: {deadline: 6h, then: pause}", "pending", 0},
  }));
  Busy busy{3, with_slots(2) + rule};
  busy.add_job({1, 2}, 100h);
  const auto pods = busy.run();
  CHECK(states_of(busy.world.rollout(busy.id)) == Texts{"updated", state, state});
  CHECK(busy.world.devices.evicted.size() == evictions);
  CHECK(busy.world.devices.drained.empty());
  if (state == "updated") CHECK(pods[2].emptied == (evictions > 0 ? *pods[2].drained + 6h : Instant{100h}));
}

TEST_CASE("an urgent rollout does not displace its own pods, so their deadlines come") {
  Busy busy{3, with_slots(1) + "drain: {deadline: 2h, then: evict}"};
  busy.add_job({1}, std::nullopt);
  busy.add_job({2}, std::nullopt);
  const RolloutId id = busy.world.submit(busy.plan, {.urgent = true});
  busy.world.run_for(10h);
  CHECK(states_of(busy.world.rollout(id)) == Texts(3, "updated"));
  CHECK(busy.world.devices.begun("*", "pod.drain").size() == 3);
}

TEST_CASE("jobs are evicted only where the pod can then be updated") {
  Busy busy{1, "drain: {deadline: 6h, then: evict}\nwindows: [{from: '02:00', to: '06:00'}]"};
  busy.add_job({0}, std::nullopt);
  const auto pods = busy.run();
  CHECK(pods[0].state == PodState::updated);
  CHECK(pods[0].emptied >= Instant{26h});
  CHECK(pods[0].returned.value() <= Instant{30h});
  CHECK(busy.world.devices.begun("*", "pod.drain").size() == 1);
}

TEST_CASE("a late tray that is resumed is drained again, while its pod serves") {
  Busy busy{1, "pod: {min_healthy_gpus: 66%}"};
  auto& devices = busy.world.devices;
  const DeviceId tray = busy.site.device("p1-c1");
  devices.delay = [&](const Action& action) {
    return action.device == tray && action.step->name == "compute.boot" ? Duration{1h} : Duration{};
  };
  devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->name == "pod.drain" && action.id.attempt == 2) CHECK(action.members == std::vector{tray});
    if (action.device != tray || action.step->name != "compute.health" || action.id.attempt > 1) return std::nullopt;
    devices.drained.erase(tray);
    return Failure{Failure::Kind::undrained, "it takes jobs"};
  };
  CHECK(busy.run()[0].state == PodState::updated);
  CHECK(devices.begun("p1", "pod.drain").size() == 2);
  CHECK(devices.drained.empty());
}

TEST_CASE("a limit that others have freed while no controller ran halts nothing") {
  Busy busy{3, with_slots(1)};
  busy.world.devices.workload.held_by_others = {busy.site.fleet[busy.pod(2)].devices.front()};
  const RolloutId id = busy.world.submit(busy.plan);
  busy.world.run_for(30min);
  REQUIRE(busy.world.rollout(id).record.stalled_since);
  busy.world.devices.drop_actions();
  busy.world.devices.wait(busy.world.devices.now() + 5h);
  busy.world.devices.workload = {};
  busy.world.restart();
  busy.world.finish();
  CHECK(states_of(busy.world.rollout(id)) == Texts(3, "updated"));
}

TEST_CASE("no pod is taken while a scheduler cannot be read, and after an hour the rollout pauses") {
  Busy busy{2, with_slots(1)};
  busy.world.devices.workload.error = "train: no controller";
  busy.run();
  CHECK(busy.world.devices.most_pods_down == 0);
  CHECK_THAT(busy.world.rollout(busy.id).record.pause_reason,
             Contains("the scheduler to answer: train: no controller"));
}

TEST_CASE("a pod that someone else has drained spends the limit") {
  Busy busy{5, with_slots(2)};
  busy.plan = busy.site.plan([&] {
    PlanRequest request = busy.site.request();
    request.excluded = {busy.site.pod("p5")};
    return request;
  }());
  busy.world.devices.workload.held_by_others = {busy.site.device("p5-c1")};
  CHECK(busy.run().size() == 4);
  CHECK(busy.world.devices.most_pods_down == 1);
}

TEST_CASE("a node that is resumed in mid-update is drained again before the next disruptive step") {
  Busy busy{1, ""};
  auto& devices = busy.world.devices;
  bool was_resumed = false;
  devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->name == "switch.install") CHECK(action.must_be_drained.size() == 4);
    if (action.step->name != "compute.shutdown" || devices.subject_of(action) != "p1-c2" ||
        std::exchange(was_resumed, true))
      return std::nullopt;
    CHECK(action.must_be_drained == std::vector{*action.device});
    busy.add_job({0}, 3h);
    return Failure{Failure::Kind::undrained, "p1-c2 takes jobs"};
  };
  CHECK(busy.run()[0].state == PodState::updated);
  CHECK(devices.begun("p1", "pod.drain").size() == 2);
  CHECK(devices.begun("p1-c2", "compute.shutdown").at(1).at == Instant{3h});
  CHECK(devices.begun("*", "compute.boot").at(0).at >= Instant{3h});
}

TEST_CASE("the site's hooks run in their order around a visit, also for a tray that returns late") {
  SampleSite site{small_profile, 1, "pod: {min_healthy_gpus: 66%}"};
  for (const std::string_view moment : enum_names(Moment{})) site.fleet.hooks[*parse_enum<Moment>(moment)] = {};
  World world{site};
  world.devices.delay = [&](const Action& action) {
    return action.step->name == "compute.boot" && world.devices.subject_of(action) == "p1-c1" ? Duration{1h}
                                                                                              : Duration{};
  };
  const auto steps_of = [&](std::string_view subject, std::string_view pattern) {
    Texts steps;
    for (const auto& entry : world.devices.begun(subject, pattern)) steps.push_back(entry.step);
    return steps;
  };
  SECTION("when they succeed") {
    world.apply(site.plan());
    CHECK(steps_of("p1", "*") == Texts{"pod.before_drain", "pod.drain", "pod.empty", "pod.before_update",
                                       "pod.before_return", "pod.return", "pod.after_return"});
    CHECK(steps_of("p1-c1", "*return") == Texts{"compute.before_return", "compute.return", "compute.after_return"});
  }
  SECTION("one that fails blocks the update, and the pod is given back") {
    world.devices.fault = [](const Action& action) {
      return action.step->name == "pod.before_update" ? std::optional<Reply>{Failure{Failure::Kind::passing, "exit 1"}}
                                                      : std::nullopt;
    };
    CHECK_THAT(world.apply(site.plan()).record.pause_reason, Contains("pod.before_update of p1 failed: exit 1"));
    CHECK(steps_of("*", "*.install").empty());
    CHECK(steps_of("p1", "*").back() == "pod.after_return");
    CHECK(world.devices.drained.empty());
  }
}

TEST_CASE("a tray that cannot be read is left behind, drained, if the policy says so") {
  SampleSite site{small_profile, 2, "unreachable: leave-behind\npod: {min_healthy_gpus: 66%}"};
  site.observations[site.device("p1-c1")].state = Observation::State::unreachable;
  const Plan plan = site.plan();
  site.observations[site.device("p2-c3")].state = Observation::State::unreachable;
  World world{site};
  CHECK(states_of(world.apply(plan)) == Texts(2, "updated"));
  CHECK(world.devices.drained == std::set{site.device("p1-c1"), site.device("p2-c3")});
  CHECK(world.open().quarantines().size() == 2);
}

}  // namespace
}  // namespace podwave::test
