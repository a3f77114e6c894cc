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
  explicit JobRunner(Attempt& attempt);

  [[nodiscard]] Shell& shell() { return shell_; }
  [[nodiscard]] const Job& job() const { return job_; }
  /// For a job that runs for exactly the action's `takes`.
  void expect_set_length() { has_set_length_ = true; }

  /// Waits until the host runs no job, and returns the result of this one if it has run.
  io::Task<std::optional<io::CommandOutput>> earlier_result();
  /// Starts it, and returns its result. Only after `earlier_result` has found none.
  io::Task<io::CommandOutput> run(std::string effect, std::string script);

 private:
  io::Task<std::optional<io::CommandOutput>> await_result(Watch watch);

  Attempt& attempt_;
  Shell shell_;
  Job job_;
  bool has_set_length_ = false;
};

/// Ends the `endable` command of the job that an earlier attempt started, and waits until no process of the job is
/// left. Returns whether it still ran.
io::Task<bool> end_earlier_job(Attempt& attempt);

/// Waits until the host runs no job. A host that stays silent beyond the attempt's patience is taken to run none.
io::Task<> await_no_job(Attempt& attempt);

}  // namespace podwave::adapters::host
