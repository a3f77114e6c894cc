#pragma once

#include <optional>
#include <string>

#include "adapters/access/attempt.hpp"
#include "adapters/access/watch.hpp"
#include "adapters/host/job_commands.hpp"
#include "adapters/host/shell.hpp"

namespace podwave::adapters::host {

/// The one job of an action, which an earlier attempt may already have started.
class JobRunner {
 public:
  explicit JobRunner(Attempt& attempt) : JobRunner(attempt, attempt.device()) {}
  JobRunner(Attempt& attempt, const Device& device);

  [[nodiscard]] Shell& shell() { return shell_; }
  [[nodiscard]] const Job& job() const { return job_; }

  /// Waits until the host runs no job, and returns the result of this one if it has run.
  io::Task<std::optional<io::CommandOutput>> earlier_result();
  /// Starts it, and returns its result. Only after `earlier_result` has found none. The job's name joins `before`.
  io::Task<io::CommandOutput> run(std::string effect, std::string script, Reading before = Reading());

  // For a caller that times its own looks.
  /// Sends the start once, so that the job begins within seconds of its intent or never. Returns whether the host
  /// acknowledged it; fails if it has not begun.
  io::Task<bool> start_at_once(std::string effect, std::string script, Reading before);
  /// Whether an earlier attempt's job has begun.
  io::Task<bool> has_begun();
  /// Nothing if the host is silent.
  io::Task<std::optional<JobState>> look();

 private:
  io::Task<std::optional<io::CommandOutput>> await_result(Watch watch);

  Attempt& attempt_;
  Shell shell_;
  Job job_;
};

/// Ends the endable program of the job that the last intent names, under an intent with `before`, and waits until no
/// process of the job is left. Returns whether it still ran.
io::Task<bool> end_job(Attempt& attempt, Reading before, Duration allowed);

/// Waits until the host runs no job. A host that stays silent beyond the attempt's patience is taken to run none.
io::Task<> await_no_job(Attempt& attempt);

}  // namespace podwave::adapters::host
