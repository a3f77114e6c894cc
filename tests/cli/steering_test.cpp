#include <csignal>

#include <catch2/catch.hpp>

#include "tests/cli/support/launching.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

TEST_CASE("serve takes up an edit of the fleet's table, and keeps the old fleet over a mistake") {
  const LabOperator lab{"hgx-h100=1"};
  const std::string table = "pod,platform,role,name,bmc,os\np002,hgx-h100,compute,p002-c01,127.1.2.101,127.1.2.1\n";
  write_file(lab / "devices.csv", table);
  lab.edit("fleet.yaml", "pods:", "devices_from: devices.csv\npods:");
  const auto controller = lab.start({"serve", "--no-page"});
  controller->await("of 2 pods");
  lab.edit("devices.csv", "hgx-h100", "hgx-h999");
  controller->await("the old one stays in force");
  write_file(lab / "devices.csv", table + "p003,hgx-h100,compute,p003-c01,127.1.3.101,127.1.3.1\n");
  controller->await("is in force from now on");
  lab.ask({"hold", "--pod", "p003"});
  CHECK(lab.ask({"status"}).at("restraints").as_array().size() == 1);
}

TEST_CASE("serve carries a detached rollout, which a second terminal steers, on the record", "[long]") {
  LabOperator lab{"gb300-nvl72=3"};
  lab.edit("policy.yaml", "{name: rest, up_to: 100%}", "{name: rest, up_to: 100%, approval: manual}");
  Process& racks = lab.serve();
  lab.plan({"--canary", "p002"});
  CHECK(lab.ask({"preflight", "new.plan"}).at("ready") == true);
  CHECK_THAT(lab.run({"apply", "new.plan", "--yes", "--detach"}).err, Contains("start `podwave serve`"));

  lab.ask({"hold", "--pod", "p002", "--reason", "not yet"});
  auto controller = lab.start({"serve"});
  controller->await("Controlling site lab");
  CHECK(lab.run({"serve"}).status == 5);
  lab.ask({"apply", "new.plan", "--yes", "--detach"});
  controller->await("rollout new starts");
  CHECK_THAT(lab.run({"why", "p002"}).out, Contains("(not yet)") && Contains("podwave unhold --pod p002"));
  lab.ask({"unhold", "--pod", "p002"});

  racks.await(" flash p002-s1");
  lab.ask({"stop", "--reason", "smoke in the hall", "--ticket", "INC-1"});
  controller->await("smoke in the hall; INC-1]");
  controller->signal(SIGKILL);
  controller->wait();
  controller = lab.start({"serve"});
  controller->await("Controlling site lab");
  CHECK(lab.ask({"status"}).at("restraints").as_array().size() == 3);
  lab.ask({"resume"});

  controller->await("waits for approval: podwave approve rest --rollout new");
  lab.ask({"skip", "--pod", "p001"});
  lab.ask({"pause"});
  CHECK(lab.ask({"report"}).at("outcome") == "paused");
  CHECK(lab.run({"approve", "none"}).status == 2);
  lab.ask({"approve", "rest"});
  lab.ask({"amend", "--policy", "policy.yaml"});
  lab.ask({"override", "stress", "--for", "2h"});
  lab.ask({"resume"});
  racks.await(" stage p003-c01");
  lab.ask({"hold", "--pod", "p003"});
  lab.ask({"abort"});
  controller->await("rollout new aborted");

  CHECK(lab.ask({"report"}).at("pods").at("skipped") == 1);
  CHECK(lab.holdings("p002-*") == lab.as_in("new", 1));
  CHECK(lab.holdings("p001-*") == lab.as_in("old", 0));
  CHECK(lab.out_of_service().empty());
  CHECK(lab.run({"pause"}).status == 2);
}

TEST_CASE("apply --step waits for a yes before the drain") {
  LabOperator lab{"gb300-nvl72=1"};
  Process& racks = lab.serve();
  lab.plan();
  const Keyboard keyboard;
  const auto applying = lab.start({"apply", "new.plan", "--yes", "--step"}, keyboard.terminal());
  applying->await("Begin pod.drain on p001?");
  CHECK_THAT(racks.out(), !Contains(" drain p001"));
  keyboard.type("yes\n");
  applying->await("Begin pod.baseline on p001?");
  CHECK_THAT(racks.out(), Contains(" drain p001") && !Contains(" flash p001"));
}

TEST_CASE("validate runs the gates on a pod and flashes nothing") {
  LabOperator lab{"gb300-nvl72=2"};
  Process& racks = lab.serve();
  CHECK(lab.ask({"validate", "--pod", "p002", "--yes"}).at("pods").at("validated") == 1);
  CHECK_THAT(racks.out(), Contains(" load p002-c18") && !Contains("p001"));
  CHECK(lab.holdings() == lab.as_in("old", 0));
  CHECK(lab.out_of_service().empty());
}

TEST_CASE("a rehearsal under jobs interrupts none, unless the policy evicts them") {
  const LabOperator lab{"gb300-nvl72=8"};
  const bool evicts = GENERATE(false, true);
  if (evicts) write_file(lab / "policy.yaml", read_file(lab / "policy.yaml") + "drain: {deadline: 10m, then: evict}\n");
  const auto report = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none", "--jobs", "100%", "--job-pods",
                               "1-2", "--job-time", "8h-12h"});
  CHECK(report.at("pods").at("updated") == 8);
  CHECK((report.at("jobs").at("interrupted").as_int64() > 0) == evicts);
  CHECK(report.at("violations").as_array().empty());
}

}  // namespace
}  // namespace podwave::test
