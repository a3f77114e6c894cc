#include "db/baselines.hpp"

#include "db/readings.hpp"
#include "plans/planner/plan_file.hpp"
#include "plans/rules.hpp"
#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {
namespace {

constexpr std::string_view brisk = "waves: [{name: canary, pods: 1, bake: 1m}, {name: rest, up_to: 100%}]";

/// "compute.bmc 2", with a question mark if that is only what it was found with.
Texts baseline_of(const World& world, const SampleSite& site, std::string_view pod) {
  db::Database database = world.open();
  Texts texts;
  for (const db::BaselinePart& part :
       db::Baselines{database, site.fleet}.parts_of(site.pod(pod), *site.profiles.at("small"))) {
    const Target& target = *part.targets.front();
    texts.push_back(join(Texts{target.component, target.wanted_versions().front()}, " ") + (part.was_found ? "?" : ""));
  }
  return texts;
}

Plan made_now(Plan plan, const World& world) {
  plan.created = world.devices.now();
  plan.id = digest_of(plan);
  return plan;
}

TEST_CASE("baselines: a pod that a plan finds current has its release, until an earlier rollout takes it back") {
  SampleSite site{small_profile, 2, brisk};
  site.keep_only({"compute.bmc"});
  World world{site};
  PlanRequest only_first = site.request();
  only_first.pods = {site.pod("p1")};
  const RolloutId first = world.apply(site.plan(only_first)).record.id;
  CHECK(baseline_of(world, site, "p2").empty());

  site.start_on("p1-*", "BMC", "2");
  for (Target& target : site.release.targets) target.release = "two-again";
  const Plan second = made_now(site.plan(), world);
  REQUIRE(second.current == Texts{"p1"});
  world.apply(second);
  {
    db::Database database = world.open();
    const PodBaseline baseline = db::Baselines{database, site.fleet}.of(site.pod("p1"), *site.profiles.at("small"), {});
    CHECK(baseline.targets.at(0).release == "two-again");
    CHECK(baseline.rollouts == std::set{first});
  }

  world.ask(first, Recall{});
  world.finish();
  REQUIRE(world.devices.versions("p1-c*") == Versions{"1"});
  CHECK(baseline_of(world, site, "p1") == Texts{"compute.bmc 1?"});
  CHECK(baseline_of(world, site, "p2") == Texts{"compute.bmc 2"});
}

TEST_CASE("baselines: what a pod was found with is not its stepping stone") {
  SampleSite site{small_profile, 1, brisk};
  site.keep_only({"compute.bmc"});
  Plan plan = site.plan();
  plan.previous.push_back(plan.previous.at(0));
  plan.previous.back().expect.front().versions = {"1.5"};
  const std::size_t stone = plan.previous.size() - 1;
  plan.changes.at(0).stone = stone;
  plan.changes.push_back({.found = {"1.5"}, .way_back = stone, .leg = 1});
  for (PlannedDevice& device : plan.pods.at(0).devices) {
    if (!device.changes.empty()) device.changes = {ChangeId{plan.changes.size() - 1}, ChangeId{0}};
  }
  World world{site};
  world.ask(world.submit(made_now(plan, world)), Steer{Steer::Verb::pause});
  CHECK(baseline_of(world, site, "p1") == Texts{"compute.bmc 1?"});
}

TEST_CASE("baselines: a release that serving trays run is known with all of its variants") {
  SampleSite site{small_profile, 1, brisk};
  site.keep_only({"compute.bmc"});
  site.release.targets.at(0).match = {{"manufacturer", "Dell"}};
  site.release.targets.push_back(site.release.targets.at(0));
  site.release.targets.back().match = {{"manufacturer", "HPE"}};
  site.release.targets.back().expect.front().versions = {"20"};
  for (auto& [device, seen] : site.observations) seen.traits["manufacturer"] = "Dell";
  World world{site};
  world.apply(site.plan());

  db::Database database = world.open();
  const db::Baselines baselines{database, site.fleet};
  const Observation dell{.inventory = {{"BMC", "2"}}, .traits = {{"manufacturer", "Dell"}}};
  Observation hpe{.inventory = {{"BMC", "20"}}, .traits = {{"manufacturer", "HPE"}}};
  CHECK(baselines.known_targets("small", "compute.bmc", {&dell, &hpe}).size() == 2);
  CHECK(baselines.known_targets("small", "compute.bmc", {}).empty());
  hpe.inventory["BMC"] = "2";
  CHECK(baselines.known_targets("small", "compute.bmc", {&dell, &hpe}).empty());
}

TEST_CASE("baselines: a stored reading is outdated from an install until the device is read again") {
  SampleSite site{small_profile, 1, brisk};
  site.keep_only({"compute.bmc"});
  World world{site};
  const auto age = [&] {
    return db::reading_ages(world.open().connection(), site.fleet).at(site.device("p1-c1").index());
  };
  CHECK_FALSE(age().read);
  world.submit(site.plan());
  world.run_until([&] { return !world.devices.begun("p1-c1", "compute.boot").empty(); });
  CHECK(age().is_outdated);
  world.finish();
  CHECK(age().read);
  CHECK_FALSE(age().is_outdated);
}

TEST_CASE("baselines: a pod is bound by the rules of a rollout that has touched it, though it has not come through") {
  SampleSite site{small_profile, 1, brisk};
  site.keep_only({"compute.bmc"});
  World world{site};
  world.apply(site.plan());
  site.start_on("p1-*", "BMC", "2");
  site.release.name = "three";
  site.release.targets.at(0).expect.front().versions = {"3"};
  const Rule floor{"small", OneWay{{"compute.bmc", "BMC", {"3"}}}};
  site.release.rules = std::make_shared<const Rules>(Rules{{floor}});
  const auto is_bound = [&] {
    db::Database database = world.open();
    return db::Baselines{database, site.fleet}.rules_of(std::vector{site.pod("p1")}) != nullptr;
  };
  CHECK_FALSE(is_bound());
  const std::size_t boots = world.devices.begun("p1-c1", "compute.boot").size();
  world.submit(made_now(site.plan(), world));
  world.run_until([&] { return world.devices.begun("p1-c1", "compute.boot").size() > boots; });
  CHECK(baseline_of(world, site, "p1") == Texts{"compute.bmc 2"});
  CHECK(is_bound());
}

}  // namespace
}  // namespace podwave::test
