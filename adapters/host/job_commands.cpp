#include "adapters/host/job_commands.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/concat.hpp"

namespace podwave::adapters::host {
namespace {

// Exit statuses of a look, clear of those of sudo, flock and the shell.
constexpr int busy_status = 90;
constexpr int absent_status = 91;
constexpr int interrupted_status = 92;

}  // namespace

std::string Job::start_command(std::string_view script) const {
  // The folder is made under the lock and marks the job as begun, so that a second start does nothing.
  const std::string once = fmt::format(
      "mkdir {0} || exit; sh -c \"$1\" >{0}/out 2>{0}/err; echo $? >{0}/status.new; mv {0}/status.new {0}/status",
      quote(folder()));
  const std::string detach =
      fmt::format("mkdir -p {} && setsid -f flock -w {} {} sh -c \"$1\" sh \"$2\" </dev/null >/dev/null 2>&1",
                  quote(results), lock_wait.count(), quote(lock));
  return fmt::format("sh -c {} sh {} {}", quote(detach), quote(once), quote(script));
}

std::string Job::look_command() const {
  const std::string at = quote(folder());
  const std::string inspect =
      concat("[ -d ", at, " ] || exit ", std::to_string(absent_status), "; [ -s ", at, "/status ] || exit ",
             std::to_string(interrupted_status), "; cat ", at, "/status ", at, "/out && tail -c 2000 ", at, "/err >&2");
  return concat("flock -n -E ", std::to_string(busy_status), " ", quote(lock), " sh -c ", quote(inspect));
}

std::string Job::unfinished_command() const {
  return "sh -c " + quote(fmt::format("[ -d {0} ] && ! [ -s {0}/status ]", quote(folder())));
}

std::string Job::begun_command() const {
  return "test -d " + quote(folder());
}

std::string Job::bar_command() const {
  return "sh -c " + quote(fmt::format("mkdir -p {} && mkdir {}", quote(results), quote(folder())));
}

std::string Job::end_command() const {
  return "sh -c " + quote(fmt::format("read -r pid <{} && kill -TERM $pid", quote(pid_file())));
}

std::string Job::await_endable() const {
  return fmt::format(
      "trap 'kill $load; wait $load' TERM INT HUP\n"
      "echo $load >{0}\n"
      "wait $load\n"
      "status=$?\n"
      "rm -f {0}\n",
      quote(pid_file()));
}

std::string time_limited(Duration limit, std::string_view command, std::chrono::seconds grace) {
  const long seconds = std::max<long>(std::chrono::ceil<std::chrono::seconds>(limit).count(), 1);
  return fmt::format("timeout {}{} {}", grace.count() > 0 ? fmt::format("-k {} ", grace.count()) : "", seconds,
                     command);
}

bool ran_out_of_time(const io::CommandOutput& output) {
  constexpr int terminated = 124;
  constexpr int killed = 137;
  return output.status == terminated || output.status == killed;
}

JobState parse_job_look(io::CommandOutput look) {
  using enum JobState::Kind;
  if (look.status == busy_status) return {.kind = busy};
  if (look.status == absent_status) return {.kind = absent};
  if (look.status == interrupted_status) return {.kind = interrupted};
  const auto line_end = look.out.find('\n');
  const auto status = parse_integer(std::string_view{look.out}.substr(0, line_end));
  if (look.status != 0 || !status || line_end == std::string::npos) return {unreadable, std::move(look)};
  look.status = static_cast<int>(*status);
  look.out.erase(0, line_end + 1);
  return {finished, std::move(look)};
}

}  // namespace podwave::adapters::host
