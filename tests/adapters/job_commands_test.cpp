#include "adapters/host/job_commands.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <rapidcheck.h>

#include "adapters/host/edac.hpp"
#include "adapters/host/equipment.hpp"
#include "adapters/host/quoting.hpp"
#include "tests/adapters/real_host.hpp"
#include "tests/support/process.hpp"

namespace podwave::adapters::host {
namespace {

using enum JobState::Kind;

using test::await_end;
using test::eventually;
using test::look;
using test::real_shell;
using test::ScratchHost;

}  // namespace

TEST_CASE("quoted text reaches a program unchanged through a real shell") {
  const auto survives = [](const std::string& text) { return real_shell("printf %s " + quote(text)).out == text; };
  for (const char* text : {"", "it's", "a b\n", "$(echo x) `y` $HOME", "*", "~", "a=b", "\\", "'", "#", "; exit 3"}) {
    CHECK(survives(text));
  }
  CHECK(rc::check([&](std::string text) {
    std::erase(text, '\0');
    RC_ASSERT(survives(text));
  }));
}

TEST_CASE("a job outlives its command, holds the host, and leaves its status and output") {
  const ScratchHost host;
  const adapters::host::Job job = host.job("first");
  CHECK(look(job).kind == absent);

  const std::string script =
      fmt::format("echo >{0}; while [ -e {0} ]; do sleep 0.01; done; echo \"it's \\$done\"; echo oh >&2; exit 3",
                  host.path("hold"));
  REQUIRE(real_shell(job.start_command(script)).status == 0);
  eventually("the job to begin", [&] { return std::filesystem::exists(host.folder / "hold"); });
  CHECK(look(job).kind == busy);
  CHECK(look(host.job("second")).kind == busy);

  std::filesystem::remove(host.folder / "hold");
  const JobState state = await_end(job);
  CHECK(state.kind == finished);
  CHECK(state.output.status == 3);
  CHECK(state.output.out == "it's $done\n");
  CHECK(state.output.err == "oh\n");
  CHECK(look(host.job("second")).kind == absent);
}

TEST_CASE("a job that is started twice runs once") {
  const ScratchHost host;
  const adapters::host::Job job = host.job("twice");
  // With a setsid that does not detach, both starts are over when the command is.
  host.add_program("setsid", "shift\n\"$@\"\nexit 0");
  const std::string start = job.start_command("echo ran >>" + host.path("log"));
  REQUIRE(real_shell(fmt::format("PATH={}:$PATH; {} && {}", host.path(""), start, start)).status == 0);
  CHECK(read_file(host.folder / "log") == "ran\n");
  CHECK(look(job).kind == finished);
}

TEST_CASE("a job that is barred never runs, and one that has begun cannot be barred") {
  const ScratchHost host;
  const adapters::host::Job job = host.job("late");
  CHECK(real_shell(job.begun_command()).status == 1);
  CHECK(real_shell(job.bar_command()).status == 0);
  host.add_program("setsid", "shift\n\"$@\"\nexit 0");
  REQUIRE(host.run(job.start_command("echo ran >" + host.path("log"))).status == 0);
  CHECK_FALSE(std::filesystem::exists(host.folder / "log"));
  CHECK(look(job).kind == interrupted);

  const adapters::host::Job other = host.job("prompt");
  REQUIRE(host.run(other.start_command("true")).status == 0);
  CHECK(real_shell(other.begun_command()).status == 0);
  CHECK(real_shell(other.bar_command()).status != 0);
}

TEST_CASE("memory errors are summed over a real folder of controllers, and unknown without one") {
  const ScratchHost host;
  const auto read = [&] { return parse_edac(real_shell(edac_command(host.folder.path().string()))); };
  CHECK_FALSE(read());
  for (const char* controller : {"mc0", "mc1"}) {
    std::filesystem::create_directory(host.folder / controller);
    write_file(host.folder / controller / "ce_count", "7\n");
  }
  write_file(host.folder / "mc0/ue_count", "0\n");
  CHECK_FALSE(read());
  write_file(host.folder / "mc1/ue_count", "1\n");
  CHECK(read().value().corrected_errors == 14);
  CHECK(read().value().uncorrected_errors == 1);
}

TEST_CASE("a job that is killed shows as interrupted") {
  const ScratchHost host;
  const adapters::host::Job job = host.job("killed");
  real_shell(job.start_command("kill -9 $PPID"));
  CHECK(await_end(job).kind == interrupted);
}

TEST_CASE("an endable command is sent SIGTERM through timeout, and its job cleans up and ends") {
  const ScratchHost host;
  const adapters::host::Job job = host.job("load");
  CHECK(real_shell(job.unfinished_command()).status == 1);
  CHECK(real_shell(job.end_command()).status != 0);

  // As dcgmi does, it stops its work when it is told to, and not when it is killed.
  const std::string load = fmt::format(
      "trap 'echo stopped; exit 7' TERM; echo >{0}; while [ -e {0} ]; do sleep 0.01; done", host.path("hold"));
  const std::string script =
      fmt::format("timeout 1000 sh -c {} &\nload=$!\n{}echo after; exit $status", quote(load), job.await_endable());
  REQUIRE(real_shell(job.start_command(script)).status == 0);
  eventually("the job to begin", [&] { return std::filesystem::exists(host.folder / "hold"); });
  CHECK(real_shell(job.unfinished_command()).status == 0);
  CHECK(real_shell(host.job("other").end_command()).status != 0);
  CHECK(look(job).kind == busy);

  eventually("the job to take the signal", [&] { return real_shell(job.end_command()).status == 0; });
  const JobState state = await_end(job);
  CHECK(state.output.status == 7);
  CHECK(state.output.out == "stopped\nafter\n");
  CHECK(real_shell(job.unfinished_command()).status == 1);
  CHECK(real_shell(job.end_command()).status != 0);
}

TEST_CASE("a real host tells its missing tools and its free space") {
  const ScratchHost host;
  const std::vector<std::string> folders{"/", host.folder.path().string()};
  const Equipment found = parse_equipment(real_shell(equipment_command({"flock", "no such tool"}, folders)), 2);
  CHECK(found.missing_tools == std::vector<std::string>{"no such tool"});
  CHECK(found.free_bytes.back() > 0);
  CHECK(found.free_bytes.back() <= std::filesystem::space(host.folder.path()).capacity);
  CHECK_THROWS_AS(parse_equipment(real_shell(equipment_command({}, {host.folder / "missing"})), 1), Failed);
}

TEST_CASE("a look that cannot take the lock says nothing about the job") {
  const ScratchHost host;
  const JobState state = look({"any", host.folder / "jobs", host.folder / "missing/lock"});
  CHECK(state.kind == unreadable);
  CHECK_FALSE(state.output.err.empty());
}

}  // namespace podwave::adapters::host
