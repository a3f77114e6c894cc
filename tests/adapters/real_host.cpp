#include "tests/adapters/real_host.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/host/quoting.hpp"
#include "adapters/transports/transports.hpp"
#include "tests/adapters/task_results.hpp"
#include "tests/support/process.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using namespace adapters::host;

}  // namespace

io::CommandOutput real_shell(const std::string& command) {
  const auto runtime = io::make_real_runtime({});
  const auto programs = io::make_local_programs(*runtime);
  const io::CommandResult result = result_of(*runtime, programs->run({"/bin/sh", "-c", command}, 10min));
  runtime->shutdown();
  REQUIRE(result);
  return *result;
}

adapters::host::Job ScratchHost::job(std::string name) const {
  return {std::move(name), folder / "the jobs", folder / "it's locked"};
}

std::string ScratchHost::path(const char* name) const {
  return quote((folder / name).string());
}

void ScratchHost::add_program(const char* name, const std::string& script) const {
  write_file(folder / name, fmt::format("#!/bin/sh\n{}\n", script));
  std::filesystem::permissions(folder / name, std::filesystem::perms::owner_all);
}

io::CommandOutput ScratchHost::run(const std::string& command) const {
  return real_shell(fmt::format("cd {0} && PATH={0}:$PATH && {1}", path(""), command));
}

JobState look(const adapters::host::Job& job) {
  return parse_job_look(real_shell(job.look_command()));
}

JobState await_end(const adapters::host::Job& job) {
  JobState state;
  eventually("the job to end", [&] {
    state = look(job);
    return state.kind != JobState::Kind::absent && state.kind != JobState::Kind::busy;
  });
  return state;
}

}  // namespace podwave::test
