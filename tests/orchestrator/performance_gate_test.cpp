#include <algorithm>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/orchestrator/gated_rollout.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Kind = Verdict::Kind;
constexpr Gate performance_gate = Gate::performance;

std::string policy_with(std::string_view rule) {
  return fmt::format(
      "waves: [{{name: canary, pods: 1, bake: 30m}}, {{name: early, pods: 9, bake: 30m}}, {{name: rest, up_to: "
      "100%}}]\n"
      "limits: {{out_of_service: 100%}}\ngates: {{performance: {{{}}}}}\n",
      rule);
}

/// Pods differ by up to 1%.
double work_of(const GatedRollout& rollout, PodId pod, double loss) {
  return (100 + static_cast<double>(pod.index() % 5) / 4) * (rollout.runs_release(pod) ? 1 - loss : 1);
}

void answer_with_loss(GatedRollout& rollout, double loss) {
  rollout.answers["performance"] = [&rollout, loss] {
    return rollout.by_pod([&](PodId pod) { return work_of(rollout, pod, loss); });
  };
}

TEST_CASE("pods are compared with themselves before the update, by the pod-wide test") {
  const std::string profile = fmt::format(
      "{}  pod:\n    baseline: {{op: bandwidth, gate: performance, takes: 1m}}\n"
      "    bandwidth: {{op: bandwidth, gate: links, after: [compute.health], takes: 1m}}\n",
      small_profile);
  const double loss = GENERATE(0.0, 0.05);
  GatedRollout rollout{{profile, 24, policy_with("on_fail: rollback")}, {}};
  rollout.world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->op != "bandwidth") return std::nullopt;
    const double before = 700 + 10 * static_cast<double>(action.pod.index());
    const double noise = 1 + (static_cast<double>(action.pod.index() % 5) - 2) / 200;
    const double measured = action.step->gate == performance_gate ? before : before * noise * (1 - loss);
    return Success{.measurement = BandwidthMeasurement{12, measured, {"bandwidth", TestResult::Status::passed}}};
  };
  rollout.world.finish();
  CHECK(rollout.verdict(performance_gate).kind == (loss > 0 ? Kind::fail : Kind::pass));
  CHECK(rollout.figure(performance_gate, "loss_percent") == Approx(100 * loss).margin(0.5));
  CHECK(rollout.count(PodState::rolled_back) == (loss > 0 ? 10 : 0));
  CHECK(rollout.count(PodState::updated) == (loss > 0 ? 0 : 24));
  CHECK(rollout.asked.empty());
}

TEST_CASE("pods that are slower than untouched ones pause the rollout, until more is tolerated") {
  GatedRollout rollout{{small_profile, 24, policy_with("against: not-updated")}, {"performance"}};
  answer_with_loss(rollout, 0.05);
  rollout.run_into_bake(0, 25min);
  CHECK_THAT(rollout.verdict(performance_gate).detail, Contains("slower over 1 pod; too few"));
  rollout.world.restart();
  rollout.world.finish();
  CHECK(rollout.record().paused_by_gate.value().gate == "performance");
  CHECK(rollout.count(PodState::updated) == 10);
  CHECK(rollout.figure(performance_gate, "loss_percent") == Approx(5).margin(0.5));

  rollout.world.restart();
  rollout.resume();
  CHECK(rollout.record().state == RolloutState::paused);

  const SampleSite lenient{small_profile, 0, policy_with("against: not-updated, tolerate: 10%")};
  rollout.world.ask(rollout.id, Amend{std::make_shared<const Policy>(lenient.policy)});
  rollout.resume();
  rollout.world.finish();
  CHECK(rollout.verdict(performance_gate).kind == Kind::pass);
  CHECK(rollout.record().state == RolloutState::completed);
}

TEST_CASE("each updated pod is paired with an untouched pod of its own, also across a restart") {
  GatedRollout rollout{{small_profile, 24, policy_with("against: not-updated, on_fail: observe")}, {"performance"}};
  rollout.answers["performance"] = [&] { return rollout.by_pod([](PodId pod) { return 1 + pod.index(); }); };
  rollout.run_into_bake(1, 0min);
  rollout.world.restart();
  rollout.world.finish();
  std::set<double> partners;
  for (const PodRecord& pod : rollout.snapshot().pods) {
    CHECK(pod.performance_before.has_value() == (pod.wave < 2));
    if (!pod.performance_before) continue;
    partners.insert(*pod.performance_before);
    CHECK(pod.performance_after == 1 + rollout.pod(pod.position).index());
    const PodId partner{static_cast<std::size_t>(*pod.performance_before) - 1};
    CHECK(record_of(rollout.snapshot(), rollout.site.fleet[partner].name).wave == 2);
  }
  CHECK(partners.size() == 10);
}

TEST_CASE("a pod whose job has only just begun is not compared") {
  GatedRollout rollout{{small_profile, 24, policy_with("against: not-updated")}, {"performance"}};
  std::optional<Instant> job_begins;
  rollout.answers["performance"] = [&] {
    const double averaged = job_begins ? std::clamp(to_seconds(rollout.now() - *job_begins) / 600, 0.0, 1.0) : 0;
    return rollout.by_pod([&](PodId pod) { return pod == rollout.pod(0) ? 100 * averaged : 100; });
  };
  rollout.run_into_bake(0, 15min);
  job_begins = rollout.now();
  rollout.world.run_for(9min);
  CHECK_FALSE(rollout.snapshot().pods[0].performance_after);
  rollout.world.run_for(4min);
  CHECK(rollout.snapshot().pods[0].performance_after == 100.0);
}

TEST_CASE("retried pods keep their performance values until new ones replace them, and the gate stays enforced") {
  GatedRollout rollout{{small_profile, 40, policy_with("against: not-updated")}, {"performance"}};
  answer_with_loss(rollout, 0.05);
  rollout.world.finish();
  const double measured = rollout.figure(performance_gate, "pods");
  const double slow = rollout.snapshot().pods[0].performance_after.value();
  rollout.take_back_and_retry(10);
  rollout.world.restart();
  rollout.resume();
  rollout.world.finish();
  CHECK(rollout.record().paused_by_gate.value().gate == "performance");
  CHECK(rollout.count(PodState::updated) == 0);
  CHECK(rollout.figure(performance_gate, "pods") == measured);
  CHECK(rollout.snapshot().pods[0].performance_after == slow);

  // The pod at the plan's end stays untouched, to be compared with.
  rollout.world.ask(rollout.id, Steer{Steer::Verb::hold, {rollout.pod(39)}});
  answer_with_loss(rollout, 0);
  rollout.world.ask(rollout.id, Override{performance_gate, 24h});
  rollout.resume();
  rollout.world.run_for(3h);
  CHECK(rollout.snapshot().pods[0].performance_after > slow);
}

TEST_CASE("a good release clears the performance gate from the wave that is named") {
  GatedRollout rollout{{small_profile, 24, policy_with("against: not-updated, require: clear, from: early")},
                       {"performance"}};
  answer_with_loss(rollout, 0);
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
  CHECK_THAT(rollout.history(), Contains("after wave canary, performance on small: undecided") &&
                                    Contains("after wave early, performance on small: pass"));
}

TEST_CASE("require: clear pauses at once where no more evidence can come") {
  GatedRollout rollout{{small_profile, 24, policy_with("against: not-updated, require: clear")}, {"performance"}};
  answer_with_loss(rollout, 0);
  rollout.world.finish();
  CHECK_THAT(rollout.record().pause_reason, Contains("no more evidence can come"));
  CHECK(rollout.now() == rollout.record().bake_ends);
}

TEST_CASE("performance that cannot be measured is undecided, and says why") {
  GatedRollout rollout{{small_profile, 24, policy_with("against: not-updated")}, {"performance"}};
  rollout.answers["performance"] = [] { return Finding{.error = "the answer is stale"}; };
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
  CHECK(rollout.verdict(performance_gate).kind == Kind::undecided);
  CHECK_THAT(rollout.verdict(performance_gate).detail, Contains("the answer is stale"));
}

}  // namespace
}  // namespace podwave::test
