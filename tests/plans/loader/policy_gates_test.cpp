#include <catch2/catch.hpp>

#include "tests/plans/loader/support.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

constexpr std::string_view good_gates = R"(format: 1
waves:
  - {name: canary, pods: 1, bake_gpu_hours: 1500}
  - {name: tenth, up_to: 10%}
  - {name: rest, up_to: 100%}
limits: {ramp: 1.5MW/min, stress_power: 2MW, stress_power_per_label: {power: 800 kW}}
rollback: platform
gates:
  before: {on_fail: pause}
  stress: {sustained: 4m, pulse: 90s, depth: 40%, period: 30s}
  performance: {against: not-updated, tolerate: 3%, on_fail: rollback, require: clear, from: tenth}
  interruptions: {holdback: 5%, watch: 24h, require: clear, rule_out: 2.5x, usual_gpu_hours: 4e4}
  site:
    - name: heat
      query: |
        max by (node) (
          temperature)
      per: node
      min: -5
      max: 85.5
      every: 1m
      on_fail: observe
    - {name: smoke, command: [bin/smoke, "{pods}"], timeout: 2m}
  false_halts: 1%
  deadline: 3d
)";

Policy loaded(std::string_view text) {
  Problems problems;
  Policy policy = parse_policy(text, "policy.yaml", problems);
  REQUIRE(listed(problems).empty());
  return policy;
}

TEST_CASE("a policy's power limits and gates load as written") {
  const Policy policy = loaded(good_gates);
  CHECK(policy.waves[0].bake_gpu_hours == 1500);
  CHECK(policy.ramp.value().watts == 1.5e6);
  CHECK(policy.stress_power.value().watts == 2e6);
  CHECK(policy.stress_power_per_label.at("power").watts == 8e5);
  CHECK(policy.rollback == RollbackScope::platform);
  CHECK(policy.on_fail(Gate::before) == OnFail::pause);
  CHECK(policy.stress.length() == 330s);
  CHECK(policy.stress.depth.basis_points == 4000);
  CHECK(policy.stress.period == 30s);
  CHECK(policy.false_halts.basis_points == 100);
  CHECK(policy.evidence_deadline == 72h);

  CHECK(policy.performance.against == PerformanceRule::Against::not_updated);
  CHECK(policy.performance.tolerated.basis_points == 300);
  CHECK(policy.performance.on_fail == OnFail::rollback);
  CHECK(policy.performance.must_clear);
  CHECK(policy.performance.clear_from == "tenth");
  CHECK(policy.interruptions.holdback.basis_points == 500);
  CHECK(policy.interruptions.watch == 24h);
  CHECK(policy.interruptions.must_clear);
  CHECK(policy.interruptions.rule_out == 2.5);
  CHECK(policy.interruptions.usual_gpu_hours == 40'000);
}

TEST_CASE("a site's own gates load as written") {
  const auto gates = loaded(good_gates).site_gates;
  REQUIRE(gates.size() == 2);
  CHECK(gates[0].query == "max by (node) (\n  temperature)");
  CHECK(gates[0].per == SiteGate::Per::node);
  CHECK(gates[0].least == -5);
  CHECK(gates[0].most == 85.5);
  CHECK(gates[0].every == 1min);
  CHECK(gates[0].on_fail == OnFail::observe);
  CHECK(gates[1].command == Texts{"bin/smoke", "{pods}"});
  CHECK(gates[1].timeout == 2min);
}

TEST_CASE("pulses and the statistical gates can be turned off") {
  const Policy policy = loaded("format: 1\ngates: {stress: {pulse: 0s}, performance: off, interruptions: off}");
  CHECK(policy.stress.length() == policy.stress.sustained);
  CHECK(!policy.performance.is_on);
  CHECK(!policy.interruptions.is_on);
}

TEST_CASE("the benchmark's policy loads as written") {
  const auto file = capture_or_skip("../site/policy.yaml");
  if (!file) return;
  const Policy policy = loaded(read_file(*file));
  CHECK(policy.ramp.value().watts == 5e6);
  CHECK(policy.stress.pulse == 2min);
  CHECK(policy.performance.tolerated.basis_points == 200);
  CHECK(policy.on_fail(Gate::interruptions) == OnFail::pause);
}

TEST_CASE("each mistake in a policy's gates is reported once, with its fix") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"name: rest", "name: holdback", {"is kept for the wave"}},
      {"1500", "0", {"above 0"}},
      {"1500", "nan", {"takes a number"}},
      {"1.5MW/min", "1.5MW", {"power per minute"}},
      {"2MW", "2mW", {"such as 800kW"}},
      {"2MW", "-2MW", {"at least 1W"}},
      {"800 kW", "800", {"`power` takes a power"}},
      {"rollback: platform", "rollback: all", {"`failing-pods` or `platform`"}},
      {"depth: 40%", "depth: 41%", {"from 30% to 40%"}},
      {"depth: 40%", "depth: 29%", {"from 30% to 40%"}},
      {"pulse: 90s", "pulse: 89s", {"at least 3 of `period`"}},
      {"pulse: 90s, depth: 40%", "pulse: 0s", {"`period` would do nothing"}},
      {"period: 30s", "period: 1s", {"at least 2s"}},
      {"from: tenth", "from: tenht", {"did you mean `tenth`?"}},
      {"require: clear, from", "from", {"only with `require: clear`"}},
      {"require: clear, from", "require: true, from", {"`clear`"}},
      {"on_fail: rollback", "on_fail: observe", {"holds nothing up"}},
      {"tolerate: 3%", "tolerate: 100%", {"at most 50%"}},
      {"holdback: 5%", "holdback: 95%", {"at most 50%"}},
      {"2.5x", "1x", {"above 1"}},
      {"2.5x", "5", {"such as 5x"}},
      {"{holdback: 5%, watch: 24h, require: clear, rule_out: 2.5x, usual_gpu_hours: 4e4}", "no", {"takes `off`"}},
      {"      min: -5\n      max: 85.5\n", "", {"needs `min` or `max`"}},
      {"min: -5", "min: 90", {"no answer could pass"}},
      {"max: 85.5", "max: 85%", {"takes a number"}},
      {"every: 1m", "timeout: 1m", {"only with `command`"}},
      {"every: 1m", "command: [x]", {"cannot go together"}},
      {"timeout: 2m", "max: 2", {"only with `query`"}},
      {"name: smoke", "name: heat", {"already a gate named"}},
      {"name: smoke", "name: health", {"podwave's own gates"}},
      {"[bin/smoke, \"{pods}\"]", "bin/smoke now", {"without a shell"}},
      {"bin/smoke", "~/smoke", {"not expanded"}},
      {"command: [bin/smoke, \"{pods}\"], ", "", {"`query` or `command` is missing"}},
      {"deadline: 3d", "deadline: 0s", {"longer than 0s"}},
  }));
  CAPTURE(mistake.to);
  Problems problems;
  parse_policy(replaced(good_gates, mistake.from, mistake.to), "policy.yaml", problems);
  check_only_problem(problems, mistake.said);
}

}  // namespace
}  // namespace podwave::test
