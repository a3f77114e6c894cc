#include <catch2/catch.hpp>

#include "tests/orchestrator/gated_rollout.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

/// The canary has 12 GPUs.
SampleSite site_with_busy_bake() {
  return {small_profile, 3,
          "waves: [{name: canary, pods: 1, bake: 10m, bake_gpu_hours: 24}, {name: rest, up_to: 100%}]\n"
          "limits: {out_of_service: 100%}\ngates: {deadline: 10h}\n"};
}

double hours_baked(const GatedRollout& rollout) {
  const RolloutSnapshot done = rollout.snapshot();
  return to_seconds(done.record.wave_opened - done.pods[0].returned.value()) / 3600;
}

TEST_CASE("a bake lasts until the updated GPUs have been busy enough, and a gap without readings does not count") {
  GatedRollout rollout{site_with_busy_bake(), {"busy"}};
  CHECK(to_seconds(rollout.plan.forecast.wave_starts.at(1)) / 3600 == Approx(2.5).margin(0.2));
  bool is_down = false;
  rollout.answers["busy"] = [&] {
    return is_down ? Finding{.error = "timed out"} : rollout.by_node([](DeviceId /*node*/) { return 0.5; });
  };
  rollout.run_into_bake(0, 61min);
  CHECK_THAT(rollout.hold().reason, Contains("busy for 24 GPU-hours (6 so far)"));
  CHECK(rollout.hold().until == *rollout.record().bake_ends + 10h);
  is_down = true;
  rollout.world.run_for(1h);
  is_down = false;
  rollout.world.run_for(1h);
  rollout.world.devices.drop_actions();
  rollout.world.devices.wait(rollout.now() + 1h);
  rollout.world.restart();
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
  CHECK(hours_baked(rollout) == Approx(6).margin(0.1));
}

TEST_CASE("without a busy query, a pod with a job is busy") {
  GatedRollout rollout{site_with_busy_bake(), {}};
  rollout.run_into_bake(0, 1h);
  CHECK(rollout.record().busy_gpu_time == Duration{});
  rollout.world.devices.workload.jobs.push_back({"train", {rollout.pod(0)}});
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
  CHECK(hours_baked(rollout) == Approx(3).margin(0.1));
}

TEST_CASE("a bake whose pods stay idle pauses at its deadline") {
  GatedRollout rollout{site_with_busy_bake(), {}};
  rollout.world.finish();
  CHECK_THAT(rollout.record().pause_reason, Contains("waited 10h") && Contains("24 GPU-hours") && Contains("amend"));
  CHECK(rollout.now() == *rollout.record().bake_ends + 10h);
}

}  // namespace
}  // namespace podwave::test
