#pragma once

#include <span>
#include <string>
#include <vector>

#include "adapters/access/attempt.hpp"

namespace podwave::adapters {

/// A workload scheduler's part in a visit. Nodes go by its own names, and there is at least one.
class SchedulerClient {
 public:
  using Nodes = std::vector<std::string>;

  virtual ~SchedulerClient() = default;
  virtual io::Task<Success> drain(Attempt& attempt, Nodes nodes) const = 0;
  virtual io::Task<Success> await_empty(Attempt& attempt, Nodes nodes) const = 0;
  virtual io::Task<Success> resume(Attempt& attempt, Nodes nodes) const = 0;
  /// Changes nothing. Fails unless the scheduler answers, knows every node, and would let podwave drain and resume.
  virtual io::Task<> check(Errand& errand, Nodes nodes) const = 0;
  /// Only reads. Those of the nodes that take jobs, or have one.
  virtual io::Task<Nodes> in_use(Errand& errand, Nodes nodes) const = 0;

  struct Overview {
    struct Job {
      std::string id;
      Nodes nodes;
      std::optional<Instant> ends;
    };
    std::vector<Job> jobs;
    /// Drained, cordoned or down, and not by podwave.
    Nodes held_by_others;
  };
  /// Only reads. Of the whole cluster, in a few requests whatever its size.
  virtual io::Task<Overview> overview(Errand& errand) const = 0;
};

/// `scheduler.drain`, `scheduler.await_empty` and `scheduler.resume`, through the pod's scheduler.
io::Task<Success> drain_nodes(Attempt& attempt);
io::Task<Success> await_empty_nodes(Attempt& attempt);
io::Task<Success> resume_nodes(Attempt& attempt);

io::Task<> check_scheduler(Errand& errand, PodId pod, std::span<const DeviceId> devices);

}  // namespace podwave::adapters
