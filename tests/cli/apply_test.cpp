#include <csignal>

#include <catch2/catch.hpp>

#include "plans/base/digest.hpp"
#include "tests/cli/support/launching.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

void check_kill_during(LabOperator& lab, std::string_view effect) {
  Process& server = lab.serve();
  lab.plan();
  const auto first = lab.start(apply_new_plan);
  server.await(effect);
  first->signal(SIGKILL);
  REQUIRE(first->wait().status == 128 + SIGKILL);

  CHECK(lab.ask({"status"}).at("controller") == false);
  CHECK(lab.ask(apply_new_plan).at("outcome") == "completed");
  lab.check_updated_once();
}

TEST_CASE("a rollout takes a lab through its waves over real sockets, and reports its pod time", "[long]") {
  LabOperator lab{"gb300-nvl72=3,gb200-nvl72=1"};
  lab.edit("policy.yaml", "up_to: 50%", "up_to: 75%");
  lab.serve();
  CHECK(lab.plan().at("waves").as_array().size() == 3);

  const Finished applied = lab.run({"apply", "new.plan", "--yes", "--reason", "it's time", "--ticket", "T-7"});
  INFO(applied.err);
  REQUIRE(applied.status == 0);
  CHECK_THAT(applied.err, Contains("wave canary is done and bakes for 10m") && Contains("p002: updated in"));
  CHECK_THAT(applied.out, Contains("Pod time: P50 ") && Contains(", P90 "));
  lab.check_updated_once();

  const auto report = lab.ask({"report"});
  CHECK(report.at("gpus") == 288);
  CHECK(report.at("pods").at("updated") == 4);
  CHECK(report.at("pod_time_s").at("p50").as_int64() >= 53L * 60);
  auto summary = report.as_object();
  for (const char* analysis : {"platforms", "by_label", "critical_path", "slowest", "trend", "reliability"}) {
    CHECK(summary.erase(analysis) == 1);
  }
  CHECK(lab.ask(apply_new_plan) == summary);
  CHECK(lab.ask({"plan", "releases/new.yaml", "--no-scan"}).at("current_pods") == 4);

  // The racks keep their firmware while nothing serves them.
  lab.serve();
  CHECK(lab.ask({"plan", "releases/new.yaml"}).at("current_pods") == 4);
  for (const auto* secret : {"secrets/bmc", "secrets/switch"}) {
    const std::string password = read_file(lab / secret).substr(0, 20);
    CHECK_THAT(read_file(lab / "podwave.db") + read_file(lab / "new.plan") + applied.err, !Contains(password));
  }
}

TEST_CASE("a release that does not boot touches only the canary, which comes back on the old versions", "[long]") {
  LabOperator lab{"gb300-nvl72=3"};
  lab.serve({"--bad-release", "no-boot"});
  const std::string canary = lab.plan().at("waves").at(0).at("pods").at(0).as_string().c_str();

  const auto report = lab.ask(apply_new_plan, 3);
  CHECK(report.at("outcome") == "halted");
  CHECK(report.at("halts").at(0).at("wave") == "canary");
  CHECK(report.at("pods").at("touched") == 1);
  CHECK(report.at("pods").at("rolled_back") == 1);
  for (const std::string pod : {"p001", "p002", "p003"}) {
    CHECK(lab.holdings(pod + "-*") == lab.as_in("old", pod == canary ? 2 : 0));
  }
  CHECK(lab.out_of_service().empty());
  CHECK(lab.ask(apply_new_plan, 3) == report);
  CHECK_THAT(lab.run({"why", canary}).out, Contains("rolled back") && Contains("compute.boot failed alike"));
  CHECK_THAT(lab.run({"why"}).out, Contains("Plan again, with a mended release"));
}

TEST_CASE("after kill -9 during an upload, applying again finishes and nothing is flashed twice", "[long]") {
  LabOperator lab{"gb300-nvl72=1"};
  // Packages may have trailing bytes. These make the upload last long enough to be cut.
  const auto image = lab.new_image("compute.bmc");
  const std::string small_digest = sha256_of_file(image);
  std::filesystem::resize_file(image, 20'000'000);
  lab.edit("releases/new.yaml", small_digest, sha256_of_file(image));
  check_kill_during(lab, " upload p001-c");
}

TEST_CASE("after kill -9 during a flash, a driver install or a power cycle, applying again finishes", "[long]") {
  LabOperator lab{"gb300-nvl72=1"};
  const auto* effect = GENERATE(" stage p001-c09", " flash p001-c09", " flash p001-s5", " driver-install p001-c09",
                                " aux-cycle p001-c09", " restart p001-s5");
  CAPTURE(effect);
  check_kill_during(lab, effect);
}

TEST_CASE("Ctrl-C stops cleanly, and status and why say how to go on", "[long]") {
  LabOperator lab{"gb300-nvl72=2"};
  lab.serve();
  const std::string second = lab.plan().at("waves").at(1).at("pods").at(0).as_string().c_str();
  const auto first = lab.start(apply_new_plan);
  first->await(": updating");
  first->signal(SIGINT);
  const Finished stopped = first->wait();
  CHECK(stopped.status == 130);
  CHECK_THAT(stopped.err, Contains("left drained until you continue with `podwave apply --rollout new`"));
  CHECK_THAT(lab.run({"status"}).out, Contains("Rollout new: running") && Contains("No controller is running"));
  CHECK_THAT(lab.run({"why", second + "-c01"}).out, Contains("waits for") && Contains("podwave apply --rollout new"));

  CHECK(lab.ask({"apply", "--rollout", "new", "--yes"}).at("outcome") == "completed");
  CHECK(lab.holdings() == lab.as_in("new", 1));
}

TEST_CASE("a second apply hands its plan to the running controller, and takes over when that dies", "[long]") {
  LabOperator lab{"gb300-nvl72=2"};
  lab.serve();
  lab.plan({"--pod", "p001"});
  lab.ask({"plan", "releases/new.yaml", "--pod", "p002", "-o", "other.plan"});
  const auto first = lab.start(apply_new_plan);
  first->await("p001: staging");
  const auto second = lab.start({"apply", "other.plan", "--yes"});
  second->await("p002: staging");
  first->signal(SIGKILL);

  CHECK(second->wait().status == 0);
  CHECK(lab.ask({"report", "--rollout", "new"}).at("outcome") == "completed");
  lab.check_updated_once();
}

TEST_CASE("apply goes ahead only on a typed yes") {
  LabOperator lab{"gb300-nvl72=1"};
  lab.serve();
  lab.plan();
  const Finished unasked = lab.run({"apply", "new.plan"});
  CHECK(unasked.status == 2);
  CHECK_THAT(unasked.err, Contains("add --yes"));

  const Keyboard keyboard;
  const auto answer = [&](std::string_view typed) {
    auto asking = lab.start({"apply", "new.plan"}, keyboard.terminal());
    asking->await("Only 'yes' is accepted");
    keyboard.type(typed);
    return asking;
  };
  CHECK(answer("y\n")->wait().status == 2);
  CHECK(lab.ask({"status"}).at("rollouts").as_array().empty());
  CHECK_NOTHROW(answer("yes\n")->await("p001: staging"));
}

}  // namespace
}  // namespace podwave::test
