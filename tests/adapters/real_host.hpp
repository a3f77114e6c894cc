#pragma once

#include "adapters/host/job_commands.hpp"
#include "plans/base/files.hpp"

// This machine's own /bin/sh, flock, setsid and timeout, working in a scratch folder.
namespace podwave::test {

io::CommandOutput real_shell(const std::string& command);

struct ScratchHost {
  [[nodiscard]] adapters::host::Job job(std::string name) const;
  /// Quoted.
  [[nodiscard]] std::string path(const char* name) const;
  /// A shell script that `run` finds before any program of that name.
  void add_program(const char* name, const std::string& script) const;
  [[nodiscard]] io::CommandOutput run(const std::string& command) const;

  ScratchFolder folder;
};

adapters::host::JobState look(const adapters::host::Job& job);
adapters::host::JobState await_end(const adapters::host::Job& job);

}  // namespace podwave::test
