#include "db/baselines.hpp"
#include "orchestrator/forecast.hpp"
#include "plans/planner/plan_file.hpp"
#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

/// Gives the orders that the command line would.
struct Workshop : Scenario {
  using Scenario::Scenario;

  Plan plan_for(Purpose purpose, std::string_view pod_name, const Texts& trays = {}) {
    QuarantineRequest request{site.fleet, site.profiles, site.policy, {{site.pod(pod_name)}}};
    for (const std::string& tray : trays) request.hardware[0].trays.push_back(site.device(tray));
    db::Database database = world.open();
    const PodBaseline baseline =
        db::Baselines{database, site.fleet}.of(site.pod(pod_name), *site.profiles.at("gb300-nvl72"), {});
    Plan made = purpose == Purpose::repair
                    ? make_repair(request, {{site.pod(pod_name), baseline}}, world.devices.devices())
                    : make_quarantine_plan(request, purpose);
    made.seed = ++orders;
    made.forecast = forecast(site.fleet, made, {});
    made.id = digest_of(made);
    return made;
  }

  Texts order(Purpose purpose, std::string_view pod_name, const Texts& trays = {}) {
    const RolloutSnapshot rollout = world.apply(plan_for(purpose, pod_name, trays));
    CHECK(world.devices.jobs_hurt == 0);
    return states_of(rollout);
  }

  /// Leaves p1-c3 in quarantine with the old driver, in an updated pod.
  void lose_tray() {
    rules = {{"p1-c3", "compute.driver", hangs}};
    apply();
    rules.clear();
    REQUIRE(drained() == Texts{"p1-c3"});
  }

  std::uint64_t orders = 0;
};

TEST_CASE("a tray is brought to its pod's baseline and validated while the pod serves") {
  Workshop shop{1};
  shop.lose_tray();
  shop.world.devices.log.clear();
  CHECK(shop.order(Purpose::repair, "p1", {"p1-c3"}) == Texts{"validated"});
  CHECK(shop.world.devices.versions("p1-c*") == Versions{"2"});
  CHECK(shop.drained().empty());
  CHECK(shop.world.open().quarantines().empty());
  for (const auto* step : {"compute.driver", "compute.health", "compute.links", "compute.stress"})
    CHECK(shop.world.devices.begun("p1-c3", step).size() == 1);
  CHECK(shop.world.devices.begun("p1-*", "*").size() == shop.world.devices.begun("p1-c3", "*").size());
  CHECK(shop.world.devices.begun("p1", "pod.bandwidth").empty());
}

TEST_CASE("a tray that fails a gate stays in quarantine, even if the policy only observes that gate") {
  Workshop shop{1, "gates: {health: {on_fail: observe}}"};
  shop.lose_tray();
  shop.rules = {{"p1-c3", "compute.health", one_gpu_short}};
  CHECK(shop.order(Purpose::repair, "p1", {"p1-c3"}) == Texts{"quarantined"});
  CHECK(shop.drained() == Texts{"p1-c3"});
  CHECK(shop.world.open().quarantines().size() == 1);
}

TEST_CASE("a pod whose rollback failed is repaired to what it was found with, and a bad tray stays behind") {
  Workshop shop{1};
  shop.rules = {{"p1-s1", "switch.restart", hangs}};
  REQUIRE(states_of(shop.apply()) == Texts{"quarantined"});
  shop.rules = {{"p1-c5", "compute.health", one_gpu_short}};
  CHECK(shop.order(Purpose::repair, "p1") == Texts{"validated"});
  CHECK(shop.world.devices.versions("*") == Versions{"1"});
  CHECK(shop.drained() == Texts{"p1-c5"});
  CHECK(shop.world.open().quarantines().at(0).device == shop.site.device("p1-c5"));
}

TEST_CASE("hardware that is put in quarantine is drained, and only a repair or an override returns it") {
  Workshop shop{2};
  CHECK(shop.order(Purpose::quarantine, "p1", {"p1-c1"}) == Texts{"quarantined"});
  CHECK(shop.order(Purpose::quarantine, "p2") == Texts{"quarantined"});
  CHECK(shop.drained().size() == 19);
  const RolloutSnapshot rollout = shop.apply();
  CHECK(record_of(rollout, "p1").state == PodState::updated);
  CHECK(record_of(rollout, "p2").state == PodState::skipped);
  CHECK(shop.drained().size() == 19);
  CHECK(shop.order(Purpose::reinstatement, "p2") == Texts{"reinstated"});
  CHECK(shop.drained() == Texts{"p1-c1"});
}

TEST_CASE("hardware that is put in quarantine in mid-update is not returned with its pod") {
  const Texts trays = GENERATE(Texts{"p1-c1"}, Texts{});
  Workshop shop{1};
  shop.world.submit(shop.plan);
  shop.world.run_until([&] { return !shop.world.devices.begun("p1-s1", "switch.restart").empty(); });
  shop.world.submit(shop.plan_for(Purpose::quarantine, "p1", trays));
  shop.world.run_until([&] {
    REQUIRE(shop.world.devices.drained.contains(shop.site.device("p1-c1")));
    return false;
  });
  CHECK(shop.drained().size() == (trays.empty() ? 18 : 1));
}

TEST_CASE("a repair that has waited does nothing to a tray that serves again, or whose baseline has changed") {
  Workshop shop{1};
  shop.order(Purpose::quarantine, "p1", {"p1-c1"});
  const Plan outdated = shop.plan_for(Purpose::repair, "p1", {"p1-c1"});
  shop.apply();
  CHECK_THAT(shop.world.apply(outdated).pods[0].note, Contains("baseline has changed"));

  const Plan repeated = shop.plan_for(Purpose::repair, "p1", {"p1-c1"});
  shop.order(Purpose::repair, "p1", {"p1-c1"});
  shop.world.devices.log.clear();
  CHECK_THAT(shop.world.apply(repeated).pods[0].note, Contains("not in quarantine"));
  CHECK(shop.world.devices.log.empty());
}

TEST_CASE("a pod is not taken back without a tray that has been repaired to the new release since") {
  Workshop shop{1};
  shop.lose_tray();
  shop.order(Purpose::repair, "p1", {"p1-c3"});
  shop.world.ask(shop.world.open().rollouts().front().id, Recall{});
  shop.world.run();
  CHECK(shop.world.devices.versions("*") == Versions{"1"});
}

TEST_CASE("the repair system hears of each quarantine, and a later controller tells it what an earlier could not") {
  Workshop shop{1};
  shop.site.fleet.hooks[Moment::on_quarantine] = {{"tell"}};
  Texts told;
  shop.lose_tray();
  CHECK_FALSE(shop.world.open().quarantines().at(0).was_told);
  shop.world.devices.answer = [&](const Inquiry& inquiry) {
    const auto& call = std::get<RepairCall>(inquiry.question);
    told.push_back(shop.site.fleet[call.device.value()].name + ": " + call.reason);
    return Finding{};
  };
  shop.world.run();
  shop.world.run();
  CHECK(told == Texts{"p1-c3: compute.driver failed: it hangs"});
}

TEST_CASE("a tray is drained at once, even if its pod is held, or a visit stays on it for a late tray") {
  Workshop shop{1};
  shop.world.devices.delay = [&](const Action& action) -> Duration {
    return action.device == shop.site.device("p1-c9") && action.step->name == "compute.health" ? 5h : 0h;
  };
  shop.world.submit(shop.plan);
  shop.world.run_for(2h);
  REQUIRE(shop.drained() == Texts{"p1-c9"});
  shop.world.ask({}, Steer{Steer::Verb::hold, {PodId{0}}});
  shop.world.submit(shop.plan_for(Purpose::quarantine, "p1", {"p1-c1"}));
  shop.world.run_for(1min);
  CHECK(shop.drained() == Texts{"p1-c1", "p1-c9"});
  shop.world.finish();
  CHECK(shop.drained() == Texts{"p1-c1"});
}

TEST_CASE("a repair under way does not undo a newer quarantine") {
  Workshop shop{1};
  shop.order(Purpose::quarantine, "p1");
  shop.world.submit(shop.plan_for(Purpose::repair, "p1"));
  shop.world.run_for(5min);
  shop.world.submit(shop.plan_for(Purpose::quarantine, "p1", {"p1-c3"}));
  shop.world.finish();
  CHECK(shop.drained().size() == 18);
  CHECK(shop.world.open().quarantines().size() == 2);
}

}  // namespace
}  // namespace podwave::test
