#include <catch2/catch.hpp>

#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view good_policy = R"(format: 1
waves:
  - {name: canary, pods: 1, per: platform, bake: 30m}
  - {name: early, up_to: 2.5%}
  - {name: rest, up_to: 100%}
limits:
  out_of_service: {share: 25%, max: 40}
  failed_pods: 0
staging: after-drain
pod: {min_healthy_gpus: 88%}
gates:
  health: {on_fail: pause}
  links: {on_fail: observe}
  stress: {sustained: 7m, on_fail: pause}
)";

TEST_CASE("a policy loads as written") {
  Problems problems;
  const Policy policy = parse_policy(good_policy, "policy.yaml", problems);
  REQUIRE(listed(problems).empty());
  REQUIRE(policy.waves.size() == 3);
  CHECK(policy.waves[0].name == "canary");
  CHECK(policy.waves[0].pods == 1U);
  CHECK(policy.waves[0].per_platform);
  CHECK(policy.waves[0].bake == 30min);
  CHECK(policy.waves[1].up_to->basis_points == 250);
  CHECK(policy.waves[1].bake == 0s);
  CHECK(policy.out_of_service.limit.of(100) == 25);
  CHECK(policy.out_of_service.limit.of(1400) == 40);
  CHECK(policy.failed_pods.of(1400) == 0);
  CHECK(policy.staging == Staging::after_drain);
  CHECK(policy.min_healthy_gpus.of_rounded_up(72) == 64);
  CHECK(policy.on_fail(Gate::health) == OnFail::pause);
  CHECK(policy.on_fail(Gate::links) == OnFail::observe);
  CHECK(policy.on_fail(Gate::stress) == OnFail::pause);
  CHECK(policy.stress.sustained == 7min);
  CHECK(policy.source == good_policy);
}

TEST_CASE("a policy of only its format is cautious") {
  Problems problems;
  const Policy policy = parse_policy("format: 1", "policy.yaml", problems);
  CHECK(problems.empty());
  CHECK(policy.waves.size() == 4);
  CHECK(policy.out_of_service.limit.of(1400) == 28);
  CHECK(policy.min_healthy_gpus.of_rounded_up(72) == 72);
  CHECK(policy.on_fail(Gate::stress) == OnFail::rollback);
}

TEST_CASE("each mistake in a policy is reported once, with its fix") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"bake: 30m", "bake: 30", {"policy.yaml:3:50: error: a duration needs a unit, such as 30m"}},
      {"bake: 30m", "bake: soon", {"not a duration"}},
      {"format:", "fromat:", {":1:1:", "did you mean `format`?"}},
      {"name: early", "nmae: early", {":4:6:", "did you mean `name`?"}},
      {"name: early", "name: canary", {"already a wave named"}},
      {"name: early, ", "", {"`name` is missing"}},
      {", up_to: 2.5%", "", {"`pods` or `up_to` is missing"}},
      {"up_to: 2.5%", "up_to: 2.5%, pods: 3", {"cannot go together"}},
      {"up_to: 2.5%", "up_to: 2.5%, per: platform", {"only with `pods`"}},
      {"up_to: 2.5%", "up_to: 2.5%, approval: manaul", {"did you mean `manual`?"}},
      {"2.5%", "100%", {":5:", "must rise"}},
      {"2.5%", "2", {"such as 25%"}},
      {"2.5%", "0.001%", {"from 0.01% to 100%"}},
      {"up_to: 100%", "up_to: 90%", {"`up_to: 100%`"}},
      {"up_to: 100%", "pods: 5", {"`up_to: 100%`"}},
      {"pods: 1", "pods: 0", {"from 1 to"}},
      {"{share: 25%, max: 40}", "0", {"from 1 to"}},
      {"{share: 25%, max: 40}", "101%", {"to 100%"}},
      {"{share: 25%, max: 40}", "25% of racks", {"a count such as 4", "25% of gpus"}},
      {"{share: 25%, max: 40}", "", {":7:3:", "empty value"}},
      {"failed_pods: 0", "speed: 5MW/min", {"unknown key `speed`; expected `out_of_service`, "}},
      {"after-drain", "after_drain", {"did you mean `after-drain`?"}},
      {"observe", "ignore", {"expected `observe`, `pause` or `rollback`"}},
      {"7m", "0s", {"longer than 0s"}},
      {"{min_healthy_gpus: 88%}", "88%", {"`key: value` pairs"}},
  }));
  CAPTURE(mistake.to);
  Problems problems;
  parse_policy(replaced(good_policy, mistake.from, mistake.to), "policy.yaml", problems);
  check_only_problem(problems, mistake.said);
}

TEST_CASE("a policy file that is not there is a problem, not an exception") {
  const ScratchFolder folder;
  Problems problems;
  load_policy(folder / "policy.yaml", problems);
  check_only_problem(problems, {"policy.yaml:1:1: error: cannot read", "No such file"});
}

}  // namespace
}  // namespace podwave::test
