#include <cstdlib>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/cli/support/operator.hpp"
#include "tests/services/slurm_cluster.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Catch::Contains;

/// Two pods, which go one at a time, and whose scheduler is the Slurm on this host.
struct SlurmLab : LabOperator {
  SlurmLab() : LabOperator("gb300-nvl72=2") {
    const std::string fleet = read_file(*this / "fleet.yaml");
    const auto login = fleet.find(", login:");
    edit("fleet.yaml", fleet.substr(login, fleet.find('}', login) - login), "");
    serve({"--own-scheduler"});
  }

  [[nodiscard]] bool has_old_driver(const std::string& pod) const {
    return holdings(pod + "-c*").at("compute.driver") == as_in("old", 0).at("compute.driver");
  }
};

/// Waits until podwave has drained one of the pods, and returns its name.
std::string await_drain(Process& controller, const Words& pods) {
  std::string drained;
  eventually("a pod to be drained", [&] {
    if (!controller.is_running()) FAIL("the rollout ended:\n" << controller.out() << controller.err());
    const std::string held = SlurmCluster::held_nodes();
    for (const std::string& pod : pods) {
      if (held.find(pod + "-c01|podwave") != std::string::npos) drained = pod;
    }
    if (drained.empty()) std::this_thread::sleep_for(200ms);
    return !drained.empty();
  });
  return drained;
}

}  // namespace

TEST_CASE("a rollout on a real Slurm waits for every job, and leaves someone else's drain as it was", "[long]") {
  const auto slurm = SlurmCluster::start_or_skip();
  if (!slurm) return;
  SlurmCluster::run({"scontrol", "update", "NodeName=p002-c18", "State=DRAIN", "Reason=al's bad fan"});
  const std::map<std::string, std::string> jobs{{"p001", slurm->start_job("p001-c[01-04]")},
                                                {"p002", slurm->start_job("p002-c[03-04]")}};
  // Its nodes now show as idle.
  SlurmCluster::run({"scontrol", "suspend", jobs.at("p002")});

  const SlurmLab lab;
  lab.plan();
  const auto controller = lab.start(apply_new_plan);
  for (Words waiting{"p001", "p002"}; !waiting.empty();) {
    const std::string pod = await_drain(*controller, waiting);
    // Half an hour for the lab: an update that did not wait would have replaced the driver.
    std::this_thread::sleep_for(6s);
    CHECK(lab.has_old_driver(pod));
    if (pod == "p002") SlurmCluster::run({"scontrol", "resume", jobs.at(pod)});
    CHECK(SlurmCluster::job_state(jobs.at(pod)) == "RUNNING");
    slurm->finish(jobs.at(pod));
    std::erase(waiting, pod);
  }

  const Finished applied = controller->wait();
  INFO(applied.out << applied.err);
  REQUIRE(applied.status == 0);
  CHECK(lab.holdings() == lab.as_in("new", 1));
  for (const auto& entry : jobs) CHECK(SlurmCluster::job_state(entry.second) == "COMPLETED");
  CHECK(SlurmCluster::held_nodes() == "p002-c18|al's bad fan");
  CHECK(lab.ask({"lab", "truth"}).at("violations").as_array().empty());
}

TEST_CASE("at the drain's deadline a real Slurm cancels the pod's job and no other", "[long]") {
  const auto slurm = SlurmCluster::start_or_skip();
  if (!slurm) return;
  const std::string evicted = slurm->start_job("p001-c[01-04]");
  const std::string spared = slurm->start_job("p002-c01");

  const SlurmLab lab;
  lab.edit("policy.yaml", "limits:", "drain: {deadline: 10m, then: evict}\nlimits:");
  lab.plan({"--pod", "p001"});
  CHECK(lab.ask(apply_new_plan).at("outcome") == "completed");
  CHECK(lab.holdings("p001-*") == lab.as_in("new", 1));
  CHECK(SlurmCluster::job_state(evicted) == "CANCELLED");
  CHECK(SlurmCluster::job_state(spared) == "RUNNING");
  CHECK(SlurmCluster::held_nodes().empty());
}

TEST_CASE("preflight learns from a real Slurm whether this user may drain nodes") {
  const auto slurm = SlurmCluster::start_or_skip();
  if (!slurm) return;
  const SlurmLab lab;
  lab.plan();
  CHECK(lab.run({"preflight", "new.plan"}).status == 0);

  const std::string path = SlurmCluster::run({"printenv", "PATH"});
  write_file(lab / "bin/scontrol",
             fmt::format("#!/bin/sh\nexec setpriv --reuid=nobody --regid=nogroup --clear-groups {} \"$@\"\n",
                         SlurmCluster::run({"sh", "-c", "command -v scontrol"})));
  fs::permissions(lab / "bin/scontrol", fs::perms::owner_all);
  setenv("PATH", fmt::format("{}:{}", (lab / "bin").string(), path).c_str(), 1);
  const Finished as_nobody = lab.run({"preflight", "new.plan"});
  setenv("PATH", path.c_str(), 1);
  CHECK(as_nobody.status != 0);
  CHECK_THAT(as_nobody.out + as_nobody.err, Contains("Slurm does not let this user drain nodes"));
  CHECK(SlurmCluster::held_nodes().empty());
}

}  // namespace podwave::test
