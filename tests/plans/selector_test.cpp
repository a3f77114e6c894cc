#include "plans/selector.hpp"

#include <catch2/catch.hpp>

#include "plans/base/text.hpp"
#include "plans/fleet.hpp"

namespace podwave {
namespace {

using Catch::Contains;

Fleet small_fleet() {
  Fleet fleet;
  const auto add = [&](Pod pod) {
    const std::string name = pod.name;
    const PodId id = fleet.add(std::move(pod));
    for (const char* tray : {"-c1", "-c2"}) fleet.add(Device{.name = name + tray, .pod = id});
  };
  add({.name = "r1", .platform = "gb200", .labels = {{"building", "b1"}, {"power", "a"}, {"power", "b"}}});
  add({.name = "r2", .platform = "gb300", .labels = {{"building", "b1"}, {"power", "b"}}});
  add({.name = "r3", .platform = "gb300", .labels = {{"building", "b2"}, {"power", "a"}}});
  add({.name = "r4", .platform = "gb300", .state = HardwareState::absent});
  return fleet;
}

std::string pods(const Selector& selector) {
  const Fleet fleet = small_fleet();
  std::vector<std::string> names;
  for (const PodId id : select_pods(fleet, selector)) names.push_back(fleet[id].name);
  return join(names, " ");
}

TEST_CASE("an empty selector takes all that is not absent") {
  CHECK(pods({}) == "r1 r2 r3");
  CHECK(select_devices(small_fleet(), {}).size() == 6);
}

TEST_CASE("values of one kind add up, in fleet order") {
  CHECK(pods({.pods = {"r3", "r1"}}) == "r1 r3");
  CHECK(pods({.labels = {"building=b2", "building=b1"}}) == "r1 r2 r3");
  CHECK(select_devices(small_fleet(), {.devices = {"r[2-3]-c2"}}) == std::vector{DeviceId{3}, DeviceId{5}});
}

TEST_CASE("different kinds and different label keys narrow each other") {
  CHECK(pods({.pods = {"r[1-2]"}, .platforms = {"gb300"}}) == "r2");
  CHECK(pods({.labels = {"building=b1", "power=a"}}) == "r1");
}

TEST_CASE("a range may span gaps, but each item of a list must match") {
  CHECK(pods({.pods = {"r[2-9]"}}) == "r2 r3");
  CHECK_THROWS_WITH(pods({.pods = {"r1,r9"}}), Contains("no pod in the fleet matches `r9`"));
}

TEST_CASE("a selector that matches nothing says why") {
  CHECK_THROWS_WITH(pods({.platforms = {"gb30"}}), Contains("did you mean `gb300`?"));
  CHECK(pods({.platforms = {"GB300"}}) == pods({.platforms = {"gb300"}}));
  CHECK_THROWS_WITH(pods({.devices = {"r1-c[7-8]"}}), Contains("no device"));
  CHECK_THROWS_WITH(pods({.labels = {"bulding=b1"}}), Contains("did you mean `building=b1`?"));
  CHECK_THROWS_WITH(pods({.labels = {"b1"}}), Contains("KEY=VALUE"));
  CHECK_THROWS_WITH(pods({.pods = {"r4"}}), Contains("marked absent"));
  CHECK_THROWS_WITH(pods({.pods = {"r1"}, .platforms = {"gb300"}}), Contains("all parts"));
  CHECK_THROWS_WITH(select_pods(Fleet{}, {}), Contains("no pods"));
}

}  // namespace
}  // namespace podwave
