#include "tests/adapters/real_host.hpp"

#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/host/quoting.hpp"
#include "adapters/transports/transports.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using namespace adapters::host;

io::Task<> keep_output(io::Task<io::CommandResult> task, std::optional<io::CommandResult>& result) {
  result = co_await std::move(task);
}

}  // namespace

io::CommandOutput real_shell(const std::string& command) {
  const auto runtime = io::make_real_runtime({});
  const auto programs = io::make_local_programs(*runtime);
  std::optional<io::CommandResult> result;
  runtime->complete(keep_output(programs->run({"/bin/sh", "-c", command}, 10min), result));
  runtime->shutdown();
  REQUIRE(*result);
  return **result;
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
  wait_until([&] {
    state = look(job);
    return state.kind != JobState::Kind::absent && state.kind != JobState::Kind::busy;
  });
  return state;
}

void wait_until(const std::function<bool()>& holds) {
  while (!holds()) std::this_thread::sleep_for(10ms);
}

}  // namespace podwave::test
