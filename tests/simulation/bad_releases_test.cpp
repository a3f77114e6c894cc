#include <catch2/catch.hpp>

#include "tests/simulation/simulation.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

// A quick set of seeds draws this too seldom.
TEST_CASE("a flash that reports success and runs another version never counts as an update") {
  const auto* platform = GENERATE("gb300-nvl72", "hgx-h100", "mi355x-ubb", "redfish");
  CAPTURE(platform);
  Setting setting{.pods = {{platform, 3}}, .policy = "gates: {stress: {sustained: 1m, pulse: 0s}}"};
  setting.conditions.bad_release = emulator::BadRelease::wrong_version;
  Simulation simulation{setting};
  const RolloutId id = simulation.apply();
  CHECK(simulation.run_to_rest(simulation.now() + 24h));
  CHECK(simulation.conclude() == no_breach);
  CHECK(name_of(simulation.database().rollout(id)->pods.at(0).state) == "rolled-back");
}

}  // namespace
}  // namespace podwave::test
