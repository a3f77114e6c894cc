#include "db/baselines.hpp"
#include "plans/planner/plan_file.hpp"
#include "plans/planner/quarantine_plans.hpp"
#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

constexpr std::string_view profile = R"(
format: 1
name: cards
roles:
  compute:
    count: 2
    gpus: {count: 4}
    probes: [read]
    components:
      bmc: {inventory: BMC}
      nic: {inventory: "Card/*"}
steps:
  compute:
    install: {op: install, each: [bmc, nic], takes: 2m}
    versions: {op: device.inventory, gate: versions, after: [install], takes: 1s}
)";

/// Tray 1 has two cards of kind A and one of kind B, and is a Dell; tray 2 has one of kind A, and is an HPE.
struct Cards {
  Cards() {
    site.release = {.name = "two"};
    first() = {.inventory = {{"BMC", "1"}, {"Card/A/1", "1"}, {"Card/A/2", "1"}, {"Card/B/3", "1"}},
               .traits = {{"manufacturer", "Dell Inc."}}};
    second() = {.inventory = {{"BMC", "1"}, {"Card/A/1", "1"}}, .traits = {{"manufacturer", "HPE"}}};
  }

  Observation& first() { return site.observations[site.device("p1-c1")]; }
  Observation& second() { return site.observations[site.device("p1-c2")]; }

  void offer(const std::string& component, const std::string& pattern, const std::string& version,
             const Traits& match) {
    const Image image{"/images/" + version, std::string(64, '0')};
    site.release.targets.push_back({.release = "two",
                                    .platform = "cards",
                                    .component = component,
                                    .expect = {{pattern, {version}}},
                                    .image = image,
                                    .match = match});
    Target& old = site.release.previous.emplace_back(site.release.targets.back());
    old.release = "one";
    old.expect.front().versions = {"1"};
  }
  void offer_cards(const std::string& psid) {
    offer("compute.nic", "Card/" + psid + "/*", "2" + psid, {{"psid", psid}});
  }

  SampleSite site{profile, 1, "pod: {min_healthy_gpus: 50%}"};
};

Texts installs_on(const World& world, std::string_view device) {
  Texts installs;
  for (const auto& begun : world.devices.begun(device, "compute.install")) installs.push_back(begun.what);
  return installs;
}

TEST_CASE("each kind of card gets its own image, one after the other, and its own way back") {
  Cards cards;
  for (const auto* psid : {"A", "B", "C"}) cards.offer_cards(psid);
  const Plan plan = read_plan(write_plan(cards.site.plan()), "the plan");
  World world{cards.site};
  const RolloutSnapshot rollout = world.apply(plan);
  CHECK(installs_on(world, "p1-c1") == Texts{"compute.nic 2A", "compute.nic 2B"});
  CHECK(installs_on(world, "p1-c2") == Texts{"compute.nic 2A"});
  const auto begun = world.devices.begun("p1-c1", "compute.install");
  CHECK(begun.at(1).at - begun.at(0).at >= std::chrono::minutes{2});

  world.ask(rollout.record.id, Recall{});
  world.finish();
  CHECK(world.devices.versions("*") == Versions{"1"});
}

TEST_CASE("a device gets the one variant that matches it") {
  Cards cards;
  cards.offer("compute.bmc", "BMC", "dell", {{"manufacturer", "dell*"}});
  CHECK_THROWS_WITH(cards.site.plan(), Contains("p1-c2: no variant of compute.bmc is for manufacturer HPE"));

  cards.offer("compute.bmc", "BMC", "hpe", {{"manufacturer", "HPE"}});
  World world{cards.site};
  world.apply(cards.site.plan());
  CHECK(installs_on(world, "p1-c1") == Texts{"compute.bmc dell"});
  CHECK(installs_on(world, "p1-c2") == Texts{"compute.bmc hpe"});

  cards.offer("compute.bmc", "BMC", "any", {{"manufacturer", "*"}});
  CHECK_THROWS_WITH(cards.site.plan(), Contains("two variants of compute.bmc are for manufacturer HPE"));
}

TEST_CASE("a card with no variant stops the plan, and a tray with no cards is left alone") {
  Cards cards;
  cards.offer_cards("A");
  CHECK_THROWS_WITH(cards.site.plan(), Contains("p1-c1: no variant of compute.nic is for psid B"));

  cards.first().inventory = {{"BMC", "1"}};
  CHECK(cards.site.plan().pods.at(0).devices.at(0).changes.empty());

  cards.first().obstacles["compute.nic"] = "the tools are missing";
  CHECK_THROWS_WITH(cards.site.plan(), Contains("p1-c1: compute.nic cannot be updated: the tools are missing"));
}

TEST_CASE("an obstacle stops a plan only where a change needs the missing method") {
  Cards cards;
  cards.offer("compute.bmc", "BMC", "2", {});
  const Plan plan = cards.site.plan();
  cards.first().obstacles["compute.bmc"] = "it takes images only through a private form";
  CHECK_THROWS_WITH(cards.site.plan(), Contains("p1-c1: compute.bmc cannot be updated: it takes images only"));
  CHECK_THAT(plan.remaining_changes(plan.pods[0], plan.pods[0].devices[0], Role::compute, cards.first()).error(),
             Contains("can no longer be updated"));

  World world{cards.site};
  world.open().sightings().record("p1-c1", cards.first(), {});
  const Observation stored = world.open().sightings().latest("p1-c1").value();
  CHECK(stored.obstacles == cards.first().obstacles);
  CHECK(stored.traits == cards.first().traits);

  cards.first().inventory["BMC"] = "2";
  CHECK(cards.site.plan().pods.size() == 1);
}

TEST_CASE("a card that does not come back fails the read-back, though the others run the release") {
  Cards cards;
  for (const auto* psid : {"A", "B"}) cards.offer_cards(psid);
  World world{cards.site};
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->gate != Gate::versions || world.devices.subject_of(action) != "p1-c1") return std::nullopt;
    return Success{.measurement = Observation{.inventory = {{"Card/A/1", "2A"}, {"Card/B/3", "2B"}}}};
  };
  world.apply(cards.site.plan());
  CHECK_THAT(world.open().quarantines().at(0).reason, Contains("Card/A/* lists 1 of its 2 parts"));
}

TEST_CASE("a pod that went back has a baseline for each kind of card, also one that did not change") {
  Cards cards;
  for (const auto* psid : {"A", "B"}) cards.offer_cards(psid);
  cards.first().inventory["Card/B/3"] = "2B";
  World world{cards.site};
  world.ask(world.apply(cards.site.plan()).record.id, Recall{});
  world.finish();
  db::Database database = world.open();
  const PodBaseline baseline =
      db::Baselines{database, cards.site.fleet}.of(cards.site.pod("p1"), *cards.site.profiles.at("cards"), {});
  REQUIRE(baseline.targets.size() == 2);
  CHECK(baseline.targets[0].wanted_versions() == Texts{"1"});
  CHECK(baseline.targets[1].wanted_versions() == Texts{"2B"});
}

TEST_CASE("a repair gives a tray only the variants that are for it") {
  Cards cards;
  for (const auto* psid : {"A", "B"}) cards.offer_cards(psid);
  const SampleSite& site = cards.site;
  const QuarantineRequest request{site.fleet, site.profiles, site.policy, {{site.pod("p1"), {site.device("p1-c2")}}}};
  const Plan repair = make_repair(request, {{site.pod("p1"), {.targets = site.release.targets}}}, site.observations);
  const auto& changes = repair.pods.at(0).devices.at(0).changes;
  REQUIRE(changes.size() == 1);
  CHECK(repair.target_of(changes[0]).wanted_versions() == Texts{"2A"});
}

}  // namespace
}  // namespace podwave::test
