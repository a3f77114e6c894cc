#include <algorithm>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "db/verdicts.hpp"
#include "tests/orchestrator/gated_rollout.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Kind = Verdict::Kind;

SampleSite site_with_gate(std::string_view gate) {
  return {small_profile, 4,
          fmt::format("waves: [{{name: canary, pods: 1, per: platform, bake: 52m}}, {{name: rest, up_to: 100%}}]\n"
                      "limits: {{out_of_service: 100%}}\ngates: {{site: [{{name: goodput, {}}}]}}\n",
                      gate)};
}

TEST_CASE("a site's command is asked now and then and after each wave, and its output is kept") {
  GatedRollout rollout{site_with_gate("command: [check, '{rollout}/{wave}', '--pods={pods}'], every: 10m"), {}};
  rollout.answers["check"] = [] { return Finding{.output = "all is well"}; };
  rollout.run_into_bake(0, 53min);
  CHECK(rollout.asked.size() == 7);
  CHECK(std::get<ProgramCall>(rollout.asked.at(0).question).words ==
        std::vector<std::string>{"check", "two/canary", "--pods=" + rollout.plan.pods[0].name});
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
  CHECK(std::get<ProgramCall>(rollout.asked.back().question).words.back() == "--pods=p1,p2,p3,p4");

  db::Database database = rollout.world.open();
  auto kept = database.verdicts().of_rollout(rollout.id);
  std::erase_if(kept, [](const db::StoredVerdict& stored) { return stored.gate != Gate::site; });
  REQUIRE(kept.size() == 3);
  CHECK(kept[2].step == "goodput");
  CHECK(database.verdicts().output_of(kept[2]) == "all is well");
}

TEST_CASE("a site's gate that fails pauses again after a resume, until its cause is mended") {
  GatedRollout rollout{site_with_gate("command: [check]"), {}};
  int status = 1;
  rollout.answers["check"] = [&] { return Finding{.status = status, .output = "goodput is down"}; };
  rollout.world.finish();
  CHECK_THAT(rollout.record().pause_reason, Contains("goodput is down") && Contains("podwave override site --for"));
  rollout.resume();
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::paused);
  CHECK(rollout.count(PodState::updated) == 1);

  status = 0;
  if (GENERATE(false, true)) rollout.world.restart();
  rollout.resume();
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
}

TEST_CASE("no pod is drained after a site's gate has failed, until it passes", "[long]") {
  GatedRollout rollout{{small_profile, 6,
                        "waves: [{name: canary, pods: 1}, {name: rest, up_to: 100%}]\nlimits: {out_of_service: 1}\n"
                        "gates: {site: [{name: goodput, command: [check], every: 1m}]}\n"},
                       {}};
  int status = 0;
  rollout.answers["check"] = [&] { return Finding{.status = status, .output = "goodput is down"}; };
  rollout.world.run_until([&] { return rollout.runs_release(rollout.pod(1)); });
  status = 1;
  rollout.world.finish();
  REQUIRE(rollout.record().state == RolloutState::paused);
  REQUIRE_FALSE(rollout.record().bake_ends);
  const auto drains = [&] { return rollout.world.devices.begun("*", "*drain").size(); };
  if (GENERATE(false, true)) {
    const std::size_t updated = rollout.count(PodState::updated);
    rollout.take_back_and_retry(updated);
    REQUIRE(rollout.count(PodState::updated) == 0);
  }
  const std::size_t drained = drains();
  REQUIRE(drained > 0);

  rollout.resume();
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::paused);
  status = 2;
  rollout.resume();
  rollout.world.run_for(5min);
  if (GENERATE(false, true)) rollout.world.restart();
  rollout.world.run_for(5min);
  CHECK(rollout.verdict(Gate::site).kind == Kind::fail);
  CHECK_THAT(rollout.hold().reason, Contains("goodput to pass, as it has failed") && Contains("exits with 2"));
  CHECK_THAT(rollout.world.holds(rollout.id, rollout.pod(5)).at(0).reason, Contains("goodput to pass"));
  CHECK(drains() == drained);

  status = 0;
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
}

TEST_CASE("the last wave does not end the rollout while a site's gate fails") {
  GatedRollout rollout{site_with_gate("query: goodput, min: 0.9, every: 1d"), {}};
  rollout.answers["goodput"] = [&] {
    return Finding{.series = {{.samples = {{rollout.now(), rollout.runs_release(rollout.pod(3)) ? 0.8 : 0.9}}}}};
  };
  rollout.world.finish();
  CHECK(rollout.count(PodState::updated) == 4);
  CHECK_THAT(rollout.record().pause_reason, Contains("gives 0.8, and must be at least 0.9"));
  rollout.world.ask(rollout.id, Override{Gate::site, 1h});
  rollout.resume();
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
}

TEST_CASE("an undecided site's gate holds the wave, is asked every minute, and pauses after 15") {
  const auto [gate, cause] =
      GENERATE(table<std::string, std::string>({{"command: [check]", "exits with 2"},
                                                {"query: stale, max: 1", "too old"},
                                                {"query: heat, per: node, max: 90", "partial"}}));
  GatedRollout rollout{site_with_gate(gate + ", every: 1d"), {}};
  bool is_broken = false;
  rollout.answers["check"] = [&] { return Finding{.status = is_broken ? 2 : 0}; };
  rollout.answers["stale"] = [&] {
    return is_broken ? Finding{.error = "too old"} : rollout.by_pod([](PodId /*pod*/) { return 0; });
  };
  rollout.answers["heat"] = [&] {
    return rollout.by_node([&](DeviceId node) -> std::optional<double> {
      if (is_broken && node == rollout.node(0, 2)) return std::nullopt;
      return rollout.site.fleet[node].pod == rollout.pod(0) ? 60 : 99;
    });
  };
  rollout.run_into_bake(0, 10min);
  CHECK(rollout.verdict(Gate::site).kind == Kind::pass);
  is_broken = true;
  rollout.world.run_for(50min);
  CHECK_THAT(rollout.hold().reason, Contains("goodput to pass") && Contains(cause));
  CHECK(rollout.hold().until == *rollout.record().bake_ends + 15min);
  rollout.world.finish();
  CHECK(rollout.now() == *rollout.record().bake_ends + 15min);
  CHECK_THAT(rollout.record().pause_reason, Contains("undecided for 15m") && Contains(cause));
  CHECK(rollout.asked.size() == 17);
  CHECK(rollout.count(PodState::updated) == 1);
}

TEST_CASE("a query by pod is put down to the offenders' platform, and the others go on") {
  SampleSite site = site_with_gate("query: errors, per: pod, max: 0, on_fail: rollback");
  std::string other{small_profile};
  site.add_pods(other.replace(other.find("name: small"), 11, "name: other"), 3);
  GatedRollout rollout{std::move(site), {}};
  rollout.answers["errors"] = [&] {
    return rollout.by_pod([&](PodId pod) { return rollout.site.fleet[pod].platform == "other" ? 1 : 0; });
  };
  rollout.world.finish();
  REQUIRE(rollout.record().halts.size() == 1);
  CHECK(rollout.record().halts[0].platform == "other");
  CHECK(rollout.count(PodState::updated) == 4);
  CHECK(rollout.count(PodState::rolled_back) == 1);
}

TEST_CASE("a site's gate that only observes holds nothing up, and a rehearsal does not ask it") {
  const bool is_rehearsal = GENERATE(false, true);
  GatedRollout rollout{site_with_gate(is_rehearsal ? "command: [check]" : "command: [check], on_fail: observe"),
                       {},
                       {.approvals_given = is_rehearsal}};
  rollout.answers["check"] = [] { return Finding{.status = 1}; };
  rollout.world.finish();
  CHECK(rollout.record().state == RolloutState::completed);
  CHECK(rollout.asked.empty() == is_rehearsal);
  if (!is_rehearsal) CHECK_THAT(rollout.history(), Contains("the site's gate goodput fails"));
}

TEST_CASE("with the evidence given, as in a forecast, nothing is asked and no gate has to clear") {
  GatedRollout rollout{{small_profile, 4,
                        "waves: [{name: canary, pods: 1, bake_gpu_hours: 12}, {name: rest, up_to: 100%}]\n"
                        "gates: {site: [{name: goodput, command: [check]}], interruptions: {require: clear},\n"
                        "  performance: {against: not-updated, require: clear}}\n"},
                       {"interruptions", "busy", "performance"}};
  const Request start{
      .rollout = RolloutId{},
      .wish = StartRollout{
          "two", std::make_shared<const Plan>(rollout.plan), {.approvals_given = true, .evidence_given = true}}};
  // That manner is never stored, so the store is one that keeps nothing.
  class Memory : public Store {
   public:
    SiteState load() override { return {}; }
    std::vector<Request> open_requests() override { return std::exchange(requests, {}); }
    void commit(const Decision& decision) override {
      for (const StateChange& change : decision.changes) {
        if (const auto* record = std::get_if<RolloutRecord>(&change)) state = record->state;
      }
    }
    std::vector<Request> requests;
    RolloutState state{};
  } memory;
  memory.requests.push_back(start);
  for (Controller controller{rollout.site.fleet, memory, rollout.world.devices, rollout.world.devices};
       controller.turn();) {
  }
  CHECK(memory.state == RolloutState::completed);
  CHECK(rollout.asked.empty());
}

}  // namespace
}  // namespace podwave::test
