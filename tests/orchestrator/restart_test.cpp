#include <catch2/catch.hpp>

#include "db/audit/chain.hpp"
#include "tests/orchestrator/world.hpp"

namespace podwave::test {
namespace {

constexpr std::string_view restart_policy = R"(
waves: [{name: canary, pods: 1, bake: 10m}, {name: rest, up_to: 100%}]
limits: {out_of_service: 1}
pod: {min_healthy_gpus: 66%}
)";

using Fault = std::function<std::optional<Reply>(const WatchedFleet&, const Action&)>;

/// All that a kill must not change.
struct Ending {
  std::vector<std::string> pod_states;
  std::map<DeviceId, Inventory> versions;
  std::multiset<std::string> writes;
  std::set<DeviceId> drained;
  std::size_t quarantines = 0;

  bool operator==(const Ending&) const = default;
};

Ending ending_of(World& world, RolloutId id) {
  Ending ending{.pod_states = states_of(world.rollout(id)),
                .drained = world.devices.drained,
                .quarantines = world.open().quarantines().size()};
  for (const auto& [device, seen] : world.devices.devices()) ending.versions[device] = seen.inventory;
  for (const auto& effect : world.devices.log) {
    if (!effect.what.empty()) ending.writes.insert(effect.subject + " " + effect.step + " " + effect.what);
  }
  return ending;
}

/// Returns the ending, which is the same wherever the controller is killed.
Ending sweep(const Fault& fault) {
  const SampleSite site{small_profile, 3, restart_policy};
  const Plan plan = site.plan();
  std::vector<Ending> endings;
  for (bool was_killed = true; was_killed;) {
    CAPTURE(endings.size());
    World world{site};
    world.devices.fault = [&](const Action& action) { return fault(world.devices, action); };
    const RolloutId id = world.submit(plan);
    was_killed = world.run_and_kill_at(endings.size());
    world.run();
    endings.push_back(ending_of(world, id));
    REQUIRE(endings.back().pod_states == endings.front().pod_states);
    REQUIRE(endings.back() == endings.front());
    REQUIRE(world.devices.most_pods_down == 1);
    REQUIRE(world.devices.jobs_hurt == 0);
    REQUIRE_FALSE(db::verify_chain(world.open().connection()).flaw);
  }
  REQUIRE(endings.size() > 60);
  return endings.back();
}

TEST_CASE("a kill on either side of any commit ends in the same fleet", "[long]") {
  const Ending ending = sweep([](const WatchedFleet&, const Action&) { return std::nullopt; });
  CHECK(ending.pod_states == std::vector<std::string>(3, "updated"));
  CHECK(ending.writes.size() == 3UL * (3 * 3 + 1));
}

TEST_CASE("a kill at any commit of a rollback ends in the same fleet", "[long]") {
  const Ending ending = sweep([](const WatchedFleet& fleet, const Action& action) -> std::optional<Reply> {
    if (action.step->name != "compute.boot" || fleet.devices().at(*action.device).inventory.at("BMC") == "1")
      return std::nullopt;
    return Failure{Failure::Kind::passing, "it hangs"};
  });
  CHECK(ending.pod_states == std::vector<std::string>{"rolled-back", "not-started", "not-started"});
  CHECK(ending.drained.empty());
}

TEST_CASE("a kill at any commit while trays are late or quarantined ends in the same fleet", "[long]") {
  const Ending ending = sweep([](const WatchedFleet& fleet, const Action& action) -> std::optional<Reply> {
    const std::string subject = fleet.subject_of(action);
    const bool fails = subject == "p1-c1" || (subject == "p2-c2" && action.id.attempt == 1);
    if (action.step->name != "compute.boot" || !fails) return std::nullopt;
    return Failure{Failure::Kind::passing, "it hangs"};
  });
  CHECK(ending.pod_states == std::vector<std::string>(3, "updated"));
  CHECK(ending.drained.size() == 1);
  CHECK(ending.quarantines == 1);
}

TEST_CASE("a controller that is killed again and again still finishes", "[long]") {
  const SampleSite site{"gb300-nvl72", 2, restart_policy};
  World world{site, 0.1};
  const RolloutId id = world.submit(site.plan());
  std::size_t kills = 0;
  while (world.run_and_kill_at(20 + kills % 7)) ++kills;
  CHECK(kills > 20);
  CHECK(states_of(world.rollout(id)) == std::vector<std::string>(2, "updated"));
  CHECK(world.devices.begun("*", "*.install").size() == 2UL * (18 * 2 + 9 * 4));
}

}  // namespace
}  // namespace podwave::test
