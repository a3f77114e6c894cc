#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tests/support/process.hpp"

namespace podwave::test {

/// A real Slurm with a slurmd for each node of a two-pod lab. While it lives, this process and those that it starts
/// are in a network namespace that has only loopback, and Slurm's commands reach this cluster.
class SlurmCluster {
 public:
  /// Null, with the test skipped, if Slurm or the right to make namespaces is missing.
  static std::unique_ptr<SlurmCluster> start_or_skip();

  SlurmCluster();
  ~SlurmCluster();
  SlurmCluster(const SlurmCluster&) = delete;
  SlurmCluster& operator=(const SlurmCluster&) = delete;

  /// Returns the output, without its last line break. Throws if the command fails.
  static std::string run(const std::vector<std::string>& words);

  /// Returns the id of a batch job once it runs on the nodes. It succeeds when it is told to `finish`.
  [[nodiscard]] std::string start_job(const std::string& nodes) const;
  void finish(const std::string& job) const;
  /// "RUNNING", "COMPLETED".
  static std::string job_state(const std::string& job);
  /// "NODE|REASON" for each node that is drained, draining or down.
  static std::string held_nodes();

 private:
  void configure() const;

  ScratchFolder folder_;
  Descriptor outer_network_;
  Descriptor outer_host_name_;
  std::unique_ptr<Process> daemons_;
};

}  // namespace podwave::test
