#include <catch2/catch.hpp>

#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

TEST_CASE("a passing failure is tried again and does not count") {
  Scenario rack{1};
  rack.rules = {{"p1-c1", "compute.driver", hangs, 2}};
  const RolloutSnapshot rollout = rack.apply();
  CHECK(rack.world.devices.begun("p1-c1", "compute.driver").size() == 3);
  CHECK_FALSE(summarise(rollout, {}).has_exceptions());
  CHECK(rollout.pods[0].trays_passed == 18);
}

TEST_CASE("only an unknown outcome hands what was seen before to the next attempt") {
  const auto kind = GENERATE(Failure::Kind::passing, Failure::Kind::unknown);
  const SampleSite site{small_profile, 1, ""};
  World world{site};
  std::vector<bool> had_reading;
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->name != "switch.install") return std::nullopt;
    had_reading.push_back(action.before.has_value());
    return action.id.attempt == 1 ? std::optional<Reply>{Failure{kind, "lost"}} : std::nullopt;
  };
  world.apply(site.plan());
  CHECK(had_reading == std::vector{false, kind == Failure::Kind::unknown});
}

TEST_CASE("a pod goes on without a tray whose boot hangs, and the tray catches up from another power cycle") {
  Scenario rack{1};
  rack.rules = {{"p1-c7", "compute.boot", hangs, 1}};
  rack.world.devices.delay = [&](const Action& action) {
    const bool is_hanging = rack.world.devices.subject_of(action) == "p1-c7" && action.step->name == "compute.boot";
    return is_hanging && action.id.attempt == 1 ? Duration{7min} : Duration{};
  };
  const RolloutSnapshot rollout = rack.apply();
  const auto& devices = rack.world.devices;
  // The usual time, and the patience of three joins.
  CHECK(*rollout.pods[0].returned - *rollout.pods[0].emptied == 53min + 10s + 90s + 60s + 60s);
  CHECK(devices.begun("p1-c7", "compute.aux").size() == 2);
  CHECK(devices.begun("p1-c7", "compute.install").size() == 2);  // one for each package
  CHECK(devices.begun("p1-c7", "compute.stress").at(0).at > rollout.pods[0].returned);
  CHECK(devices.begun("p1-c7", "compute.return").at(0).at >= devices.begun("p1-c7", "compute.stress").at(0).at + 5min);
  CHECK(devices.drained.empty());
  CHECK_FALSE(summarise(rollout, {}).has_exceptions());
}

TEST_CASE("a pod waits for its late trays when it needs every GPU") {
  const SampleSite site{"gb300-nvl72", 1, ""};
  World world{site};
  world.devices.delay = [&](const Action& action) {
    return world.devices.subject_of(action) == "p1-c7" && action.step->name == "compute.boot" ? Duration{1h}
                                                                                              : Duration{};
  };
  const RolloutSnapshot rollout = world.apply(site.plan());
  CHECK(*rollout.pods[0].returned - *rollout.pods[0].emptied > 1h + 50min);
  CHECK(world.devices.begun("*", "compute.return").empty());
}

TEST_CASE("a pod returns with 64 of 72 GPUs, and its two failed trays stay drained in quarantine") {
  Scenario racks{2};
  const std::string canary = racks.pod(0);
  racks.rules = {{canary + "-c1", "compute.health", one_gpu_short}, {canary + "-c2", "compute.boot", hangs}};
  const RolloutSnapshot rollout = racks.apply();
  CHECK(rollout.record.state == RolloutState::completed);
  CHECK(states_of(rollout) == Texts{"updated", "updated"});
  CHECK(racks.drained() == Texts{canary + "-c1", canary + "-c2"});
  CHECK(summarise(rollout, {}).devices_quarantined == 2);
  const auto quarantines = racks.world.open().quarantines();
  REQUIRE(quarantines.size() == 2);
  CHECK(quarantines[0].reason == "compute.health failed: 3 of 4 GPUs answer");
}

TEST_CASE("a tray that fails one install while another runs is never returned") {
  Scenario rack{1};
  rack.rules = {{"p1-c3", "compute.install", Failure{Failure::Kind::rejected, "bad image"}, 1}};
  rack.world.devices.delay = [&](const Action& action) {
    return rack.world.devices.subject_of(action) == "p1-c3" && action.step->name == "compute.driver" ? Duration{2h}
                                                                                                     : Duration{};
  };
  CHECK(states_of(rack.apply()) == Texts{"updated"});
  CHECK(rack.drained() == Texts{"p1-c3"});
}

TEST_CASE("switch trays that are still restarting when the first one fails are heard before the blame is settled") {
  const SampleSite site{"helios", 2, tolerant};
  World world{site};
  world.devices.delay = [&](const Action& action) {
    const bool is_first = world.devices.subject_of(action).ends_with("-s1");
    return action.step->name == "switch.restart" && !is_first ? Duration{std::chrono::seconds{30}} : Duration{};
  };
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->name != "switch.versions") return std::nullopt;
    return Success{.measurement = site.observations.at(*action.device)};
  };
  const RolloutSnapshot rollout = world.apply(site.plan());
  REQUIRE(rollout.record.halts.size() == 1);
  CHECK(rollout.record.halts[0].gate == "versions");
  CHECK(states_of(rollout) == Texts{"rolled-back", "not-started"});
}

TEST_CASE("three trays failing alike blame the release: the canary goes back and nothing else is touched") {
  Scenario racks{4};
  // The old firmware boots with the new driver.
  racks.world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->name != "compute.boot") return std::nullopt;
    const bool is_bad = racks.world.devices.devices().at(*action.device).inventory.at("HGX_FW_BMC_0") == "2";
    return is_bad ? std::optional<Reply>{hangs} : std::nullopt;
  };
  const RolloutSnapshot rollout = racks.apply();
  const auto& devices = racks.world.devices;

  CHECK(rollout.record.state == RolloutState::halted);
  REQUIRE(rollout.record.halts.size() == 1);
  CHECK(rollout.record.halts[0].gate == "compute.boot");
  CHECK(rollout.record.halts[0].wave == "canary");
  CHECK(states_of(rollout) == Texts{"rolled-back", "not-started", "not-started", "not-started"});
  CHECK(summarise(rollout, {}).touched == 1);
  CHECK(devices.versions("*") == Versions{"1"});
  CHECK(devices.drained.empty());
  CHECK(devices.begun("*", "compute.stage").size() == 2UL * 18);

  const std::string tray = racks.pod(0) + "-c1";
  const auto old_driver = devices.begun(tray, "compute.driver").at(1);
  CHECK(old_driver.what == "compute.driver 1");
  CHECK(devices.begun(tray, "compute.boot").at(2).at + 8min <= old_driver.at);
  CHECK(devices.begun(tray, "compute.stress").size() == 1);
}

TEST_CASE("a pod that needs every GPU still hears from its slower trays before it goes back", "[long]") {
  const SampleSite site{"gb300-nvl72", 3, ""};
  World world{site, 0.1};
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->name != "compute.install" || action.downgrade) return std::nullopt;
    return Success{};  // and nothing was written
  };
  const RolloutSnapshot rollout = world.apply(site.plan());
  CHECK(rollout.record.halts.at(0).gate == "versions");
  CHECK(states_of(rollout) == Texts{"rolled-back", "not-started", "not-started"});
}

TEST_CASE("a rollback starts the hosts that the update had shut down") {
  SampleSite site{"gb300-nvl72", 1, tolerant};
  site.keep_only({"compute.driver"});
  World world{site};
  int boots = 0;
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->name != "compute.boot" || ++boots > 18) return std::nullopt;
    return Failure{Failure::Kind::rejected, "no power"};
  };
  CHECK(states_of(world.apply(site.plan())) == Texts{"rolled-back"});
  CHECK(world.devices.begun("p1-c1", "compute.boot").at(1).at <
        world.devices.begun("p1-c1", "compute.driver").at(1).at);
}

TEST_CASE("a pod is not returned from its rollback while it runs a new version that the journal has no install of") {
  SampleSite site{"gb300-nvl72", 1, tolerant};
  site.keep_only({"compute.nic", "compute.driver"});
  World world{site};
  const bool has_new_driver = GENERATE(false, true);
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->name == "compute.nic" && !action.is_rollback) return Failure{Failure::Kind::rejected, "bad image"};
    if (!has_new_driver || action.step->name != "compute.versions") return std::nullopt;
    Observation seen = world.devices.devices().at(*action.device);
    for (auto& [entry, version] : seen.inventory) {
      if (matches_pattern(action.profile->component("compute.driver")->inventory_id, entry)) version = "2";
    }
    return Success{.measurement = seen};
  };
  CHECK(states_of(world.apply(site.plan())) == Texts{has_new_driver ? "quarantined" : "rolled-back"});
  CHECK(world.devices.begun("*", "compute.driver").empty());
}

TEST_CASE("an image that devices reject halts the rollout before any pod is drained") {
  Scenario racks{3};
  racks.rules = {{"*", "compute.stage", Failure{Failure::Kind::rejected, "no matching devices"}}};
  const RolloutSnapshot rollout = racks.apply();
  CHECK(rollout.record.state == RolloutState::halted);
  CHECK_THAT(rollout.record.halts.at(0).reason, Contains("no matching devices"));
  CHECK(racks.world.devices.most_pods_down == 0);
  CHECK(summarise(rollout, {}).touched == 0);
}

TEST_CASE("a canary that cannot be read is skipped and replaced, and the release is not blamed") {
  Scenario racks{3};
  racks.rules = {{racks.pod(0) + "-c*", "compute.survey",
                  Success{.measurement = Observation{Observation::State::unreachable, "no route"}}}};
  const RolloutSnapshot rollout = racks.apply();
  CHECK(rollout.record.halts.empty());
  CHECK(states_of(rollout) == Texts{"skipped", "updated", "updated"});
  CHECK_THAT(rollout.pods[0].note, Contains("no route"));
  CHECK(rollout.pods[2].drained >= *rollout.pods[1].returned + 30min);
}

TEST_CASE("a failed switch fails its pod but not the release, until failed_pods is spent", "[long]") {
  Scenario racks{8};
  racks.rules = {{racks.pod(0) + "-s4", "switch.restart", hangs, 1000, true}};
  SECTION("one pod") {
    const RolloutSnapshot rollout = racks.apply();
    CHECK(rollout.record.state == RolloutState::completed);
    CHECK(summarise(rollout, {}).count(PodState::updated) == 7);
    CHECK(rollout.pods[1].wave == 0);
    CHECK(racks.world.devices.versions(racks.pod(0) + "-*") == Versions{"1"});
  }
  SECTION("a second pod halts the rollout; those under way finish, and the staged ones are left") {
    racks.rules.push_back({racks.pod(2) + "-s1", "switch.restart", Failure{Failure::Kind::rejected, "dead"}, 1});
    const RolloutSnapshot rollout = racks.apply();
    CHECK(rollout.record.halts.at(0).gate == "failed_pods");
    CHECK(states_of(rollout) == Texts{"rolled-back", "updated", "rolled-back", "updated", "updated", "not-started",
                                      "not-started", "not-started"});
  }
  CHECK(racks.drained().empty());
}

TEST_CASE("when the release is blamed, pods half-way go back and pods that wait for jobs are returned") {
  Scenario racks{4};
  racks.rules = {{racks.pod(1) + "-c*", "compute.health", one_gpu_short, 1000, true}};
  racks.world.devices.delay = [&](const Action& action) -> Duration {
    const std::string& pod = racks.site.fleet[action.pod].name;
    if (action.step->name != "pod.empty" || action.id.step == StepId{1}) return {};
    return pod == racks.pod(2) ? 30min : pod == racks.pod(3) ? 10h : 0min;
  };
  const RolloutSnapshot rollout = racks.apply();
  CHECK(states_of(rollout) == Texts{"updated", "rolled-back", "rolled-back", "not-started"});
  CHECK(racks.world.devices.versions(racks.pod(2) + "-*") == Versions{"1"});
  CHECK(racks.world.devices.begun(racks.pod(3), "pod.return").size() == 1);
  CHECK(*rollout.record.ended - rollout.record.started < 10h);
  CHECK(racks.drained().empty());
}

TEST_CASE("a pod that cannot go back is quarantined whole, and ranks as the slowest") {
  Scenario racks{2};
  SECTION("the rollback fails too") {
    racks.rules = {{"*", "compute.boot", hangs}};
  }
  SECTION("there is no old image") {
    std::erase_if(racks.site.release.previous, [](const Target& old) { return old.component == "switch.os"; });
    racks.plan = racks.site.plan();
    racks.rules = {{"*", "compute.health", one_gpu_short}};
  }
  const RolloutSnapshot rollout = racks.apply();
  CHECK(states_of(rollout) == Texts{"quarantined", "not-started"});
  CHECK(racks.drained().size() == 18);
  CHECK_FALSE(racks.world.open().quarantines().at(0).device);
  CHECK_FALSE(summarise(rollout, {}).pod_time.p50);
}

TEST_CASE("faults that were there before the update do not blame the release") {
  Scenario racks{2};
  for (const auto* tray : {"-c1", "-c2", "-c3"}) {
    racks.rules.push_back({racks.pod(0) + tray, "compute.before", one_gpu_short});
    racks.rules.push_back({racks.pod(0) + tray, "compute.health", one_gpu_short});
  }
  const RolloutSnapshot rollout = racks.apply();
  CHECK(rollout.record.halts.empty());
  CHECK(states_of(rollout) == Texts{"quarantined", "updated"});
}

TEST_CASE("two failed trays in every pod blame the release by their rate") {
  Scenario racks{6};
  racks.rules = {{"*-c1", "compute.health", one_gpu_short}, {"*-c2", "compute.health", one_gpu_short}};
  const RolloutSnapshot rollout = racks.apply();
  CHECK(rollout.record.halts.at(0).gate == "failure-rate");
  CHECK(rollout.record.halts.at(0).reason == "4 of 36 trays failed, more than hardware faults explain");
  CHECK(rollout.pods[5].state != PodState::updated);
}

TEST_CASE("trays that were not changed vouch for nothing, so a canary whose one changed tray died is replaced") {
  SampleSite site{"gb300-nvl72", 8, tolerant};
  site.keep_only({"compute.hmc"});
  for (auto& [device, seen] : site.observations) {
    if (!site.fleet[device].name.ends_with("-c1")) seen.inventory["HGX_FW_BMC_0"] = "2";
  }
  World world{site};
  world.devices.fault = [](const Action& action) {
    return action.step->name == "compute.boot" ? std::optional<Reply>{hangs} : std::nullopt;
  };
  const RolloutSnapshot rollout = world.apply(site.plan());
  CHECK(rollout.record.halts.at(0).reason == "2 of 2 trays failed, more than hardware faults explain");
  CHECK(summarise(rollout, {}).touched == 2);
}

TEST_CASE("trays that passed the step that cost their pod its update count as passed") {
  Scenario racks{3};
  racks.site.policy.min_healthy_gpus = Share{10000};
  racks.site.policy.source = "format: 1";
  racks.plan = racks.site.plan();
  racks.rules = {{racks.pod(0) + "-c1", "compute.boot", hangs, 2}, {racks.pod(0) + "-c2", "compute.boot", hangs, 2}};
  const RolloutSnapshot rollout = racks.apply();
  CHECK(rollout.pods[0].trays_passed == 16);
  CHECK(rollout.pods[0].trays_failed == 2);
  CHECK(states_of(rollout) == Texts{"rolled-back", "updated", "updated"});
}

TEST_CASE("a step of the whole pod blames the release only in a canary", "[long]") {
  Scenario racks{4};
  const bool is_canary = GENERATE(true, false);
  racks.rules = {{racks.pod(is_canary ? 0 : 2), "pod.fabric", hangs, 3}};
  const RolloutSnapshot rollout = racks.apply();
  CHECK(summarise(rollout, {}).count(PodState::rolled_back) == 1);
  CHECK(summarise(rollout, {}).count(PodState::updated) == (is_canary ? 0 : 3));
}

TEST_CASE("a second canary that fails halts its platform, whatever failed_pods allows") {
  const SampleSite site{helios_profile, 6, "limits: {failed_pods: 5}"};
  World world{site};
  world.devices.fault = [&](const Action& action) {
    // One switch alone cannot tell the release from its hardware.
    const std::string subject = world.devices.subject_of(action);
    const bool is_bad = action.step->name == "switch.restart" && subject.ends_with("-s1") &&
                        world.devices.versions(subject).contains("2");
    return is_bad ? std::optional<Reply>{hangs} : std::nullopt;
  };
  const RolloutSnapshot rollout = world.apply(site.plan());
  CHECK(rollout.record.halts.at(0).gate == "canary");
  CHECK(summarise(rollout, {}).touched == 2);
}

TEST_CASE("trouble with podwave's own files or logins pauses, and blames nothing", "[long]") {
  Scenario racks{4};
  racks.rules = {{racks.pod(2) + "-c*", GENERATE("compute.stage", "compute.install"),
                  Failure{Failure::Kind::refused, "cannot read the image"}}};
  const RolloutSnapshot paused = racks.apply();
  CHECK(paused.record.halts.empty());
  CHECK_THAT(paused.record.pause_reason, Contains("cannot read the image"));
  racks.rules.clear();
  CHECK(states_of(racks.apply()) == Texts(4, "updated"));
}

TEST_CASE("a bake ends when no pod is left for it, although a tray is still catching up") {
  SampleSite site{"gb300-nvl72", 3,
                  "waves: [{name: a, pods: 1}, {name: b, pods: 1, bake: 1h}, {name: c, up_to: 100%}]\nlimits: "
                  "{out_of_service: 1}\npod: {min_healthy_gpus: 88%}"};
  const Plan plan = site.plan();
  site.observations[site.device(plan.pods[2].name + "-s1")].serial = "swapped";
  World world{site};
  world.devices.delay = [&](const Action& action) -> Duration {
    const std::string subject = world.devices.subject_of(action);
    if (subject.starts_with(plan.pods[2].name)) return 70min;
    return subject == plan.pods[1].name + "-c1" && action.step->name == "compute.boot" ? 5h : 0h;
  };
  const RolloutId id = world.submit(plan);
  int turns = 0;
  world.run([&] { return ++turns > 2000; });
  CHECK(world.rollout(id).record.state == RolloutState::completed);
}

TEST_CASE("a blamed release halts its own platform only") {
  Scenario racks{2};
  racks.site.add_pods(small_profile, 3);
  racks.plan = racks.site.plan();
  World world{racks.site};
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    const bool is_bad = action.profile->name == "small" && action.step->name == "compute.driver" && !action.downgrade;
    return is_bad ? std::optional<Reply>{hangs} : std::nullopt;
  };
  const RolloutSnapshot rollout = world.apply(racks.plan);
  CHECK(rollout.record.state == RolloutState::halted);
  CHECK(rollout.record.halts.at(0).platform == "small");
  CHECK(record_of(rollout, "p1").state == PodState::updated);
  CHECK(record_of(rollout, "p2").state == PodState::updated);
  CHECK(summarise(rollout, {}).touched == 3);
}

TEST_CASE("a gate that is undecided, or set to pause, keeps the pod drained until the plan is applied again",
          "[long]") {
  const bool is_undecided = GENERATE(true, false);
  Scenario racks{2, is_undecided ? "" : "gates: {health: {on_fail: pause}}"};
  racks.rules = {{"*", "compute.health", is_undecided ? Success{} : one_gpu_short}};
  const RolloutSnapshot paused = racks.apply();
  CHECK(paused.record.state == RolloutState::paused);
  CHECK_THAT(paused.record.pause_reason, Contains(is_undecided ? "nothing was measured" : "3 of 4 GPUs"));
  CHECK(states_of(paused) == Texts{"updating", "pending"});
  CHECK(racks.drained().size() == 18);

  racks.rules.clear();
  CHECK(states_of(racks.apply()) == Texts{"updated", "updated"});
  CHECK(racks.world.devices.begun("*", "compute.driver").size() == 2UL * 18);
}

TEST_CASE("a gate that only observes records its failure and lets the pod return") {
  Scenario rack{1, "gates: {health: {on_fail: observe}}"};
  rack.rules = {{"*", "compute.health", one_gpu_short}};
  const RolloutSnapshot rollout = rack.apply();
  CHECK(states_of(rollout) == Texts{"updated"});
  const auto headlines = rack.world.open().journal().headlines(rollout.record.id);
  CHECK(std::ranges::count(headlines, "failed, and is only observed: 3 of 4 GPUs answer", &db::JournalEntry::text) ==
        18);
}

TEST_CASE("a scheduler that fails pauses the rollout, and never counts as an empty pod", "[long]") {
  Scenario racks{2};
  racks.rules = {{"*", GENERATE("pod.drain", "pod.empty"), Failure{Failure::Kind::passing, "no controller"}}};
  const RolloutSnapshot paused = racks.apply();
  CHECK(paused.record.state == RolloutState::paused);
  CHECK(states_of(paused) == Texts{"pending", "pending"});
  CHECK(racks.world.devices.begun("*", "*.install").empty());
  CHECK(racks.drained().empty());

  racks.rules.clear();
  CHECK(states_of(racks.apply()) == Texts{"updated", "updated"});
}

}  // namespace
}  // namespace podwave::test
