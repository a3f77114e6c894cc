#include <fmt/core.h>

#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

constexpr std::string_view drains_profile = R"(
format: 1
name: classes
roles:
  compute:
    count: 4
    gpus: {count: 4, watts: 1000, links: 2, link_speed: 50GB/s}
    probes: [read]
    components:
      bmc: {inventory: BMC, disrupts: none}
      gpu: {inventory: GPU, disrupts: tray}
      odd: {inventory: odd, disrupts: none}
  switch:
    count: 4
    probes: [read]
    components:
      os: {inventory: OS, may_go_under_jobs: true}
  power:
    count: 4
    probes: [read]
    components:
      psu: {inventory: PSU}
steps:
  compute:
    group_before: {op: group, gate: before, takes: 1s}
    install: {op: install, each: [bmc, gpu, odd], after: [group_before], takes: 2m}
    cycle: {op: cycle, changed: [gpu, odd], after: [install], takes: 5m}
    restart: {op: restart, changed: [bmc], unless: [cycle], after: [install], under_jobs: allowed, takes: 3m}
    versions: {op: device.inventory, gate: versions, after: [cycle, restart], takes: 1s}
    group: {op: group, gate: health, after: [versions], takes: 1s}
    health: {op: health, gate: health, after: [group], takes: 2m}
  switch:
    install: {op: install, each: [os], takes: 5m}
    restart:
      {op: restart, when: [install], after: [install], takes: 7m, under_jobs: one-at-a-time,
       at_once: {max: 1, among: manager}}
  power:
    flash: {op: flash, each: [psu], takes: 10m, at_once: {per: rack, max: 50%}}
  pod:
    bandwidth: {op: bandwidth, gate: links, after: [compute.health, switch.restart, power.flash], takes: 3m}
)";

/// One pod, and a release of only some of its components.
struct Rack {
  explicit Rack(const Texts& components, std::string_view pod_policy = "min_healthy_gpus: 75%")
      : site{drains_profile, 1, fmt::format("limits: {{failed_pods: 1}}\npod: {{{}}}", pod_policy)} {
    site.keep_only(components);
  }

  World& world() {
    if (!made) made.emplace(site);
    return *made;
  }
  WatchedFleet& devices() { return world().devices; }
  RolloutSnapshot apply() { return world().apply(site.plan()); }

  void fail(const std::string& subject, const std::string& step, bool only_forward = true) {
    devices().fault = [=, this](const Action& action) -> std::optional<Reply> {
      const bool matches = matches_pattern(subject, devices().subject_of(action)) && action.step->name == step;
      if (matches && !(only_forward && action.is_rollback)) return hangs;
      return std::nullopt;
    };
  }

  Texts drained() {
    Texts names;
    for (const DeviceId device : devices().drained) names.push_back(site.fleet[device].name);
    return names;
  }

  /// Minutes after the first.
  std::vector<long> starts_of(std::string_view step) {
    const auto begun = devices().begun("*", step);
    std::vector<long> minutes;
    minutes.reserve(begun.size());
    for (const auto& one : begun) minutes.push_back((one.at - begun.front().at) / 1min);
    return minutes;
  }

  SampleSite site;
  std::optional<World> made;
};

TEST_CASE("a release that disturbs nothing goes under a job, and costs no GPU time") {
  Rack rack{{"compute.bmc"}};
  rack.devices().workload.jobs = {{.name = "long", .pods = {rack.site.pod("p1")}}};
  const RolloutSnapshot rollout = rack.apply();
  CHECK(states_of(rollout) == Texts{"updated"});
  CHECK(rack.devices().begun("*", "compute.restart").size() == 4);
  for (const auto* step : {"pod.*", "compute.cycle", "compute.health"}) CHECK(rack.devices().begun("*", step).empty());
  const Summary summary = summarise(rollout, rack.devices().now());
  CHECK(summary.gpu_time_out == 0s);
  CHECK(summary.pod_time.max.value() / 1min == 5);

  rack.world().ask(rollout.record.id, Recall{});
  rack.world().finish();
  CHECK(states_of(rack.world().rollout(rollout.record.id)) == Texts{"rolled-back"});
  CHECK(rack.devices().versions("p1-c*") == Versions{"1"});
  CHECK(rack.devices().begun("*", "pod.*").empty());
}

TEST_CASE("with a power cycle due anyway, the BMC is not restarted by itself") {
  Rack rack{{"compute.bmc", "compute.gpu"}};
  CHECK(states_of(rack.apply()) == Texts{"updated"});
  CHECK(rack.devices().begun("*", "compute.restart").empty());
  CHECK(rack.devices().begun("p1", "pod.bandwidth").size() == 1);
  CHECK(rack.devices().jobs_hurt == 0);
}

TEST_CASE("a component that claims to disturb nothing is drained for if its steps say otherwise") {
  Rack rack{{"compute.odd"}};
  // Nobody has said whom those steps disturb, so a tray that is current is not spared.
  rack.site.observations[rack.site.device("p1-c1")].inventory["odd"] = "2";
  CHECK(states_of(rack.apply()) == Texts{"updated"});
  CHECK(rack.devices().most_pods_down == 1);
  CHECK(rack.devices().jobs_hurt == 0);
}

TEST_CASE("an NVL72's BMC goes under jobs, unless the release expects its root of trust to change too") {
  SampleSite site{"gb300-nvl72", 1, ""};
  site.keep_only({"compute.bmc"});
  const std::string erot = GENERATE("1", "2");
  site.release.targets.at(0).expect.push_back({"FW_ERoT_BMC_0", {erot}});
  for (auto& [device, seen] : site.observations) seen.inventory["FW_ERoT_BMC_0"] = "1";
  World world{site};
  CHECK(states_of(world.apply(site.plan())) == Texts{"updated"});
  CHECK(world.devices.most_pods_down == (erot == "2" ? 1 : 0));
  CHECK(world.devices.begun("*", "compute.aux").size() == (erot == "2" ? 18 : 0));
}

TEST_CASE("a BMC's root of trust goes back with an AUX cycle, also beside a driver") {
  SampleSite site{"gb300-nvl72", 1, ""};
  site.keep_only({"compute.bmc", "compute.driver"});
  std::ranges::find(site.release.targets, "compute.bmc", &Target::component)
      ->expect.push_back({"FW_ERoT_BMC_0", {"2"}});
  std::ranges::find(site.release.previous, "compute.bmc", &Target::component)
      ->expect.push_back({"FW_ERoT_BMC_0", {"1"}});
  for (auto& [device, seen] : site.observations) seen.inventory["FW_ERoT_BMC_0"] = "1";
  World world{site};
  world.ask(world.apply(site.plan()).record.id, Recall{});
  world.finish();
  CHECK(world.devices.versions("*") == Versions{"1"});
  CHECK(world.devices.begun("p1-c1", "compute.aux").size() == 2);
}

TEST_CASE("an image that single servers reject before any drain halts the rollout") {
  const SampleSite site{"hgx-h100", 8, "limits: {failed_pods: 8}"};
  World world{site};
  world.devices.fault = [](const Action& action) -> std::optional<Reply> {
    if (action.step->name != "compute.check") return std::nullopt;
    return Failure{Failure::Kind::rejected, "it is no package"};
  };
  const RolloutSnapshot rollout = world.apply(site.plan());
  CHECK(rollout.record.state == RolloutState::halted);
  CHECK(world.devices.most_pods_down == 0);
}

TEST_CASE("what fails under jobs is drained as it is quarantined") {
  SECTION("a tray") {
    Rack rack{{"compute.bmc"}};
    rack.fail("p1-c2", "compute.restart");
    CHECK(states_of(rack.apply()) == Texts{"updated"});
    CHECK(rack.drained() == Texts{"p1-c2"});
  }
  SECTION("a pod whose rollback fails too") {
    Rack rack{{"compute.bmc"}};
    rack.fail("p1-c*", "compute.restart", false);
    CHECK(states_of(rack.apply()) == Texts{"quarantined"});
    CHECK(rack.drained().size() == 4);
  }
  SECTION("a pod with no way back") {
    Rack rack{{"compute.bmc"}};
    rack.site.release.previous.clear();
    rack.fail("p1-c*", "compute.restart");
    CHECK(states_of(rack.apply()) == Texts{"quarantined"});
    CHECK(rack.drained().size() == 4);
  }
}

TEST_CASE("only the trays that change are drained, if that disturbs no others") {
  Rack rack{{"compute.gpu"}};
  for (const auto* tray : {"p1-c1", "p1-c4"}) rack.site.observations[rack.site.device(tray)].inventory["GPU"] = "2";
  std::set<Texts> ever_drained;
  rack.devices().watch = [&] { ever_drained.insert(rack.drained()); };
  const bool fails = GENERATE(false, true);
  if (fails) rack.fail("p1-c*", "compute.cycle");

  CHECK(states_of(rack.apply()) == Texts{fails ? "rolled-back" : "updated"});
  CHECK(ever_drained == std::set<Texts>{{}, {"p1-c2", "p1-c3"}});
  CHECK(rack.drained().empty());
  CHECK(rack.devices().begun("*", "compute.health").size() == 2);
  CHECK(rack.devices().begun("*", "pod.bandwidth").empty());
  CHECK(rack.devices().jobs_hurt == 0);
}

TEST_CASE("a visit keeps its reach when the controller is killed again and again") {
  const std::string component = GENERATE("compute.bmc", "compute.gpu");
  Rack rack{{component}, "min_healthy_gpus: 100%"};
  rack.site.observations[rack.site.device("p1-c1")].inventory["GPU"] = "2";
  rack.fail("p1-c2", component == "compute.bmc" ? "compute.restart" : "compute.cycle");
  rack.devices().watch = [&] { CHECK(std::ranges::count(rack.drained(), "p1-c1") == 0); };
  const RolloutId id = rack.world().submit(rack.site.plan());
  std::size_t kills = 0;
  while (kills < 1000 && rack.world().run_and_kill_at(6 + kills % 4)) ++kills;
  CHECK(kills > 0);
  CHECK(states_of(rack.world().rollout(id)) == Texts{"rolled-back"});
  CHECK(rack.drained().empty());
}

TEST_CASE("switches go under jobs only if the policy opts in, and then one at a time") {
  SECTION("as a rule, only those with the trait take turns") {
    Rack rack{{"switch.os"}};
    for (const auto* tray : {"p1-s2", "p1-s3"})
      rack.site.observations[rack.site.device(tray)].traits["manager"] = "yes";
    CHECK(states_of(rack.apply()) == Texts{"updated"});
    CHECK(rack.starts_of("switch.restart") == std::vector<long>{0, 0, 0, 7});
    CHECK(rack.devices().begun("*", "switch.restart").back().subject == "p1-s3");
    CHECK(rack.devices().jobs_hurt == 0);
  }
  SECTION("opted in") {
    Rack rack{{"switch.os"}, "update_under_jobs: [switch.os]"};
    CHECK(states_of(rack.apply()) == Texts{"updated"});
    CHECK(rack.starts_of("switch.restart") == std::vector<long>{0, 7, 14, 21});
    CHECK(rack.devices().most_pods_down == 0);
  }
  SECTION("after a failure no other restarts, and the way back is drained for") {
    Rack rack{{"switch.os"}, "update_under_jobs: [switch.os]"};
    rack.fail("p1-s2", "switch.restart");
    CHECK(states_of(rack.apply()) == Texts{"rolled-back"});
    const Instant drained = rack.devices().begun("p1", "pod.drain").at(0).at;
    for (const auto& restart : rack.devices().begun("p1-s3", "switch.restart")) CHECK(restart.at >= drained);
    CHECK(rack.devices().versions("p1-s*") == Versions{"1"});
    CHECK(rack.drained().empty());
  }
  SECTION("a component that no profile allows is refused") {
    const Rack rack{{"compute.gpu"}, "update_under_jobs: [compute.gpu]"};
    CHECK_THROWS_WITH(rack.site.plan(), Contains("`compute.gpu`, which no profile lets go under jobs"));
  }
}

TEST_CASE("shelves take part only in a release that has something for them") {
  SECTION("half of a rack's at a time, each told of the others") {
    Rack rack{{"power.psu"}};
    rack.devices().fault = [](const Action& action) -> std::optional<Reply> {
      if (action.step->name == "power.flash") CHECK(action.members.size() == 3);
      return std::nullopt;
    };
    CHECK(states_of(rack.apply()) == Texts{"updated"});
    CHECK(rack.starts_of("power.flash") == std::vector<long>{0, 0, 10, 10});
  }
  SECTION("otherwise one that cannot be read holds nothing up") {
    Rack rack{{"compute.gpu"}};
    rack.site.observations.erase(rack.site.device("p1-p1"));
    CHECK(states_of(rack.apply()) == Texts{"updated"});
    CHECK(rack.devices().begun("p1-p*", "*").empty());
  }
}

TEST_CASE("a rollback is held to what was read before the update, not to what the update left") {
  Rack rack{{"switch.os"}, "update_under_jobs: [switch.os]"};
  rack.devices().fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->name == "switch.restart" && !action.is_rollback) return hangs;
    if (action.step->op != "group") return std::nullopt;
    return Success{.measurement = ConfigurationMeasurement{{{"group", action.is_rollback ? "7" : "1"}}}};
  };
  const RolloutSnapshot rollout = rack.apply();
  CHECK(states_of(rollout) == Texts{"quarantined"});
  CHECK_THAT(rollout.pods.at(0).note, Contains("group is 7, and was 1"));
}

TEST_CASE("a driver that starts no GPU is rolled back, though the firmware's leg cannot start them either") {
  SampleSite site{"helios", 1, "limits: {failed_pods: 1}"};
  site.keep_only({"compute.bundle", "compute.driver", "switch.os"});
  World world{site};
  world.devices.fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->name != "compute.gpus") return std::nullopt;
    const bool has_new_driver = world.devices.devices().at(*action.device).inventory.at("driver") == "2";
    return has_new_driver ? std::optional<Reply>{hangs} : std::nullopt;
  };
  CHECK(states_of(world.apply(site.plan())) == Texts{"rolled-back"});
  CHECK(world.devices.versions("*") == Versions{"1"});
  // The switches went back in the first leg, and are judged in the second.
  CHECK(world.devices.begun("*", "switch.ports").size() == 6);
}

TEST_CASE("what was read before an update must be the same after it") {
  Rack rack{{"compute.gpu"}};
  const bool is_unreadable = GENERATE(false, true);
  rack.devices().fault = [&](const Action& action) -> std::optional<Reply> {
    if (action.step->op != "group") return std::nullopt;
    const bool is_odd = rack.devices().subject_of(action) == "p1-c3";
    if (is_odd && is_unreadable) return hangs;
    const bool has_moved = is_odd && action.step->gate == Gate::health;
    return Success{.measurement = ConfigurationMeasurement{{{"group", has_moved ? "7" : "1"}}}};
  };
  const RolloutId id = rack.world().submit(rack.site.plan());
  // The reading outlasts the controller that took it.
  rack.world().run([&] { return !rack.devices().begun("*", "compute.cycle").empty(); });
  rack.world().run();

  CHECK(states_of(rack.world().rollout(id)) == Texts{"updated"});
  CHECK(rack.drained() == Texts{"p1-c3"});
  CHECK_THAT(rack.world().open().quarantines().at(0).reason,
             Contains(is_unreadable ? "it hangs" : "group is 7, and was 1"));
  CHECK(rack.devices().begun("p1-c3", "compute.install").empty() == is_unreadable);
}

}  // namespace
}  // namespace podwave::test
