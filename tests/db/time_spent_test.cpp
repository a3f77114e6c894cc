#include "db/reports/time_spent.hpp"

#include "db/step_times.hpp"
#include "orchestrator/forecast.hpp"
#include "tests/db/recorded.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

/// By title. Fails the test unless the path covers the pod's time without a gap.
std::map<std::string, Duration> path_of(const Recorded& rack, const PodRecord& pod) {
  db::History history = rack.history();
  std::map<std::string, Duration> shares;
  Instant reached = pod.emptied.value();
  for (const db::Stretch& stretch : db::critical_path(history, pod)) {
    CHECK(stretch.from == std::exchange(reached, stretch.until));
    shares[stretch.title()] += stretch.length();
  }
  CHECK(reached == pod.returned);
  return shares;
}

void slow_down(Recorded& rack, const std::string& subject, const std::string& step, Duration by) {
  rack.world.devices.delay = [&rack, subject, step, by](const Action& action) {
    const bool is_slow = matches_pattern(subject, rack.world.devices.subject_of(action)) && action.step->name == step;
    return is_slow ? by : Duration{};
  };
}

TEST_CASE("a rack's critical path goes through its switches, unless its trays are slower") {
  Recorded rack{1};
  const bool has_slow_trays = GENERATE(false, true);
  if (has_slow_trays) slow_down(rack, "p1-c*", "compute.driver", 20min);
  auto path = path_of(rack, rack.apply().pods.at(0));
  CHECK(path["switch.restart"] == (has_slow_trays ? 0min : 11min));
  CHECK(path["compute.driver"] == (has_slow_trays ? 25min : 0min));
  CHECK(path["compute.stress"] == 7min);
}

TEST_CASE("the power cycle that a hung boot costs is put down to the boot") {
  Recorded rack{3, "\norder: inventory"};
  rack.rules = {{rack.pod(2) + "-c*", "compute.boot", hangs, 18}};
  const RolloutSnapshot rollout = rack.apply();
  auto path = path_of(rack, rollout.pods.at(2));
  CHECK(path["compute.boot, retries"] > 8min);
  CHECK_FALSE(path.contains("compute.shutdown, retries"));

  db::History history = rack.history();
  const db::SlowPod slowest = db::find_time_spent(history, rollout).slowest.at(0);
  CHECK(slowest.name == rack.pod(2));
  CHECK(slowest.excesses.at(0).first == "compute.boot, retries");
  CHECK_THAT(slowest.trouble, Catch::Contains("it hangs"));
}

TEST_CASE("a pod that goes on without a late tray has lost only its patience") {
  Recorded rack{1};
  slow_down(rack, "p1-c7", "compute.boot", 7min + 30s);
  const RolloutSnapshot rollout = rack.apply();
  auto path = path_of(rack, rollout.pods.at(0));
  CHECK(path["pod.healthy, late trays"] == 90s);
  CHECK(path["compute.boot"] == 8min);
  db::History history = rack.history();
  CHECK(db::find_time_spent(history, rollout).slowest.at(0).trouble == "goes on without p1-c7");
}

TEST_CASE("the path of a pod that was rolled back goes on through its rollback") {
  Recorded rack{1};
  rack.rules = {{"*", "compute.health", one_gpu_short, 1000, true}};
  const PodRecord pod = rack.apply().pods.at(0);
  REQUIRE(pod.state == PodState::rolled_back);
  auto path = path_of(rack, pod);
  CHECK(path["switch.restart"] == 11min);
  CHECK(path["rollback"] > 45min);
}

TEST_CASE("the steps' shares add up to the mean time of all pods, and of the slowest tenth") {
  Recorded rack{4};
  slow_down(rack, rack.pod(3) + "-s2", "switch.restart", 6min);
  const RolloutSnapshot rollout = rack.apply();
  db::History history = rack.history();
  const db::TimeSpent spent = db::find_time_spent(history, rollout);
  Duration of_all{};
  Duration of_slow{};
  for (const db::StepShare& step : spent.steps) {
    of_all += step.of_all;
    of_slow += step.of_slow;
    CHECK(step.of_slow == db::find_slow_shares(history, rollout)[step.title]);
  }
  const Percentiles times = summarise(rollout, {}).pod_time;
  CHECK(of_slow == times.max);
  CHECK(of_all == *times.p50 + 90s);
  CHECK(spent.slowest.at(0).excesses == decltype(db::SlowPod::excesses){{"switch.restart", 6min}});
}

TEST_CASE("a pod's time out of service before a person's retry stays in the GPU-hours") {
  Recorded rack{2};
  const std::vector first{rack.site.pod(rack.pod(0))};
  const std::vector second{rack.site.pod(rack.pod(1))};
  rack.world.ask(std::nullopt, Steer{Steer::Verb::hold, second});
  const RolloutId id = rack.world.submit(rack.plan);
  rack.world.run_for(80min);
  REQUIRE_FALSE(rack.world.ask(id, Recall{first}).is_refusal);
  rack.world.run_for(90min);
  const PodRecord first_try = rack.world.rollout(id).pods[0];
  REQUIRE_FALSE(rack.world.ask(id, Steer{Steer::Verb::retry, first}).is_refusal);
  rack.world.ask(std::nullopt, Steer{Steer::Verb::unhold, second});
  rack.world.finish();
  const RolloutSnapshot rollout = rack.world.rollout(id);
  Duration expected = first_try.returned.value() - *first_try.emptied + first_try.recall_time;
  for (const PodRecord& pod : rollout.pods) expected += pod.returned.value() - *pod.emptied;
  CHECK(summarise(rollout, {}).gpu_time_out == 72 * expected);
}

TEST_CASE("time with no controller is put down to no step, in a report or in a later forecast") {
  Recorded rack{3};
  const RolloutId id = rack.world.submit(rack.plan);
  rack.world.run_until([&] { return !rack.world.devices.begun("*", "switch.restart").empty(); });
  rack.world.devices.drop_actions();
  const Instant back = rack.world.devices.now() + 3h;
  while (rack.world.devices.now() < back) rack.world.devices.wait(back);
  db::note_controller_start(rack.world.open().connection(), back);
  rack.world.restart();
  rack.world.finish();

  auto path = path_of(rack, rack.world.rollout(id).pods.at(0));
  CHECK(path["switch.restart"] == 11min);
  CHECK(path["no controller"] > 160min);
  const StepTimes measured = db::read_step_times(rack.world.open().connection(), rack.plan);
  REQUIRE_FALSE(measured.samples.empty());
  for (const auto& [step, times] : measured.samples) CHECK(std::ranges::max(times) < 1h);
}

TEST_CASE("a forecast goes by the site's own step times once it has some") {
  Recorded rack{3};
  const auto p50_by = [&](const StepTimes& measured) {
    return forecast(rack.site.fleet, rack.plan, {}, {0, {}, 0, 0, measured}).pod_time_p50;
  };
  CHECK(db::read_step_times(rack.world.open().connection(), rack.plan).samples.empty());
  slow_down(rack, "*", "compute.boot", 5min);
  const RolloutSnapshot rollout = rack.apply();

  const StepTimes measured = db::read_step_times(rack.world.open().connection(), rack.plan);
  CHECK(measured.pods == decltype(measured.pods){{"gb300-nvl72", 3}});
  CHECK(p50_by(measured) == p50_by({}) + 5min);
  CHECK(p50_by(measured) == summarise(rollout, {}).pod_time.p50);
}

}  // namespace
}  // namespace podwave::test
