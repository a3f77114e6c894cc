#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

/// The most slack that an action of each step was given.
std::map<std::string, Duration> slacks_in(const SampleSite& site) {
  World world{site};
  std::map<std::string, Duration> slacks;
  world.devices.delay = [&](const Action& action) {
    Duration& most = slacks[action.step->name];
    most = std::max(most, action.slack);
    return Duration{};
  };
  world.apply(site.plan());
  return slacks;
}

TEST_CASE("only steps beside the critical path have slack") {
  const auto slacks = slacks_in(SampleSite{"gb300-nvl72", 1, tolerant});
  CHECK(slacks.at("compute.driver") > 5min);
  CHECK(slacks.at("compute.aux") > 5min);
  for (const char* step : {"switch.install", "switch.restart", "pod.fabric", "compute.boot", "compute.health"}) {
    INFO(step);
    CHECK(slacks.at(step) == 0s);
  }
}

TEST_CASE("a driver that is all of a release has no slack") {
  SampleSite site{"gb300-nvl72", 1, tolerant};
  site.keep_only({"compute.driver"});
  CHECK(slacks_in(site).at("compute.driver") == 0s);
}

}  // namespace
}  // namespace podwave::test
