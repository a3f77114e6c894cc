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
  /// Only reads. Fails unless the scheduler answers and knows every node.
  virtual io::Task<> check(Errand& errand, Nodes nodes) const = 0;
};

/// `scheduler.drain`, `scheduler.await_empty` and `scheduler.resume`, through the pod's scheduler.
io::Task<Success> drain_nodes(Attempt& attempt);
io::Task<Success> await_empty_nodes(Attempt& attempt);
io::Task<Success> resume_nodes(Attempt& attempt);

io::Task<> check_scheduler(Errand& errand, PodId pod, std::span<const DeviceId> devices);

}  // namespace podwave::adapters
