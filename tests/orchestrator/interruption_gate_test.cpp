#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "db/verdicts.hpp"
#include "tests/orchestrator/gated_rollout.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Kind = Verdict::Kind;
constexpr Gate interruptions_gate = Gate::interruptions;

/// Two canaries among 20 pods of three nodes.
SampleSite site_with(std::string_view rule, std::string_view more = "") {
  return {small_profile, 20,
          fmt::format("waves: [{{name: canary, pods: 2, bake: 3h}}, {{name: rest, up_to: 100%}}]\n"
                      "limits: {{out_of_service: 100%}}\ngates: {{performance: off, interruptions: {{{}}}, {}}}\n",
                      rule, more)};
}

/// The first so many nodes of the pods from `first` on, six minutes apart and from now on.
void interrupt(GatedRollout& rollout, std::size_t first, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    rollout.events.push_back(
        {rollout.node(first + index / 3, index % 3), rollout.now() + 6min * static_cast<int>(index + 1)});
  }
}

TEST_CASE("interruptions on updated pods pause the rollout, also after a restart and a resume, until an override") {
  GatedRollout rollout{site_with("on_fail: pause", "false_halts: 2.5%"), {"interruptions"}};
  rollout.run_into_bake(0, 10min);
  interrupt(rollout, 0, 3);
  rollout.world.run_for(14min);
  CHECK(rollout.verdict(interruptions_gate).kind == Kind::undecided);
  rollout.world.restart();
  rollout.world.finish();
  const auto weighed = rollout.snapshot().interruptions;
  REQUIRE(weighed.size() == 3);
  CHECK(weighed[0].updated_share.value() == Approx(6.0 / 60));
  CHECK(weighed[2].updated_share.value() == Approx(4.0 / 58));
  CHECK(rollout.record().paused_by_gate.value().gate == "interruptions");
  CHECK_THAT(rollout.record().pause_reason, Contains("3 of 3 interruptions") &&
                                                Contains("podwave override interruptions --for") &&
                                                Contains("podwave abort") && Contains("podwave rollback --all"));

  rollout.world.restart();
  rollout.resume();
  CHECK(rollout.record().state == RolloutState::paused);
  CHECK(rollout.count(PodState::updated) == 2);

  rollout.world.ask(rollout.id, Override{interruptions_gate, 1h});
  rollout.resume();
  interrupt(rollout, 2, 9);
  rollout.world.run_for(59min);
  CHECK(rollout.record().state == RolloutState::running);
  CHECK(rollout.figure(interruptions_gate, "e_value") < 20);
  rollout.world.run_for(2min);
  CHECK(rollout.record().state == RolloutState::paused);

  rollout.world.ask(rollout.id, Override{interruptions_gate, 24h});
  rollout.resume();
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
  CHECK(rollout.verdict(interruptions_gate).kind == Kind::fail);
}

TEST_CASE("a failing interruptions gate only tells, or takes the updated pods back, as the policy says") {
  const bool rolls_back = GENERATE(false, true);
  GatedRollout rollout{site_with(rolls_back ? "on_fail: rollback" : "on_fail: observe"), {"interruptions"}};
  rollout.run_into_bake(0, 10min);
  interrupt(rollout, 0, 3);
  rollout.world.finish();
  CHECK_THAT(rollout.history(), Contains("interruptions on small fails"));
  CHECK(rollout.world.devices.versions("*") == std::set<std::string>{rolls_back ? "1" : "2"});
  CHECK(rollout.count(PodState::rolled_back) == (rolls_back ? 2 : 0));
}

TEST_CASE("an undecided gate opens the next wave and says what is ruled out, and idle polls write nothing") {
  GatedRollout rollout{site_with(""), {"interruptions"}};
  rollout.run_into_bake(0, 10min);
  interrupt(rollout, 2, 5);
  rollout.world.run_for(40min);
  const std::size_t asked = rollout.asked.size();
  Engine engine{rollout.site.fleet, rollout.world.open().load()};
  std::vector<Input> inputs;
  std::size_t polls = 0;
  for (Instant at = rollout.now(); at < rollout.now() + 10min; at += 30s) {
    const Decision decision = engine.step(std::exchange(inputs, {}), at);
    CHECK(decision.changes.empty());
    CHECK(decision.events.empty());
    for (const Inquiry& inquiry : decision.inquiries) {
      Finding finding = rollout.world.devices.answer(inquiry);
      finding.id = inquiry.id;
      inputs.emplace_back(std::move(finding));
      ++polls;
    }
  }
  CHECK(polls == 10);
  // The first half hour that was read is stored, and only its last 5 minutes are read again.
  const Instant since = std::get<PastValues>(rollout.asked.at(asked).question).since;
  CHECK(since >= *rollout.snapshot().pods[0].returned + 29min);
  CHECK(since <= *rollout.snapshot().pods[0].returned + 31min);

  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
  CHECK(rollout.verdict(interruptions_gate).kind == Kind::undecided);
  CHECK_THAT(rollout.history(), Contains("after wave canary, interruptions on small: undecided (0 of 5") &&
                                    Contains("x the interruptions or more is ruled out"));
}

TEST_CASE("imported events may come late, count by the groups of their time, and count once") {
  GatedRollout rollout{site_with("holdback: 10%, watch: 10h"), {}};
  rollout.run_into_bake(0, 1h);
  CHECK_THAT(rollout.verdict(interruptions_gate).detail,
             Contains("no source") && Contains("podwave interruptions import"));
  const Instant baking = rollout.now();
  rollout.run_into_bake(1, 1h);
  const RolloutSnapshot done = rollout.snapshot();
  const ReportInterruptions report{{{rollout.node(3), rollout.now()},
                                    {rollout.node(4), baking, "train"},
                                    {rollout.node(5), baking + 1min, "train"},
                                    {rollout.node(6), *done.pods[6].drained + 1min},
                                    {rollout.node(0), *done.pods[0].returned + 4min},
                                    {rollout.node(7), done.record.started}}};
  CHECK_THAT(rollout.world.ask(rollout.id, report).text, Contains("2 counted, 1 of a") && Contains("3 outside"));
  rollout.world.restart();
  CHECK_THAT(rollout.world.ask(rollout.id, report).text, Contains("0 counted, 3 of a"));
  const auto weighed = rollout.snapshot().interruptions;
  REQUIRE(weighed.size() == 3);
  CHECK_FALSE(weighed[0].hit_updated);
  CHECK(weighed[0].updated_share.value() == Approx(6.0 / 60));
  CHECK(weighed[2].hit_updated);
  CHECK(weighed[2].updated_share.value() == Approx(52.0 / 58));
  CHECK(rollout.asked.empty());
}

TEST_CASE("GPUs are weighed by how busy they were just before an event") {
  GatedRollout rollout{site_with(""), {"interruptions", "busy"}};
  std::optional<Instant> crash;
  rollout.answers["busy"] = [&] {
    return rollout.by_node([&](DeviceId node) {
      if (crash && rollout.now() >= *crash) return 0.0;
      return rollout.site.fleet[node].pod == rollout.pod(0) ? 0.25 : 1.0;
    });
  };
  rollout.run_into_bake(0, 10min);
  interrupt(rollout, 2, 1);
  crash = rollout.events[0].at - 1min;
  rollout.world.run_for(10min);
  CHECK(rollout.snapshot().interruptions.at(0).updated_share.value() == Approx(3.75 / 57.75));
}

TEST_CASE("require: clear holds the wave until the regression is ruled out, and pauses at its deadline") {
  GatedRollout rollout{site_with("require: clear, rule_out: 5x", "deadline: 4h"), {"interruptions"}};
  rollout.run_into_bake(0, 4h);
  const Hold hold = rollout.hold();
  CHECK_THAT(hold.reason, Contains("interruptions on small to clear"));
  CHECK(hold.until == *rollout.record().bake_ends + 4h);
  rollout.world.finish();
  CHECK_THAT(rollout.record().pause_reason, Contains("must clear") && Contains("has not within 4h"));
  CHECK(rollout.count(PodState::updated) == 2);

  // These happen while no controller runs.
  interrupt(rollout, 2, 9);
  rollout.world.devices.drop_actions();
  rollout.world.devices.wait(rollout.now() + 1h);
  rollout.world.restart();
  rollout.resume();
  rollout.world.finish();
  CHECK(rollout.verdict(interruptions_gate).kind == Kind::pass);
  CHECK_THAT(rollout.verdict(interruptions_gate).detail, Contains("silent cannot be told from a healthy one"));
  CHECK(rollout.record().state == RolloutState::completed);
}

TEST_CASE("a query that fails is told, and what it missed is read when it works again") {
  GatedRollout rollout{site_with(""), {"interruptions"}};
  rollout.run_into_bake(0, 10min);
  rollout.answers["interruptions"] = [] { return Finding{.error = "connection refused"}; };
  interrupt(rollout, 2, 2);
  rollout.world.run_for(1h);
  CHECK_THAT(rollout.verdict(interruptions_gate).detail, Contains("connection refused"));
  rollout.answers.clear();
  rollout.world.run_for(2min);
  CHECK_THAT(rollout.verdict(interruptions_gate).detail, Contains("0 of 2 interruptions") && !Contains("refused"));
}

TEST_CASE("updated nodes that report nothing do not clear the interruptions gate") {
  GatedRollout rollout{site_with(""), {"interruptions", "busy"}};
  const bool are_silent = GENERATE(false, true);
  rollout.answers["busy"] = [&] {
    return rollout.by_node([&](DeviceId node) {
      return are_silent && rollout.runs_release(rollout.site.fleet[node].pod) ? std::nullopt : std::optional{1.0};
    });
  };
  rollout.run_into_bake(0, 10min);
  interrupt(rollout, 2, 12);
  rollout.world.run_for(80min);
  const Verdict verdict = rollout.verdict(interruptions_gate);
  CHECK(verdict.kind == (are_silent ? Kind::undecided : Kind::pass));
  CHECK(Contains("silent, and so left out: 6 updated nodes").match(verdict.detail) == are_silent);
}

TEST_CASE("a watch does not end on unread interruptions, though other waves go on", "[long]") {
  GatedRollout rollout{site_with("holdback: 10%, watch: 2h"), {"interruptions"}};
  rollout.answers["interruptions"] = [] { return Finding{.error = "connection refused"}; };
  rollout.run_into_bake(1, 2h + 5min);
  CHECK_THAT(rollout.history(), Contains("after wave canary") && Contains("events are unread"));
  CHECK_THAT(rollout.hold().reason, Contains("interruptions to be read") && Contains("connection refused"));
  rollout.world.finish();
  CHECK_THAT(rollout.record().pause_reason, Contains("has failed for 15m: connection refused"));
  CHECK(rollout.now() == *rollout.record().bake_ends + 15min);

  if (GENERATE(false, true)) rollout.world.restart();
  rollout.resume();
  rollout.world.run_for(10min);
  CHECK(rollout.record().state == RolloutState::running);
  CHECK(rollout.count(PodState::updated) == 18);

  if (GENERATE(false, true)) {
    rollout.answers.clear();
  } else {
    rollout.world.ask(rollout.id, Override{interruptions_gate, 1h});
  }
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
}

TEST_CASE("a new controller reads interruptions on from where the last had got to, and misses none") {
  GatedRollout rollout{site_with(""), {"interruptions"}};
  rollout.run_into_bake(0, 2h);
  const Instant stopped = rollout.now();
  interrupt(rollout, 2, 2);
  rollout.world.devices.drop_actions();
  rollout.world.devices.wait(stopped + 30min);
  rollout.asked.clear();
  rollout.world.restart();
  rollout.world.run_for(2min);
  const Instant since = std::get<PastValues>(rollout.asked.at(0).question).since;
  CHECK(since >= stopped - 36min);
  CHECK(since < stopped);
  CHECK(rollout.snapshot().interruptions.size() == 2);
}

TEST_CASE("a tripped interruptions gate stays enforced when its pods are taken back and retried") {
  GatedRollout rollout{site_with(""), {"interruptions"}};
  rollout.run_into_bake(0, 10min);
  interrupt(rollout, 0, 3);
  rollout.world.finish();
  rollout.take_back_and_retry(2);
  if (GENERATE(false, true)) rollout.world.restart();
  rollout.resume();
  rollout.world.finish();
  CHECK(rollout.record().paused_by_gate.value().gate == "interruptions");
  CHECK(rollout.world.devices.versions("*") == std::set<std::string>{"1"});
}

TEST_CASE("an interruptions verdict is kept with the last reply that had series") {
  GatedRollout rollout{site_with(""), {"interruptions"}};
  rollout.run_into_bake(0, 10min);
  rollout.answers["interruptions"] = [&] {
    Finding finding =
        rollout.by_node([&](DeviceId node) { return node == rollout.node(2) ? std::optional{1.0} : std::nullopt; });
    finding.output = "one node";
    return finding;
  };
  rollout.world.run_for(2min);
  rollout.answers.clear();
  rollout.world.finish();
  db::Database database = rollout.world.open();
  auto kept = database.verdicts().of_rollout(rollout.id);
  std::erase_if(kept, [](const db::StoredVerdict& stored) { return stored.gate != interruptions_gate; });
  CHECK(database.verdicts().output_of(kept.at(1)) == "one node");
}

TEST_CASE("each platform is tested by itself with its part of the false halts, and a halted one holds no wave") {
  SampleSite site{small_profile, 20,
                  "waves: [{name: canary, pods: 2, per: platform, bake: 3h}, {name: rest, up_to: 100%}]\n"
                  "limits: {out_of_service: 100%}\ngates: {interruptions: {on_fail: rollback}}\n"};
  std::string other{small_profile};
  site.add_pods(other.replace(other.find("name: small"), 11, "name: other"), 4);
  GatedRollout rollout{std::move(site), {"interruptions"}};
  rollout.run_into_bake(0, 10min);
  for (std::size_t position = 0; position < 4; ++position) {
    if (rollout.plan.pods[position].platform == "small") interrupt(rollout, position, 2);
  }
  rollout.world.finish();
  const RolloutRecord record = rollout.record();
  REQUIRE(record.halts.size() == 1);
  CHECK(record.halts[0].platform == "small");
  CHECK_THAT(record.halts[0].reason, Contains("the limit is 80"));
  CHECK(rollout.count(PodState::updated) == 4);
  CHECK(rollout.count(PodState::rolled_back) == 2);
}

}  // namespace
}  // namespace podwave::test
