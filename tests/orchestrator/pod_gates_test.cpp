#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

Success alarm_on(DeviceId device, Alarm::Kind kind) {
  return {.measurement = HazardMeasurement{{{kind, device, "its sensor is critical"}}, {}, 1, 1}};
}

Success load_ended_by(DeviceId device, Alarm::Kind kind) {
  return {.measurement = StressMeasurement{.hazards = std::get<HazardMeasurement>(alarm_on(device, kind).measurement)}};
}

Success bandwidth_of(double gigabytes_per_second, std::size_t gpus = 72) {
  return {.measurement = BandwidthMeasurement{gpus, gigabytes_per_second, {"test", TestResult::Status::passed}}};
}

Success links_with_errors(long errors) {
  LinkMeasurement links;
  for (int gpu = 0; gpu < 4; ++gpu) links.gpus.push_back({gpu, std::vector(18, 53.125), std::vector<LinkCounters>(18)});
  links.gpus[2].counters[7].errors = errors;
  return {.measurement = links};
}

TEST_CASE("a hazard keeps a pod from being staged or drained, and another is the canary") {
  const auto kind = GENERATE(Alarm::Kind::leak, Alarm::Kind::supply, Alarm::Kind::write_protect);
  Scenario rack{2};
  const std::string canary = rack.pod(0);
  rack.rules = {{canary, "pod.before", alarm_on(rack.site.device(canary + "-p1"), kind)}};
  const RolloutSnapshot rollout = rack.apply();
  CHECK(states_of(rollout) == Texts{"skipped", "updated"});
  CHECK_THAT(rollout.pods[0].note, Contains(canary + "-p1 has"));
  CHECK(rack.world.devices.begun(canary + "-*", "*.stage").empty());
  CHECK(rack.world.devices.begun(canary + "-*", "*.copy").empty());
  CHECK(rack.world.devices.begun(canary, "pod.drain").empty());
}

TEST_CASE("a leak that begins after staging is found before anything is installed") {
  Scenario rack{1};
  rack.rules = {{"p1", "pod.ready", alarm_on(rack.site.device("p1-c2"), Alarm::Kind::leak)}};
  const RolloutSnapshot rollout = rack.apply();
  CHECK(states_of(rollout) == Texts{"skipped"});
  CHECK_FALSE(rollout.pods[0].touched);
  CHECK(rack.drained().empty());
}

TEST_CASE("the before gate can pause or only observe, and sensors that cannot be read are no pass") {
  const auto [policy, state] =
      GENERATE(table<std::string, std::string>({{"", "skipped"},
                                                {"gates: {before: {on_fail: pause}}", "pending"},
                                                {"gates: {before: {on_fail: observe}}", "updated"}}));
  Scenario rack{1, policy};
  rack.rules = {{"p1", "pod.before", Success{.measurement = HazardMeasurement{{}, {"p1-p1: timed out"}, 26, 100}}}};
  CHECK(states_of(rack.apply()) == Texts{state});
}

TEST_CASE("counters that stand still pass, and one that climbs is named by tray and port, also across a restart") {
  Scenario rack{1};
  rack.rules = {{"p1-c1", "compute.link_state", links_with_errors(5)},
                {"p1-c1", "compute.links", links_with_errors(5)},
                {"p1-c2", "compute.link_state", links_with_errors(5)},
                {"p1-c2", "compute.links", links_with_errors(9)}};
  rack.world.submit(rack.plan);
  rack.world.run_until([&] { return !rack.world.devices.begun("p1", "pod.bandwidth").empty(); });
  rack.world.restart();
  rack.world.finish();
  CHECK(rack.drained() == Texts{"p1-c2"});
  CHECK_THAT(rack.world.open().quarantines().at(0).reason, Contains("GPU 2 port 7: errors climbed from 5 to 9"));
}

TEST_CASE("a pod-wide test that a weak link has failed is run again without that tray") {
  Scenario rack{1};
  rack.rules = {{"p1", "pod.bandwidth", bandwidth_of(300), 1}, {"p1-c2", "compute.links", links_with_errors(9)}};
  const RolloutSnapshot rollout = rack.apply();
  CHECK(states_of(rollout) == Texts{"updated"});
  CHECK(rack.drained() == Texts{"p1-c2"});
  const auto tests = rack.world.devices.begun("p1", "pod.bandwidth");
  REQUIRE(tests.size() == 2);
  CHECK(rack.world.devices.begun("p1-c1", "compute.stress").at(0).at >= tests[1].at + 3min);
  // 68 GPUs cannot be compared with 72.
  CHECK_FALSE(rollout.pods[0].performance_after);
}

TEST_CASE("low bandwidth with no weak link blames the release, unless it was low before") {
  const bool was_low_before = GENERATE(false, true);
  Scenario rack{2};
  rack.rules = {{rack.pod(0), "pod.bandwidth", bandwidth_of(300), 1}};
  if (was_low_before) rack.rules.push_back({rack.pod(0), "pod.baseline", bandwidth_of(310)});
  const RolloutSnapshot rollout = rack.apply();
  CHECK(states_of(rollout) == Texts{"rolled-back", was_low_before ? "updated" : "not-started"});
  CHECK(rack.world.devices.begun(rack.pod(0) + "-c1", "compute.stress").size() == 1);
}

TEST_CASE("the test before the update costs no time, and its failure holds nothing up") {
  Scenario with{1};
  Scenario without{1, "gates: {performance: off}"};
  const RolloutSnapshot measured = with.apply();
  CHECK(measured.pods[0].performance_before == measured.pods[0].performance_after.value());
  CHECK(summarise(measured, {}).pod_time.max == summarise(without.apply(), {}).pod_time.max.value());
  CHECK(without.world.devices.begun("p1", "pod.baseline").empty());

  Scenario broken{1};
  broken.rules = {{"p1", "pod.baseline", hangs}};
  const RolloutSnapshot unmeasured = broken.apply();
  CHECK(states_of(unmeasured) == Texts{"updated"});
  CHECK_FALSE(unmeasured.pods[0].performance_before);
}

struct Danger : Scenario {
  Danger(Alarm::Kind kind, std::string_view policy) : Scenario{2, policy} {
    const std::string tray = pod(0) + "-c1";
    rules = {{tray, "compute.stress", load_ended_by(site.device(pod(0) + "-p1"), kind), 1}};
    world.devices.delay = [this, tray](const Action& action) -> Duration {
      if (action.end_load) ended.push_back(world.devices.now());
      const bool is_first =
          world.devices.subject_of(action) == tray && action.step->gate == Gate::stress && ended.empty();
      return is_first ? -6min : 0min;
    };
    rollout = apply();
    REQUIRE(ended.size() == 17);
    CHECK(ended.back() == world.devices.begun(tray, "compute.stress").at(0).at + 1min);
  }

  std::vector<Instant> ended;
  RolloutSnapshot rollout;
};

TEST_CASE("a leak under load ends every load at once and quarantines the pod, whatever the policy") {
  const Danger rack{Alarm::Kind::leak, GENERATE("", "gates: {stress: {on_fail: observe}}")};
  CHECK(states_of(rack.rollout) == Texts{"quarantined", "updated"});
  CHECK(rack.world.devices.versions(rack.pod(0) + "-c*") == Versions{"2"});
  CHECK(rack.drained().size() == 18);
}

TEST_CASE("a shelf's alarm under load ends every load, and none starts again by itself", "[long]") {
  const Danger rolled_back{GENERATE(Alarm::Kind::supply, Alarm::Kind::temperature), ""};
  CHECK(states_of(rolled_back.rollout) == Texts{"rolled-back", "not-started"});

  Danger observed{Alarm::Kind::supply, "gates: {stress: {on_fail: observe}}"};
  CHECK(observed.rollout.record.state == RolloutState::paused);
  // Once to start it, and once to end it.
  CHECK(observed.world.devices.begun(observed.pod(0) + "-c2", "compute.stress").size() == 2);
  CHECK(states_of(observed.apply()) == Texts{"updated", "updated"});
}

TEST_CASE("each shelf is watched by one tray's stress test") {
  Scenario rack{1};
  std::multiset<std::string> watched;
  rack.world.devices.delay = [&](const Action& action) {
    for (const DeviceId device : action.step->gate == Gate::stress ? action.members : std::vector<DeviceId>{})
      watched.insert(rack.site.fleet[device].name);
    return Duration{};
  };
  rack.apply();
  CHECK(watched == std::multiset<std::string>{"p1-p1", "p1-p2", "p1-p3", "p1-p4", "p1-p5", "p1-p6", "p1-p7", "p1-p8"});
}

TEST_CASE("a pod-wide test that has paused the rollout can be overridden") {
  Scenario rack{1, "gates: {links: {on_fail: pause}}"};
  rack.rules = {{"p1", "pod.bandwidth", bandwidth_of(300)}};
  const RolloutId id = rack.apply().record.id;
  rack.world.ask(id, Override{Gate::links, 1h});
  rack.world.ask(id, Steer{Steer::Verb::resume});
  rack.world.finish();
  CHECK(states_of(rack.world.rollout(id)) == Texts{"updated"});
}

TEST_CASE("a controller that follows one that died over a failed supply ends the loads too") {
  Scenario rack{1, GENERATE("", "gates: {stress: {on_fail: pause}}")};
  rack.rules = {{"p1-c1", "compute.stress", load_ended_by(rack.site.device("p1-p1"), Alarm::Kind::supply), 1}};
  std::size_t endings = 0;
  rack.world.devices.delay = [&](const Action& action) -> Duration {
    endings += action.end_load ? 1 : 0;
    if (action.end_load) return 1min;
    return action.step->gate == Gate::stress && action.device == rack.site.device("p1-c1") && endings == 0 ? -6min
                                                                                                           : 0min;
  };
  rack.world.submit(rack.plan);
  for (int seconds = 0; seconds < 10'000 && endings == 0; seconds += 20) rack.world.run_for(20s);
  REQUIRE(endings == 17);
  rack.world.restart();
  rack.world.run_for(20s);
  CHECK(endings == 34);
}

TEST_CASE("the shelf of a tray whose test ends early is read by another") {
  Scenario rack{1};
  const DeviceId first = rack.site.device("p1-c1");
  std::vector<DeviceId> watchers;
  rack.world.devices.delay = [&](const Action& action) -> Duration {
    return action.device == first && action.step->gate == Gate::stress ? -6min : 0min;
  };
  rack.world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->gate != Gate::stress) return std::nullopt;
    if (std::ranges::count(action.members, rack.site.device("p1-p1")) > 0) watchers.push_back(*action.device);
    return action.device == first ? std::optional<Reply>{load_ended_by(first, Alarm::Kind::temperature)} : std::nullopt;
  };
  CHECK(states_of(rack.apply()) == Texts{"updated"});
  CHECK(watchers == std::vector{first, rack.site.device("p1-c2")});
  CHECK(rack.world.devices.begun("p1-c2", "compute.stress").size() == 1);
}

TEST_CASE("what a load was found with outlasts a pause, so that its power limits can be put back") {
  Scenario rack{1};
  rack.rules = {{"p1-c1", "compute.stress", Failure{Failure::Kind::unknown, "cannot put the limit back"}, 3}};
  REQUIRE(rack.apply().record.state == RolloutState::paused);
  std::vector<bool> had_reading;
  rack.world.devices.delay = [&](const Action& action) {
    if (action.step->gate == Gate::stress) had_reading.push_back(action.before.has_value());
    return Duration{};
  };
  rack.apply();
  CHECK(had_reading == std::vector{true});
}

}  // namespace
}  // namespace podwave::test
