#include <catch2/catch.hpp>

#include "adapters/emulator/devices/services/host_list.hpp"
#include "tests/adapters/emulator/rack.hpp"

namespace podwave::emulator::testing {
namespace {

std::string state_of(Rack& rack, const std::string& node) {
  const std::string line = rack.run("login", "scontrol -o show node " + node).out;
  const std::size_t start = line.find(" State=") + 7;
  return line.substr(start, line.find(' ', start) - start);
}

TEST_CASE("a job holds a draining node until it ends") {
  SiteSpec spec = small_site();
  spec.pods[0].devices[0].busy_for = 10min;
  Rack rack(spec);
  CHECK(rack.drain("a[1-2]", "podwave: it is time") == 0);
  CHECK(state_of(rack, "a1") == "ALLOCATED+DRAIN");
  CHECK(state_of(rack, "a2") == "IDLE+DRAIN");
  CHECK_THAT(rack.run("login", "scontrol show node a2").out,
             Catch::Contains("\n   Reason=podwave: it is time [root@2026-03-01T12:00:00]\n"));
  CHECK(rack.time_until([&] { return state_of(rack, "a1") == "IDLE+DRAIN"; }) == 10min);
  CHECK_FALSE(rack.truth("as1").in_service);

  CHECK(rack.resume("a1,a2") == 0);
  CHECK(state_of(rack, "a2") == "IDLE+NOT_RESPONDING");
  CHECK(state_of(rack, "a2") == "IDLE");
  CHECK(rack.truth("as1").in_service);
}

TEST_CASE("scontrol refuses a drain without a reason, a needless resume and an unknown node") {
  Rack rack;
  CHECK(rack.drain("a1", "") == 1);
  CHECK(rack.resume("a1") == 1);
  CHECK(rack.drain("as1") == 1);
  CHECK(rack.run("login", "scontrol -o show node as1").out == "Node as1 not found\n");
  CHECK(state_of(rack, "a1") == "IDLE");
}

TEST_CASE("a node that reboots without a drain stays down") {
  Rack rack;
  rack.drain("a2");
  rack.reboot("a1");
  rack.reboot("a2");
  CHECK(state_of(rack, "a1") == "DOWN");
  CHECK(state_of(rack, "a2") == "IDLE+DRAIN");
}

TEST_CASE("host lists expand as Slurm's do") {
  CHECK(expand_host_list("a,gpu[08-10,3]") == Words{"a", "gpu08", "gpu09", "gpu10", "gpu3"});
  CHECK(expand_host_list("r[0-1]_b[1-2]x") == Words{"r0_b1x", "r0_b2x", "r1_b1x", "r1_b2x"});
  for (const char* bad : {"", "a,", "a[", "a]", "a[]", "a[2-1]", "a[x]", "a[0-99999]", "a[0-999][0-999]"}) {
    CAPTURE(bad);
    CHECK_FALSE(expand_host_list(bad));
  }
}

}  // namespace
}  // namespace podwave::emulator::testing
