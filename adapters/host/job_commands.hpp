#pragma once

#include <string>
#include <string_view>

#include "adapters/io/shell.hpp"

namespace podwave::adapters::host {

/// Work that outlives its SSH connection and the controller. A host runs one job at a time, and each name only once.
struct Job {
  std::string name;
  /// Results survive a reboot; the lock must not.
  std::string results = "/var/lib/podwave/jobs";
  std::string lock = "/run/podwave.lock";

  [[nodiscard]] std::string folder() const { return results + '/' + name; }
  /// Each is one program with its arguments, so that sudo can be put before it.
  [[nodiscard]] std::string start_command(std::string_view script) const;
  [[nodiscard]] std::string look_command() const;
  /// Ends with 0 if the job has begun and has left no status.
  [[nodiscard]] std::string unfinished_command() const;
  /// Sends SIGTERM to the job's `endable` command, if that runs.
  [[nodiscard]] std::string end_command() const;

  /// Lines for the job's script that run one program, and leave its exit status in `$status`.
  [[nodiscard]] std::string endable(std::string_view command) const;

 private:
  /// Beside the lock, because a process's number means nothing after a reboot.
  [[nodiscard]] std::string pid_file() const { return lock + '.' + name; }
};

struct JobState {
  enum class Kind {
    /// It has not begun, and the host is free.
    absent,
    /// It or another job holds the lock.
    busy,
    finished,
    /// It began, left no result and no longer runs.
    interrupted,
    /// The look itself failed.
    unreadable,
  };

  Kind kind = Kind::unreadable;
  /// The job's own if it is finished, else the look's.
  io::CommandOutput output;
};

JobState parse_job_look(io::CommandOutput look);

}  // namespace podwave::adapters::host
