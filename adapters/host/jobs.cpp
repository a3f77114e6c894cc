#include "adapters/host/jobs.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

constexpr std::chrono::seconds prompt_lock_wait{3};

Job job_named(std::string name) {
  if (!is_made_of(name, "-")) refuse(fmt::format("\"{}\" cannot name a job", printable(name)));
  return {.name = std::move(name)};
}

JobState readable_state(const io::CommandOutput& look) {
  JobState state = parse_job_look(look);
  if (state.kind == JobState::Kind::unreadable) {
    refuse(fmt::format("cannot look for jobs on the host, which needs root and flock ({})", describe(look)));
  }
  return state;
}

}  // namespace

JobRunner::JobRunner(Attempt& attempt, const Device& device)
    : attempt_(attempt),
      shell_(attempt, os_of(device)),
      job_(job_named(attempt.seen("job").value_or(attempt.action().name))) {}

io::Task<std::optional<io::CommandOutput>> JobRunner::await_result(Watch watch) {
  using enum JobState::Kind;
  const Action& action = attempt_.action();
  const std::string command = shell_.as_root(job_.look_command());
  std::string trouble;
  while (co_await watch.next()) {
    const Output look = co_await shell_.try_run(command);
    trouble = look ? "a job is still running on the host" : look.error().message;
    if (look) {
      JobState state = readable_state(*look);
      if (state.kind == finished) co_return std::move(state.output);
      if (state.kind == absent) co_return std::nullopt;
      if (state.kind == interrupted) fail(fmt::format("the job was cut short; its output is in {}", job_.folder()));
    }
  }
  attempt_.give_up(fmt::format("no result in {}: {}", format_duration(action.allowed), trouble));
}

io::Task<std::optional<io::CommandOutput>> JobRunner::earlier_result() {
  const io::CommandOutput look = co_await shell_.run(shell_.as_root(job_.look_command()));
  if (readable_state(look).kind == JobState::Kind::absent) co_return std::nullopt;
  co_return co_await await_result(Watch::until_due(attempt_));
}

io::Task<io::CommandOutput> JobRunner::run(std::string effect, std::string script, Reading before) {
  before["job"] = job_.name;
  const std::string command = shell_.as_root(job_.start_command(script));
  for (int sends = 0; sends < most_sends; ++sends) {
    co_await attempt_.intend(effect, before);
    const Output started = co_await shell_.try_run(command);
    if (started && started->status != 0) refuse(fmt::format("cannot start a job on the host ({})", describe(*started)));
    Watch watch = Watch::for_effect(attempt_, attempt_.action().takes);
    if (!started) watch.look_at_once();
    auto result = co_await await_result(watch);
    if (result) co_return std::move(*result);
  }
  attempt_.give_up("the job did not start on the host");
}

io::Task<bool> JobRunner::start_at_once(std::string effect, std::string script, Reading before) {
  before["job"] = job_.name;
  job_.lock_wait = prompt_lock_wait;
  const std::string command = shell_.as_root(job_.start_command(script));
  co_await attempt_.intend(std::move(effect), std::move(before));
  const Output started = co_await shell_.try_run(command);
  if (started && started->status != 0) refuse(fmt::format("cannot start a job on the host ({})", describe(*started)));
  if (started) co_return true;
  // A start that is still on its way must not begin after it has been given up.
  const io::CommandOutput barred = co_await shell_.run(shell_.as_root(job_.bar_command()));
  if (barred.status == 0) fail("the job did not start on the host: " + started.error().message);
  co_return false;
}

io::Task<bool> JobRunner::has_begun() {
  if (!attempt_.seen("job")) co_return false;
  const io::CommandOutput output = co_await shell_.run(shell_.as_root(job_.begun_command()));
  co_return output.status == 0;
}

io::Task<std::optional<JobState>> JobRunner::look() {
  const Output output = co_await shell_.try_run(shell_.as_root(job_.look_command()));
  if (!output) co_return std::nullopt;
  co_return readable_state(*output);
}

io::Task<bool> end_job(Attempt& attempt, Reading before, Duration allowed) {
  const auto name = attempt.seen("job");
  if (!name) co_return false;
  const Job job = job_named(*name);
  Shell shell{attempt, os_of(attempt.device())};
  bool was_running = false;
  Watch watch = Watch::for_state(attempt, allowed);
  while (co_await watch.next()) {
    // Every process of a job holds the lock.
    const io::CommandOutput look = co_await shell.run(shell.as_root(job.look_command()));
    if (readable_state(look).kind != JobState::Kind::busy) co_return was_running;
    if (!was_running) {
      const io::CommandOutput own = co_await shell.run(shell.as_root(job.unfinished_command()));
      if (own.status == 1) co_return false;
      co_await attempt.intend_to_undo("end job " + job.name, before);
      was_running = true;
    }
    // Sent at every look, as the command may not have begun yet. The next look tells whether it worked.
    [[maybe_unused]] const Output told = co_await shell.try_run(shell.as_root(job.end_command()));
  }
  attempt.give_up(fmt::format("job {} was told to end, and still runs", job.name));
}

io::Task<> await_no_job(Attempt& attempt) {
  Shell shell{attempt, os_of(attempt.device())};
  const std::string command = shell.as_root(job_named(attempt.action().name).look_command());
  Watch watch = Watch::for_state(attempt, attempt.action().allowed);
  Instant last_heard = attempt.now();
  while (co_await watch.next()) {
    const Instant look_began = attempt.now();
    const Output look = co_await shell.try_run(command);
    if (look) last_heard = attempt.now();
    if (look && readable_state(*look).kind != JobState::Kind::busy) co_return;
    if (!look && look_began >= last_heard + attempt.patience()) co_return;
  }
  fail("a job is still running on the host, so its power is left on");
}

}  // namespace podwave::adapters::host
