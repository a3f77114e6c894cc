#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "adapters/io/shell.hpp"
#include "plans/base/time.hpp"

namespace podwave::adapters::host {

/// Work that outlives its SSH connection and the controller. A host runs one job at a time, and each name only once.
struct Job {
  std::string name;
  /// Results survive a reboot; the lock must not.
  std::string results = "/var/lib/podwave/jobs";
  std::string lock = "/run/podwave.lock";
  /// A start that cannot take the lock in this time does nothing.
  std::chrono::seconds lock_wait{30};

  [[nodiscard]] std::string folder() const { return results + '/' + name; }
  /// Each is one program with its arguments, so that sudo can be put before it.
  [[nodiscard]] std::string start_command(std::string_view script) const;
  [[nodiscard]] std::string look_command() const;
  /// Ends with 0 if the job has begun and has left no status.
  [[nodiscard]] std::string unfinished_command() const;
  /// Ends with 0 if the job has begun, whether or not it is over.
  [[nodiscard]] std::string begun_command() const;
  /// Ends with 0 if the job had not begun, and now never can. It then shows as interrupted.
  [[nodiscard]] std::string bar_command() const;
  /// Sends SIGTERM to the program that `await_endable` waits for, if that runs.
  [[nodiscard]] std::string end_command() const;

  /// Lines for the job's script that wait for the program whose number is in `$load`, and leave its exit status in
  /// `$status`. A signal to the script ends that program too, so the lines that follow still run.
  [[nodiscard]] std::string await_endable() const;

 private:
  /// Beside the lock, because a process's number means nothing after a reboot.
  [[nodiscard]] std::string pid_file() const { return lock + '.' + name; }
};

/// A program that gets SIGTERM after `limit`, so that a hung one does not keep the host's lock; and SIGKILL after a
/// further `grace`, if that is not zero.
std::string time_limited(Duration limit, std::string_view command, std::chrono::seconds grace = {});
/// Whether such a program was ended by either signal.
bool ran_out_of_time(const io::CommandOutput& output);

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
