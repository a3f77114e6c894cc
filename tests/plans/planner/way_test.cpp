#include <fmt/core.h>

#include "plans/planner/plan_checker.hpp"
#include "plans/planner/plan_file.hpp"
#include "plans/planner/quarantine_plans.hpp"
#include "tests/orchestrator/ruled_site.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

const std::string bmc = "compute.bmc";
const std::string driver = "compute.driver";
const std::string switch_os = "switch.os";

/// "LEG COMPONENT FROM>TO" for each change.
Texts way_of(const Plan& plan, std::string_view device) {
  Texts way;
  for (const PlannedPod& pod : plan.pods) {
    const auto planned = std::ranges::find(pod.devices, device, &PlannedDevice::name);
    if (planned == pod.devices.end()) continue;
    for (const ChangeId id : planned->changes) {
      const Change& change = plan.changes[id.index()];
      const Target& target = plan.target_of(id);
      way.push_back(
          fmt::format("{} {} {}>{}", change.leg, target.component, change.found[0], target.wanted_versions()[0]));
    }
  }
  return way;
}

std::optional<std::string> broken_rule(const RuledSite& site, const Plan& plan) {
  std::map<DeviceId, std::vector<ChangeId>> changes;
  for (const PlannedDevice& device : plan.pods[0].devices) changes[site.device(device.name)] = device.changes;
  return find_broken_rule(site.fleet, plan, plan.pods[0], changes, site.observations);
}

Plan rollback_to_zero(RuledSite& site) {
  site.start_on("*", "BMC", "2");
  site.release.targets = {site.at(bmc, "0")};
  return make_rollback(site.request(), site.observations);
}

TEST_CASE("only devices that need a stepping stone take it, and all else waits for the last leg") {
  RuledSite site{2};
  site.start_on("p1-c1", "BMC", "0");
  site.add_stone(bmc, {"0"}, "1");
  const Plan plan = site.plan();
  CHECK(way_of(plan, "p1-c1") == Texts{"0 compute.bmc 0>1", "1 compute.bmc 1>2", "1 compute.driver 1>2"});
  CHECK(way_of(plan, "p1-c2") == Texts{"1 compute.bmc 1>2", "1 compute.driver 1>2"});
  CHECK(way_of(plan, "p1-s1") == Texts{"1 switch.os 1>2"});
  CHECK(way_of(plan, "p2-c1") == Texts{"0 compute.bmc 1>2", "0 compute.driver 1>2"});
  CHECK(find_flaws(plan).empty());
  CHECK(write_plan(read_plan(write_plan(plan), "plan")) == write_plan(plan));
}

TEST_CASE("a stepping stone on the way up is not forced, whatever its own release allows") {
  RuledSite site;
  site.start_on("*", "BMC", "0");
  Target stone = site.at(bmc, "1");
  stone.downgrade = true;
  site.add(SteppingStone{site.runs(bmc, {"0"}), {stone}});
  const Plan plan = site.plan();
  CHECK_FALSE(plan.target_of(plan.pods[0].devices[0].changes[0]).downgrade);
}

TEST_CASE("a canary tries each stepping stone") {
  RuledSite site{8};
  site.start_on("p5-c1", "BMC", "0");
  site.add_stone(bmc, {"0"}, "1");
  CHECK(site.plan(site.request(GENERATE(1U, 2U, 3U))).pods.front().name == "p5");
}

TEST_CASE("stepping stones chain, in whatever order they are written, and are taken backwards too") {
  RuledSite site;
  const bool is_far_one_first = GENERATE(false, true);
  if (is_far_one_first) site.add_stone(bmc, {"0*"}, "1");
  site.add_stone(bmc, {"0"}, "0.5");
  if (!is_far_one_first) site.add_stone(bmc, {"0*"}, "1");
  site.keep_only({bmc});
  site.start_on("*", "BMC", "0");
  SECTION("forwards") {
    CHECK(way_of(site.plan(), "p1-c1") == Texts{"0 compute.bmc 0>0.5", "1 compute.bmc 0.5>1", "2 compute.bmc 1>2"});
  }
  SECTION("no further than the release") {
    site.release.targets = {site.at(bmc, "0.5")};
    CHECK(way_of(site.plan(), "p1-c1") == Texts{"0 compute.bmc 0>0.5"});
  }
  SECTION("backwards") {
    const Plan plan = rollback_to_zero(site);
    CHECK(way_of(plan, "p1-c1") == Texts{"0 compute.bmc 2>1", "1 compute.bmc 1>0.5", "2 compute.bmc 0.5>0"});
    CHECK(std::ranges::all_of(plan.previous, &Target::downgrade));
  }
}

TEST_CASE("stepping stones that give no one way are refused") {
  RuledSite site;
  site.start_on("*", "BMC", "0");
  site.add_stone(bmc, {"0"}, "1");
  SECTION("a fork") {
    site.add_stone(bmc, {"0"}, "1.5");
    CHECK_THROWS_WITH(site.plan(), Contains("p1: there is no way: two stepping stones apply"));
  }
  SECTION("a circle") {
    site.add_stone(bmc, {"1"}, "0");
    CHECK_THROWS_WITH(site.plan(), Contains("lead in a circle"));
  }
}

TEST_CASE("versions that need each other go in one leg, and a rollback keeps them together") {
  RuledSite site;
  site.add_need(driver, "2", bmc, {"2"});
  site.add_need(bmc, "2", driver, {"2"});
  const Plan plan = site.plan();
  CHECK(way_of(plan, "p1-c1") == Texts{"0 compute.bmc 1>2", "0 compute.driver 1>2"});
  CHECK(plan.changes[plan.pods[0].devices[0].changes[1].index()].keeps_up_with_firmware);
}

TEST_CASE("a state between two legs must meet the rules too") {
  RuledSite site;
  site.start_on("*", "BMC", "0");
  site.start_on("*", "driver", "0");
  site.add_stone(bmc, {"0"}, "1");
  site.add_need(bmc, "1", driver, {"1", "2"});
  SECTION("so the driver goes early") {
    CHECK(way_of(site.plan(), "p1-c1") == Texts{"0 compute.bmc 0>1", "1 compute.bmc 1>2", "0 compute.driver 0>2"});
  }
  SECTION("or there is no way, and both rules are named") {
    site.add_need(driver, "2", bmc, {"2"});
    CHECK_THROWS_WITH(site.plan(), Contains("every order breaks a rule") && Contains("would have BMC 1, driver 0") &&
                                       Contains("would have driver 2, BMC 1") &&
                                       Contains("rules.yaml:7: it was tried"));
  }
}

TEST_CASE("a release that would end outside the rules is refused, for the pods where it would") {
  RuledSite site{2};
  site.keep_only({driver});
  site.start_on("p2-c3", "BMC", "0");
  site.add_need(driver, "2", bmc, {"1", "2"});
  CHECK_THROWS_WITH(
      site.plan(),
      Contains("p2: there is no way: at the end, a compute device would have driver 2, BMC 0") && !Contains("p1"));
}

TEST_CASE("a rule can tie trays to their pod's switches") {
  RuledSite site;
  site.add_need(driver, "2", switch_os, {"2"});
  CHECK(way_of(site.plan(), "p1-s1") == Texts{"0 switch.os 1>2"});
  site.keep_only({driver});
  CHECK_THROWS_WITH(site.plan(), Contains("a switch device would have OS 1"));
}

TEST_CASE("a rule that is broken already bars neither its repair nor other work") {
  RuledSite site;
  site.start_on("*", "BMC", "0");
  site.add_stone(bmc, {"0"}, "1");
  site.add_need(driver, "1", bmc, {"2"});
  site.keep_only({GENERATE(as<std::string>{}, "compute.bmc", "switch.os")});
  CHECK(site.plan().pods.size() == 1);
}

TEST_CASE("what a release says nothing of is unknown afterwards, and meets no rule") {
  RuledSite site;
  for (auto& [device, seen] : site.observations) seen.inventory["ERoT"] = "7";
  site.add(Compatibility{{site.runs(driver, {"2"})}, {{bmc, "ERoT", {"7"}}}});
  CHECK_THROWS_WITH(site.plan(), Contains("ERoT unknown"));
  site.keep_only({driver});
  CHECK(site.plan().pods.size() == 1);
}

TEST_CASE("an order puts components into legs of their own, and a rollback's go the other way") {
  RuledSite site;
  site.add(Precedence{switch_os, bmc});
  const Plan plan = site.plan();
  CHECK(way_of(plan, "p1-s1") == Texts{"0 switch.os 1>2"});
  CHECK(way_of(plan, "p1-c1") == Texts{"1 compute.bmc 1>2", "1 compute.driver 1>2"});
  CHECK(way_of(make_rollback(site.request(), site.observations), "p1-s1") == Texts{"1 switch.os 1>2"});

  site.add_need(switch_os, "2", bmc, {"2"});
  CHECK_THROWS_WITH(site.plan(), Contains("switch.os goes before compute.bmc") && Contains("would have BMC 1"));
}

TEST_CASE("a one-way step has no way back, and is not taken in reverse") {
  RuledSite site;
  site.start_on("p1-c1", "BMC", "0");
  const bool is_only_to_zero = GENERATE(false, true);
  site.add(OneWay{site.runs(bmc, {"2"}), is_only_to_zero ? Texts{"0"} : Texts{}});
  const Plan plan = site.plan();
  const auto first_change = [&](std::size_t device) { return plan.pods[0].devices[device].changes[0]; };
  CHECK(plan.way_back_of(first_change(0)) == nullptr);
  CHECK_THAT(plan.changes[first_change(0).index()].dead_end, Contains("cannot go back"));
  CHECK((plan.way_back_of(first_change(1)) != nullptr) == is_only_to_zero);
  CHECK_THROWS_WITH(rollback_to_zero(site), Contains("compute.bmc (BMC) 2 cannot go back"));
}

TEST_CASE("a stepping stone opens no way round a one-way rule") {
  RuledSite site;
  site.start_on("*", "BMC", "0");
  site.add_stone(bmc, {"0"}, "1");
  site.add(OneWay{site.runs(bmc, {"2"}), {"0"}});
  const Plan plan = site.plan();
  CHECK(plan.way_back_of(plan.pods[0].devices[0].changes[1]) == nullptr);
  CHECK_THROWS_WITH(rollback_to_zero(site), Contains("cannot go back to 0"));
}

TEST_CASE("a repair does not go back over a one-way step that a rollout took, but may go ahead") {
  RuledSite site;
  site.add(OneWay{site.runs(bmc, {"2"})});
  const QuarantineRequest request{site.fleet, site.profiles, site.policy, {{site.pod("p1")}}, site.plan().rules};
  site.start_on("*", "BMC", "2");
  const auto repair_to = [&](const std::string& version) {
    return make_repair(request, {{site.pod("p1"), {{site.at(bmc, version)}}}}, site.observations);
  };
  CHECK_THROWS_WITH(repair_to("1"), Contains("cannot go back to 1"));
  CHECK(way_of(repair_to("3"), "p1-c1") == Texts{"0 compute.bmc 2>3"});
}

TEST_CASE("a repair that cannot read a version does not force a stepping stone over a one-way step") {
  RuledSite site;
  site.add_stone(driver, {"0"}, "1");
  site.add(OneWay{site.runs(driver, {"2"})});
  Observation& seen = site.observations.at(site.device("p1-c1"));
  seen.state = Observation::State::incomplete;
  seen.inventory.erase("driver");
  const QuarantineRequest request{site.fleet, site.profiles, site.policy, {{site.pod("p1")}}, site.release.rules};
  CHECK_THROWS_WITH(make_repair(request, {{site.pod("p1"), {{site.at(driver, "2")}}}}, site.observations),
                    Contains("not known whether compute.driver needs its stepping stone"));
}

TEST_CASE("a banned version is no target, no stepping stone and no way back") {
  const auto banning = [](std::string_view version) {
    RuledSite site{1,
                   fmt::format("banned: [{{component: compute.bmc, versions: ['{}'], because: it leaks}}]", version)};
    site.start_on("*", "BMC", "0");
    site.add_stone(bmc, {"0"}, "1");
    return site;
  };
  CHECK_THROWS_WITH(banning("2*").plan(), Contains("the policy bans compute.bmc 2 (it leaks)"));
  CHECK_THROWS_WITH(banning("1").plan(), Contains("which is a stepping stone"));
  RuledSite site = banning("0");
  const Plan plan = site.plan();
  CHECK(plan.way_back_of(plan.pods[0].devices[0].changes[0]) == nullptr);
  CHECK(std::ranges::count(plan.previous, "v0", &Target::release) == 0);
  CHECK_THROWS_WITH(rollback_to_zero(site), Contains("the policy bans compute.bmc 0"));
}

TEST_CASE("a ban can name a package, and one that names nothing known is refused") {
  CHECK_THROWS_WITH(RuledSite(1, "banned: [{component: compute.driver, versions: driver=2}]").plan(), Contains("bans"));
  CHECK_THROWS_WITH(RuledSite(1, "banned: [{component: compute.drivr, versions: 2}]").plan(),
                    Contains("compute.driver"));
  CHECK(RuledSite(1, "banned: [{component: compute.driver, versions: 2, platform: helios}]").plan().pods.size() == 1);
}

TEST_CASE("the checker objects to a way that skips a stone, breaks an order or passes a forbidden state") {
  RuledSite site;
  site.start_on("*", "BMC", "0");
  site.add_stone(bmc, {"0"}, "1");
  site.add_need(driver, "2", bmc, {"2"});
  site.add(Precedence{switch_os, driver});
  Plan plan = site.plan();
  REQUIRE_FALSE(broken_rule(site, plan));
  auto& tray = plan.pods[0].devices[0].changes;
  SECTION("a stone") {
    tray.erase(tray.begin());
    CHECK_THAT(broken_rule(site, plan).value(), Contains("another way"));
  }
  SECTION("an order") {
    plan.changes[plan.pods[0].devices[3].changes[0].index()].leg = 1;
    CHECK_THAT(broken_rule(site, plan).value(), Contains("goes before"));
  }
  SECTION("a state") {
    plan.changes[tray[2].index()].leg = 0;
    CHECK_THAT(broken_rule(site, plan).value(), Contains("would have driver 2, BMC 1"));
  }
}

TEST_CASE("a spare that is far behind is repaired through the stepping stone") {
  RuledSite site;
  site.start_on("p1-c2", "BMC", "0");
  site.add_stone(bmc, {"0"}, "1");
  const QuarantineRequest request{
      site.fleet, site.profiles, site.policy, {{site.pod("p1"), {site.device("p1-c2")}}}, site.release.rules};
  const Plan plan = make_repair(request, {{site.pod("p1"), {{site.at(bmc, "2")}}}}, site.observations);
  CHECK(way_of(plan, "p1-c2") == Texts{"0 compute.bmc 0>1", "1 compute.bmc 1>2"});
}

}  // namespace
}  // namespace podwave::test
