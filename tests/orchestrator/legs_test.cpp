#include "plans/loader/load.hpp"
#include "plans/planner/plan_file.hpp"
#include "plans/planner/quarantine_plans.hpp"
#include "tests/orchestrator/ruled_site.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

/// Its trays run BMC 0, and reach 2 only through 1.
RuledSite far_behind(std::size_t pods = 1) {
  RuledSite site{pods};
  site.start_on("*", "BMC", "0");
  site.add_stone("compute.bmc", {"0"}, "1");
  return site;
}

/// What was installed on the device, and when it booted and was read back.
Texts course_of(const World& world, std::string_view device) {
  Texts course;
  for (const auto& begun : world.devices.begun(device, "*")) {
    if (begun.step == "compute.install" || begun.step == "compute.driver") course.push_back(begun.what);
    if (begun.step == "compute.boot") course.emplace_back("boot");
    if (begun.step == "compute.versions") course.emplace_back("read");
  }
  return course;
}

void fail_on_version(World& world, const std::string& step, const std::string& version, const Reply& reply) {
  world.devices.fault = [=, &world](const Action& action) -> std::optional<Reply> {
    const bool is_hit =
        action.step->name == step && world.devices.devices().at(*action.device).inventory.at("BMC") == version;
    return is_hit ? std::optional{reply} : std::nullopt;
  };
}

Amend banning_bmc(const RuledSite& site, const std::string& version) {
  Problems problems;
  const std::string text = site.policy.source + "\nbanned: [{component: compute.bmc, versions: " + version + "}]";
  return {std::make_shared<const Policy>(parse_policy(text, "policy", problems))};
}

/// Gives a plan that has no forecast its id.
Plan sealed(Plan plan) {
  plan.forecast.wave_starts = {0s};
  plan.id = digest_of(plan);
  return plan;
}

TEST_CASE("a stepping stone is activated and read back before the release, in one drain and with one round of gates") {
  const RuledSite site = far_behind();
  World world{site};
  CHECK(states_of(world.apply(site.plan())) == Texts{"updated"});
  CHECK(course_of(world, "p1-c1") ==
        Texts{"compute.bmc 1", "boot", "read", "compute.bmc 2", "compute.driver 2", "boot", "read"});
  CHECK(world.devices.begun("p1", "pod.drain").size() == 1);
  CHECK(world.devices.begun("p1-c1", "compute.health").size() == 1);
  CHECK(world.devices.begun("p1-c1", "compute.stage").size() == 1);
  CHECK(world.devices.versions("*") == Versions{"2"});
  CHECK(world.devices.jobs_hurt == 0);
}

TEST_CASE("on a rack, a stepping stone of the BMC restarts no host") {
  RuledSite site{1, {}, "gb300-nvl72"};
  site.start_on("*", "FW_BMC_0", "0");
  site.add_stone("compute.bmc", {"0"}, "1");
  World world{site};
  CHECK(states_of(world.apply(site.plan())) == Texts{"updated"});
  for (const auto* step : {"compute.bmc_restart", "compute.aux", "compute.boot", "compute.stress"})
    CHECK(world.devices.begun("p1-c1", step).size() == 1);
  CHECK(world.devices.versions("p1-c*") == Versions{"2"});
}

TEST_CASE("a pod goes back the way it came") {
  const RuledSite site = far_behind();
  World world{site};
  const bool is_recalled = GENERATE(false, true);
  if (!is_recalled) fail_on_version(world, "compute.health", "2", one_gpu_short);
  const RolloutId id = world.apply(site.plan()).record.id;
  if (is_recalled) {
    REQUIRE_FALSE(world.ask(id, Recall{}).is_refusal);
    world.run();
  }
  CHECK(states_of(world.rollout(id)) == Texts{"rolled-back"});
  const Texts course = course_of(world, "p1-c1");
  REQUIRE(course.size() > 7);
  CHECK(Texts(course.begin() + 7, course.end()) ==
        Texts{"compute.bmc 1", "boot", "compute.driver 1", "boot", "read", "compute.bmc 0", "boot", "read"});
}

TEST_CASE("a pod that fails on its stepping stone never gets the release") {
  const RuledSite site = far_behind(2);
  World world{site};
  fail_on_version(world, "compute.boot", "1", hangs);
  const RolloutSnapshot rollout = world.apply(site.plan());
  CHECK(states_of(rollout) == Texts{"rolled-back", "not-started"});
  CHECK(std::ranges::none_of(world.devices.log, [](const auto& begun) { return begun.what.ends_with(" 2"); }));
  CHECK(world.devices.versions("*-c*") == Versions{"0", "1"});
  CHECK(world.devices.drained.empty());
}

TEST_CASE("a rollback keeps software with the firmware that it needs, unless the host is down") {
  RuledSite site;
  site.add_need("compute.driver", "2", "compute.bmc", {"2"});
  World world{site};
  const bool is_host_down = GENERATE(false, true);
  is_host_down ? fail_on_version(world, "compute.boot", "2", hangs)
               : fail_on_version(world, "compute.health", "2", one_gpu_short);
  CHECK(states_of(world.apply(site.plan())) == Texts{"rolled-back"});
  const Texts course = course_of(world, "p1-c1");
  CHECK(Texts(std::ranges::find(course, "compute.bmc 1"), course.end()) ==
        (is_host_down ? Texts{"compute.bmc 1", "boot", "compute.driver 1", "boot", "read"}
                      : Texts{"compute.bmc 1", "compute.driver 1", "boot", "read"}));
}

TEST_CASE("a host that is down gets the firmware of every leg back before any software") {
  RuledSite site;
  site.add(Precedence{"compute.bmc", "compute.driver"});
  World world{site};
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    const bool is_down = action.step->name == "compute.boot" &&
                         world.devices.versions(world.devices.subject_of(action)) == Versions{"2"};
    return is_down ? std::optional<Reply>{hangs} : std::nullopt;
  };
  CHECK(states_of(world.apply(site.plan())) == Texts{"rolled-back"});
  const Texts course = course_of(world, "p1-c1");
  CHECK(std::ranges::find(course, "compute.bmc 1") < std::ranges::find(course, "compute.driver 1"));
  CHECK(world.devices.versions("*") == Versions{"1"});
  CHECK(world.open().quarantines().empty());
}

TEST_CASE("a repair reaches the last leg of a host that does not boot before it") {
  RuledSite site = far_behind();
  site.add_stone("compute.driver", {"0"}, "1");
  const DeviceId tray = site.device("p1-c1");
  World world{site};
  fail_on_version(world, "compute.boot", "1", hangs);
  const auto run = [&](Plan plan) { return states_of(world.apply(sealed(std::move(plan)))); };
  const QuarantineRequest request{
      site.fleet, site.profiles, site.policy, {{site.pod("p1"), {tray}}}, site.release.rules};
  run(make_quarantine_plan(request, Purpose::quarantine));
  site.observations.at(tray).state = Observation::State::incomplete;
  site.observations.at(tray).inventory.erase("driver");
  CHECK(run(make_repair(request, {{site.pod("p1"), {site.release.targets}}}, site.observations)) == Texts{"validated"});
  Texts installs = course_of(world, "p1-c1");
  std::erase_if(installs, [](const std::string& item) { return !item.starts_with("compute."); });
  CHECK(installs == Texts{"compute.bmc 1", "compute.bmc 2", "compute.driver 1", "compute.driver 2"});
}

TEST_CASE("a controller killed along a way of two legs ends it with one install of each", "[long]") {
  const RuledSite site = far_behind();
  const Plan plan = site.plan();
  std::size_t boundary = 0;
  for (;; boundary += 3) {
    World world{site};
    const RolloutId id = world.submit(plan);
    if (!world.run_and_kill_at(boundary)) break;
    world.run();
    CAPTURE(boundary);
    REQUIRE(states_of(world.rollout(id)) == Texts{"updated"});
    Texts installs = course_of(world, "p1-c1");
    std::erase(installs, "read");
    REQUIRE(installs == Texts{"compute.bmc 1", "boot", "compute.bmc 2", "compute.driver 2", "boot"});
  }
  CHECK(boundary > 10);
}

TEST_CASE("a tray that has reached its stepping stone since the plan goes on from there") {
  RuledSite site = far_behind();
  const Plan plan = site.plan();
  site.start_on("p1-c1", "BMC", "1");
  World world{site};
  CHECK(states_of(world.apply(plan)) == Texts{"updated"});
  CHECK(world.devices.begun("p1-c1", "compute.install").size() == 1);
  CHECK(world.devices.begun("p1-c2", "compute.install").size() == 2);
}

TEST_CASE("a pod that has left the rules since the plan is not drained") {
  RuledSite site;
  site.add_need("compute.driver", "2", "compute.bmc", {"1"});
  site.keep_only({"compute.driver"});
  const Plan plan = site.plan();
  site.start_on("p1-c3", "BMC", "0");
  World world{site};
  const RolloutSnapshot rollout = world.apply(plan);
  CHECK(states_of(rollout) == Texts{"skipped"});
  CHECK_THAT(rollout.pods[0].note, Contains("would have driver 2, BMC 0"));
  CHECK(world.devices.begun("*", "pod.drain").empty());
}

TEST_CASE("a ban that is added to a running rollout keeps its pods from that version") {
  const RuledSite site{2};
  World world{site};
  const RolloutId id = world.submit(site.plan());
  world.run_for(40min);
  REQUIRE(world.rollout(id).record.bake_ends);
  REQUIRE_FALSE(world.ask(id, banning_bmc(site, "1")).is_refusal);
  world.finish();
  CHECK(states_of(world.rollout(id)) == Texts{"updated", "skipped"});
  CHECK_THAT(world.rollout(id).pods[1].note, Contains("which was to be the way back"));

  REQUIRE_FALSE(world.ask(id, Recall{}).is_refusal);
  world.run();
  CHECK_THAT(world.rollout(id).pods[0].note, Contains("no way back for compute.bmc: the policy bans compute.bmc 1"));
  CHECK(std::ranges::count(world.devices.log, "compute.bmc 1", &WatchedFleet::Begun::what) == 0);
}

TEST_CASE("a ban on a stepping stone that a pod has passed lets it finish") {
  const RuledSite site = far_behind();
  World world{site};
  const RolloutId id = world.submit(site.plan());
  world.run_until([&] { return !world.devices.begun("p1-c1", "compute.health").empty(); });
  REQUIRE_FALSE(world.ask(id, banning_bmc(site, "1")).is_refusal);
  world.finish();
  CHECK(states_of(world.rollout(id)) == Texts{"updated"});
}

TEST_CASE("a repair that was waiting when a version was banned does not install it") {
  const RuledSite site;
  World world{site};
  const QuarantineRequest request{site.fleet, site.profiles, site.policy, {{site.pod("p1")}}};
  world.apply(sealed(make_quarantine_plan(request, Purpose::quarantine)));
  REQUIRE_FALSE(world.ask(std::nullopt, Steer{Steer::Verb::hold, {site.pod("p1")}}).is_refusal);
  const RolloutId id =
      world.submit(sealed(make_repair(request, {{site.pod("p1"), {site.release.targets}}}, site.observations)));
  world.run_for(1min);
  REQUIRE_FALSE(world.ask(id, banning_bmc(site, "2")).is_refusal);
  REQUIRE_FALSE(world.ask(std::nullopt, Steer{Steer::Verb::unhold, {site.pod("p1")}}).is_refusal);
  world.finish();
  CHECK(states_of(world.rollout(id)) == Texts{"quarantined"});
  CHECK(std::ranges::count(world.devices.log, "compute.bmc 2", &WatchedFleet::Begun::what) == 0);
}

TEST_CASE("a tray that does not boot with its software back is quarantined, and the pod's rollback goes on") {
  RuledSite site{1, {}, "gb300-nvl72"};
  site.add(Precedence{"compute.hmc", "compute.driver"});
  World world{site};
  const RolloutId id = world.apply(site.plan()).record.id;
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    const Inventory& running = world.devices.devices().at(site.device("p1-c1")).inventory;
    if (world.devices.subject_of(action) != "p1-c1" || running.at("driver") != "1") return std::nullopt;
    if (action.step->name == "compute.boot") return hangs;
    if (action.step->name != "compute.versions") return std::nullopt;
    return Success{.measurement = Observation{Observation::State::incomplete, "its host is down"}};
  };
  REQUIRE_FALSE(world.ask(id, Recall{}).is_refusal);
  world.run();
  CHECK(states_of(world.rollout(id)) == Texts{"rolled-back"});
  CHECK(world.open().quarantines().size() == 1);
  CHECK(world.devices.versions("p1-c2") == Versions{"1"});
}

TEST_CASE("a repair of two legs does not wait for a host that it has still to restart") {
  RuledSite site{1, {}, "gb300-nvl72"};
  site.keep_only({"compute.bmc"});
  site.start_on("*", "FW_BMC_0", "2");
  site.start_on("p1-c2", "FW_BMC_0", "0");
  site.add_stone("compute.bmc", {"0"}, "1");
  World world{site};
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    const bool is_off =
        world.devices.subject_of(action) == "p1-c1" && world.devices.begun("p1-c1", "compute.boot").empty();
    if (!is_off || action.step->name != "compute.versions") return std::nullopt;
    return Success{.measurement = Observation{Observation::State::incomplete, "its host is off"}};
  };
  const QuarantineRequest request{site.fleet, site.profiles, site.policy, {{site.pod("p1")}}, site.release.rules};
  world.apply(sealed(make_quarantine_plan(request, Purpose::quarantine)));
  const Plan repair = sealed(make_repair(request, {{site.pod("p1"), {site.release.targets}}}, site.observations));
  CHECK(states_of(world.apply(repair)) == Texts{"validated"});
}

TEST_CASE("an adoption sets the baselines and touches no device") {
  const RuledSite site{5};
  const Plan plan = sealed(make_adoption(site.request()));
  World world{site};
  CHECK(states_of(world.apply(plan)) == Texts(5, "current"));
  CHECK(world.open().baselines().size() == 15);
  CHECK(world.devices.log.empty());
}

}  // namespace
}  // namespace podwave::test
