#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "adapters/io/fault.hpp"
#include "adapters/io/task.hpp"
#include "plans/base/address.hpp"
#include "plans/base/error.hpp"

namespace podwave::io {

struct CommandOutput {
  int status = 0;
  std::string out;
  std::string err;
};

using CommandResult = Result<CommandOutput, Fault>;

struct SshHost {
  Address address;
  Login login;
  /// The jump host to go through, or null.
  std::shared_ptr<const SshHost> jump;
  /// A file's most bytes per second, in site time.
  std::optional<double> pace;
};

/// SSH with a verified host key. Time-outs are in real time, whatever the site's clock.
class Ssh {
 public:
  virtual ~Ssh() = default;
  /// `command` goes to the login's shell, with no terminal and no input.
  virtual Task<CommandResult> run(SshHost host, std::string command, std::chrono::seconds timeout) = 0;
  /// Copies a file by SFTP, over any that is there.
  virtual Task<std::optional<Fault>> put(SshHost host, std::filesystem::path file, std::string remote_path,
                                         std::chrono::seconds timeout) = 0;
};

using Environment = std::map<std::string, std::string>;

/// Programs on the controller's own host.
class Programs {
 public:
  virtual ~Programs() = default;
  /// Looks the first word up in PATH and runs it without a shell.
  virtual Task<CommandResult> run(std::vector<std::string> words, std::chrono::seconds timeout) = 0;
  /// Likewise; a real process also gets these variables. These queue apart, so slow hooks keep no scheduler waiting.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): the task of an override keeps them.
  virtual Task<CommandResult> run_with(Environment /*added*/, std::vector<std::string> words,
                                       std::chrono::seconds timeout) {
    return run(std::move(words), timeout);
  }
};

}  // namespace podwave::io
