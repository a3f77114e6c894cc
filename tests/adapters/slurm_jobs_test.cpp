#include "adapters/schedulers/slurm_jobs.hpp"

#include <algorithm>

#include <catch2/catch.hpp>

#include "adapters/access/parsing.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using adapters::contains;
using Catch::Matchers::Contains;
using Names = std::vector<std::string>;

long commands_sent(const Rig& rig, const std::string& text) {
  return std::ranges::count_if(rig.shell.requests, [&](const std::string& line) { return contains(line, text); });
}

Action eviction(Rig& rig) {
  Action made = rig.action("scheduler.await_empty");
  made.evict = true;
  return made;
}

}  // namespace

TEST_CASE("a job's nodes and end are read from squeue") {
  const Instant now{100h};
  const auto jobs = adapters::slurm::parse_jobs(
      "1|2-02:59:54|p1-c[01-02],p2-c01\n2|UNLIMITED|a\n3|4:05|a\n4|23:00:01|a\n5|INVALID|\n", now);
  REQUIRE(jobs);
  REQUIRE(jobs->size() == 5);
  CHECK(jobs->at(0).nodes == Names{"p1-c01", "p1-c02", "p2-c01"});
  CHECK(jobs->at(0).ends == now + 50h + 59min + 54s);
  CHECK_FALSE(jobs->at(1).ends);
  CHECK(jobs->at(2).ends == now + 4min + 5s);
  CHECK(jobs->at(3).ends == now + 23h + 1s);
  CHECK(jobs->at(4).ends == now);
}

TEST_CASE("a line of squeue that cannot be read is an error") {
  CHECK_FALSE(adapters::slurm::parse_jobs(GENERATE("Welcome!", "--me|1:00|a", "-1|1:00|a", "7|1:00|a[2-1]"), {}));
}

TEST_CASE("the workload has the jobs by pod, and the nodes that others hold") {
  Rig rig{[](emulator::SiteSpec& spec) {
    give_c2_a_job(spec);
    spec.pods[0].devices[0].drain_reason = "bad fan";
  }};
  rig.succeed(rig.action("scheduler.drain"));
  const Workload workload = rig.adapters->workload();
  CHECK(workload.error.empty());
  CHECK(workload.held_by_others == std::vector{rig.id("c1")});
  REQUIRE(workload.jobs.size() == 1);
  CHECK(workload.jobs[0].name.starts_with("slurm/"));
  CHECK(workload.jobs[0].pods == std::vector{PodId{0}});
  CHECK(rig.violations() == none);
}

TEST_CASE("the workload leaves out nodes that are not the fleet's, and names each pod and node once") {
  Rig rig;
  rig.shell.instead = [](const std::string& command) {
    const char* listing = contains(command, "squeue") ? "1|1:00|c[1-3]\n2|1:00|cpu7\n" : "c2|a\nc2|a\ncpu7|b\n";
    return io::CommandResult{io::CommandOutput{0, listing}};
  };
  const Workload workload = rig.adapters->workload();
  REQUIRE(workload.jobs.size() == 1);
  CHECK(workload.jobs[0].pods.size() == 1);
  CHECK(workload.jobs[0].ends == rig.now() + 1min);
  CHECK(workload.held_by_others == std::vector{rig.id("c2")});
}

TEST_CASE("a scheduler that fails is named in the workload without a long wait") {
  Rig rig;
  rig.answer_commands(GENERATE("squeue", "sinfo"), {1, "", "Unable to contact slurm controller"});
  rig.adapters->read_workload();
  const auto reports = rig.adapters->wait(rig.now() + 30s);
  REQUIRE(reports.size() == 1);
  CHECK_THAT(std::get<Workload>(reports[0]).error, Contains("scheduler slurm") && Contains("Unable to contact"));
}

TEST_CASE("a site without a scheduler has an empty workload at once") {
  Rig rig;
  rig.fleet.schedulers["slurm"] = {};
  const Instant start = rig.now();
  const Workload workload = rig.adapters->workload();
  CHECK((workload.jobs.empty() && workload.error.empty()));
  CHECK(rig.now() == start);
}

TEST_CASE("a job that ends when it is due is seen to within seconds") {
  Rig rig{give_c2_a_job};
  const Instant ends = rig.now() + 2h;
  rig.succeed(rig.action("scheduler.drain"));
  Action waiting = rig.action("scheduler.await_empty");
  waiting.due = ends - GENERATE(0s, 20s);
  rig.succeed(waiting);
  CHECK(rig.now() >= ends);
  CHECK(rig.now() < ends + 6s);
  CHECK(rig.shell.requests.size() < 200);
  CHECK(commands_sent(rig, "scancel") == 0);
  CHECK(rig.violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "an idle node with a suspended job is not empty") {
  answer_commands("squeue", {0, "41|UNLIMITED|c2\n"});
  CHECK_THAT(fail(action("scheduler.await_empty")).message, Contains("job 41"));
}

TEST_CASE("an eviction empties the pod whatever befalls the request") {
  Rig rig{give_c2_a_job};
  const Instant start = rig.now();
  rig.succeed(rig.action("scheduler.drain"));
  rig.survive(eviction(rig), "scancel");
  CHECK(rig.now() < start + 1h);
  CHECK(rig.violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a job that is slow to end is named in one intent and cancelled once") {
  const Instant gone = now() + 5min;
  shell.instead = [&](const std::string& command) -> std::optional<io::CommandResult> {
    if (contains(command, "scancel")) return io::CommandOutput{};
    if (contains(command, "-w c1,c2") && now() < gone) return io::CommandOutput{0, "41|1:00|c1\n42|1:00|c2,c9\n"};
    return std::nullopt;
  };
  intents.clear();
  succeed(eviction(*this));
  CHECK(now() >= gone);
  REQUIRE(intents.size() == 1);
  CHECK(intents[0].effect == "evict jobs 41, 42");
  CHECK(commands_sent(*this, "scancel 41 42") == 1);
}

TEST_CASE("a user who may not cancel jobs is refused") {
  Rig rig{give_c2_a_job};
  rig.succeed(rig.action("scheduler.drain"));
  rig.answer_commands("scancel", {210, "", "scancel: error: Kill job error on job id 1: Access/permission denied"});
  CHECK(rig.fail(eviction(rig)).kind == Failure::Kind::refused);
}

TEST_CASE("the access check finds a user who may not drain, and changes nothing") {
  Rig rig;
  const std::vector trays{rig.id("c1"), rig.id("c2")};
  CHECK(rig.adapters->check_access(trays) == none);
  CHECK(rig.effects.empty());
  rig.answer_commands("scontrol update", {1, "", "slurm_update error: Invalid user id"});
  CHECK_THAT(rig.adapters->check_access(trays).at(0), Contains("does not let this user"));
}

}  // namespace podwave::test
