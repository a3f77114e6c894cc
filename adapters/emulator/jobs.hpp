#pragma once

#include <map>

#include "adapters/emulator/job_queue.hpp"

namespace podwave::emulator {

class ComputeTray;
class Pod;
class World;

/// The jobs that run on a site, and what its drains cost them. Nothing here wakes the runtime.
class Jobs {
 public:
  struct Running {
    std::vector<ComputeTray*> trays;
    /// Their names, as Slurm folds them.
    std::string nodes;
    Instant ends;
    bool has_time_limit = false;
    bool is_interrupted = false;
  };

  explicit Jobs(World& world) : world_(world) {}

  /// Once all pods are there. A tray whose `job_ends` lies ahead gets a job of its own.
  void open(std::vector<Pod*> pods);
  /// By id.
  [[nodiscard]] const std::map<std::uint64_t, Running>& running() const { return running_; }

  /// A pod may have come free. Jobs start once the command that freed it has ended.
  void offer();
  /// These do nothing to a job that has ended.
  void interrupt(std::uint64_t id);
  void cancel(std::uint64_t id);

  [[nodiscard]] JobLedger ledger() const;

 private:
  void warm_up();
  /// Returns how many of the jobs that still run were started on different drivers.
  std::size_t dispatch(Instant when);
  void start(std::vector<ComputeTray*> trays, Instant ends, bool has_time_limit);
  void end(std::uint64_t id);

  World& world_;
  std::vector<Pod*> pods_;
  /// By pod: when its last job ends, or ended.
  std::vector<Instant> free_at_;
  std::optional<JobQueue> queue_;
  std::map<std::uint64_t, Running> running_;
  std::uint64_t last_id_ = 1000;
  JobLedger ledger_;
};

}  // namespace podwave::emulator
