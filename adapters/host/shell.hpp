#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "adapters/access/errand.hpp"
#include "adapters/io/shell.hpp"

namespace podwave::adapters::host {

using Output = Result<io::CommandOutput, Silence>;

/// Short commands over SSH on one host, with its login. Long ones are jobs.
class Shell {
 public:
  Shell(Errand& errand, const Endpoint& endpoint)
      : errand_(errand), endpoint_(endpoint), peer_(errand.peers().shell(endpoint)) {}

  /// Sent once.
  io::Task<Output> try_run(std::string command);
  /// Tries until the host answers, within the errand's patience. For commands that only read.
  io::Task<io::CommandOutput> run(std::string command);
  /// Copies a file, and tries like `run`.
  io::Task<> put(std::filesystem::path file, std::string remote_path, std::optional<Bandwidth> rate);
  /// One try. Nothing while the host is silent.
  io::Task<std::optional<std::string>> glance_at_boot_id();

  /// One program and its arguments, through sudo if the login says so.
  [[nodiscard]] std::string as_root(const std::string& command) const;
  /// Refuses unless `as_root` gives root's rights.
  io::Task<> check_root();

  [[nodiscard]] Errand& errand() const { return errand_; }

 private:
  Silence explain(const io::Fault& fault);

  Errand& errand_;
  const Endpoint& endpoint_;
  Peer& peer_;
};

constexpr const char* boot_id_command = "cat /proc/sys/kernel/random/boot_id";

/// "exit 100: E: Unable to locate package": the status and the end of what the command said.
std::string describe(const io::CommandOutput& output);
/// The same for a program that was cut short: the cause, and the end of what it had said.
std::string describe_unfinished(const io::Fault& fault);

}  // namespace podwave::adapters::host
