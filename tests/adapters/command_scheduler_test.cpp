#include <catch2/catch.hpp>

#include "tests/adapters/rig.hpp"
#include "tests/support/process.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Catch::Matchers::Contains;

/// The pod's scheduler is the example script.
struct ExampleRig : Rig {
  ExampleRig() {
    for (const char* node : {"c1", "c2", "elsewhere"}) fs::create_directory(state / node);
    fleet.schedulers["slurm"] = {.type = Scheduler::Type::command,
                                 .command = {"examples/folder-scheduler", state.path()}};
    shell.instead = [](const std::string& line) {
      // The rig has made a login node's command line of it.
      const Finished finished = Process{{"sh", "-c", line.substr(std::string_view{"sudo -n "}.size())}}.wait();
      return io::CommandResult{io::CommandOutput{finished.status, finished.out, finished.err}};
    };
  }

  Action brief_wait() {
    Action made = action("scheduler.await_empty");
    made.allowed = 20s;
    return made;
  }

  ScratchFolder state;
};

}  // namespace

TEST_CASE_METHOD(ExampleRig, "a command drains, waits for jobs and resumes, and leaves another's drain") {
  write_file(state / "c1/drained-by", "al \"the fan\"\n");
  write_file(state / "c2/jobs/41", "");
  CHECK_THAT(succeed(action("scheduler.drain")).note, Contains("c1"));
  CHECK(read_file(state / "c2/drained-by") == "podwave\n");
  CHECK_THAT(fail(brief_wait()).message, Contains("jobs still run on c2"));

  REQUIRE(fs::remove(state / "c2/jobs/41"));
  succeed(brief_wait());
  succeed(action("scheduler.resume"));
  CHECK_FALSE(fs::exists(state / "c2/drained-by"));
  CHECK(read_file(state / "c1/drained-by") == "al \"the fan\"\n");
  REQUIRE(intents.size() == 2);
  CHECK(intents[0].effect == "drain c2");
  CHECK(intents[1].effect == "resume c2");
}

TEST_CASE_METHOD(ExampleRig, "a command evicts only the pod's jobs") {
  write_file(state / "c2/jobs/41", "");
  write_file(state / "elsewhere/jobs/42", "");
  succeed(action("scheduler.drain"));
  Action eviction = brief_wait();
  eviction.evict = true;
  succeed(eviction);
  CHECK(intents.back().effect == "evict job 41");
  CHECK_FALSE(fs::exists(state / "c2/jobs/41"));
  CHECK(fs::exists(state / "elsewhere/jobs/42"));
}

TEST_CASE_METHOD(ExampleRig, "a command's status gives the workload") {
  for (const char* job : {"c1/jobs/41", "c2/jobs/41"}) write_file(state / job, "2026-03-02T08:00:00Z\n");
  write_file(state / "elsewhere/jobs/42", "");
  write_file(state / "c1/drained-by", "podwave\n");
  write_file(state / "c2/drained-by", "al\n");
  const Workload workload = adapters->workload();
  CHECK(workload.error.empty());
  REQUIRE(workload.jobs.size() == 1);
  CHECK(workload.jobs[0].name == "slurm/41");
  CHECK(workload.jobs[0].ends == parse_instant("2026-03-02T08:00:00Z"));
  CHECK(workload.held_by_others == std::vector{id("c2")});
}

TEST_CASE_METHOD(ExampleRig, "a node that the command does not know is refused") {
  fs::remove(state / "c2");
  const Failure failure = fail(action(GENERATE("scheduler.drain", "scheduler.await_empty")));
  CHECK(failure.kind == Failure::Kind::refused);
  CHECK_THAT(failure.message, Contains("does not know the node c2"));
  CHECK(intents.empty());
}

TEST_CASE_METHOD(ExampleRig, "a command that fails or breaks the protocol never means empty") {
  const auto with = [](const std::string& fields) { return R"({"nodes": [{"name": "c1", )" + fields + "}]}"; };
  const std::string drained = R"("drained": true, "by": "podwave")";
  const std::vector<std::pair<io::CommandOutput, std::string>> cases{
      {{3, with(drained + R"(, "jobs": [])"), "no database"}, "no database"},
      {{0, ""}, "not JSON"},
      {{0, with(drained)}, "`jobs` of c1"},
      {{0, with(R"("drained": "yes", "jobs": [])")}, "`drained` of c1"},
      {{0, with(R"("drained": true, "jobs": [])")}, "no `by`"},
      {{0, with(drained + R"(, "jobs": [41])")}, "`id`"},
      {{0, with(drained + R"(, "jobs": [{"id": "41", "ends": "soon"}])")}, "`ends` of job 41"}};
  for (const auto& one : cases) {
    shell.instead = [&](const std::string& /*line*/) { return io::CommandResult{one.first}; };
    CHECK_THAT(fail(action("scheduler.await_empty", "c1")).message, Contains(one.second));
  }
}

TEST_CASE_METHOD(ExampleRig, "a drain is believed only when the status shows it") {
  shell.instead = [](const std::string& /*line*/) {
    return io::CommandResult{io::CommandOutput{0, R"({"nodes": [{"name": "c1", "drained": false, "jobs": []}]})"}};
  };
  CHECK_THAT(fail(action("scheduler.drain", "c1")).message, Contains("did not drain"));
}

}  // namespace podwave::test
