#include <catch2/catch.hpp>

#include "adapters/schedulers/slurm_nodes.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;
using enum Rig::Effect;

}  // namespace

TEST_CASE("a node's state and reason are read from scontrol") {
  const auto nodes = adapters::slurm::parse_nodes(
      "NodeName=a CPUTot=1 State=MIXED+DRAIN Weight=1 Reason=podwave: [x] State=IDLE [root@2026-03-01T12:00:00]\n"
      "NodeName=b State=IDLE+COMPLETING+DRAIN NextState=RESUME Reason=bad fan [al@2026-03-01T12:00:00] Comment=a "
      "[b@c]\n"
      "NodeName=c State=DOWN*+DRAIN+SOMETHING_NEW Comment=no Reason=podwave\n"
      "Node d not found\n");
  REQUIRE(nodes.size() == 3);
  CHECK(nodes[0].reason == "podwave: [x] State=IDLE");
  CHECK((nodes[0].has_own_drain() && !nodes[0].is_empty()));
  CHECK(nodes[1].reason == "bad fan");
  CHECK((!nodes[1].has_own_drain() && !nodes[1].is_empty()));
  CHECK((!nodes[2].has_own_drain() && nodes[2].is_empty() && nodes[2].is("NOT_RESPONDING")));
}

TEST_CASE("a pod is drained at once, and is empty when its last job has ended") {
  Rig rig{give_c2_a_job};
  if (GENERATE(false, true)) rig.fleet.schedulers["slurm"].login.reset();
  const Instant start = rig.now();
  rig.survive(rig.action("scheduler.drain"), "State=DRAIN");
  CHECK(rig.count(drain) == 2);
  CHECK(rig.truth("c2").drain_reason.starts_with("podwave"));
  rig.succeed(rig.action("scheduler.await_empty"));
  CHECK(rig.now() - start >= 2h);
  CHECK(rig.now() - start < 2h + 65s);
  CHECK(rig.shell.requests.size() < 200);
  CHECK(rig.violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "nodes are resumed once whatever befalls the request, one or all") {
  succeed(action("scheduler.resume", "c1"));
  CHECK(truth("c1").in_service);
  CHECK_FALSE(truth("c2").in_service);
  survive(action("scheduler.resume"), "State=RESUME");
  CHECK(truth("c2").in_service);
  CHECK(count(resume) == 2);
  CHECK(violations() == none);
}

TEST_CASE("someone else's drain keeps its reason and is not lifted") {
  Rig rig{[](emulator::SiteSpec& spec) { spec.pods[0].devices[0].drain_reason = "bad fan"; }};
  for (const char* step : {"scheduler.drain", "scheduler.await_empty"}) rig.succeed(rig.action(step));
  CHECK_THAT(rig.succeed(rig.action("scheduler.resume")).note, Contains("c1"));
  CHECK(rig.truth("c1").drain_reason == "bad fan");
  CHECK(rig.truth("c2").in_service);
  CHECK(rig.violations() == none);
}

TEST_CASE("a node that someone has set down is drained under their reason") {
  Rig rig;
  rig.shell.edit = [](const std::string& /*command*/, io::CommandResult& result) {
    if (result->out.find("DRAIN") == std::string::npos)
      result->out = "NodeName=c1 State=DOWN Reason=it's ill [al@now]\n";
  };
  rig.succeed(rig.action("scheduler.drain", "c1"));
  CHECK(rig.truth("c1").drain_reason == "it's ill");
}

TEST_CASE("a node that is no longer drained is not waited for") {
  Rig rig;
  const Failure failure = rig.fail(rig.action("scheduler.await_empty"));
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains("no longer drained"));
  CHECK(rig.intents.empty());
}

TEST_CASE_METHOD(DrainedRig, "a scheduler that does not answer for every node never means empty") {
  const io::CommandOutput output =
      GENERATE(io::CommandOutput{1, "", "Unable to contact slurm controller"},
               io::CommandOutput{0, "NodeName=c1 State=IDLE+DRAIN\n"}, io::CommandOutput{1, "Node c2 not found\n"});
  shell.instead = [&](const std::string& /*command*/) { return io::CommandResult{output}; };
  CHECK_THAT(fail(action("scheduler.await_empty")).message, Contains("contact") || Contains("c2"));
}

TEST_CASE("a node name that Slurm would read as many nodes is refused") {
  Rig rig;
  rig.fleet.add(Device{.name = "odd", .role = Role::compute, .node = GENERATE("ALL", "c[1-2]", "c1,c2", "-a")});
  CHECK(rig.fail(rig.action("scheduler.drain", "odd")).kind == Failure::Kind::refused);
  CHECK(rig.shell.requests.empty());
}

TEST_CASE("with no scheduler there is nothing to drain, await or resume") {
  Rig rig;
  rig.fleet.schedulers["slurm"] = {};
  rig.succeed(rig.action(GENERATE("scheduler.drain", "scheduler.await_empty", "scheduler.resume")));
  CHECK(rig.shell.requests.empty());
}

}  // namespace podwave::test
