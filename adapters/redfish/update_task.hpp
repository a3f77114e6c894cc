#pragma once

#include <optional>
#include <string>

#include "adapters/redfish/activity.hpp"

// Finding and following the task of an update.
namespace podwave::adapters::redfish {

/// Either or both may be empty.
struct TaskHandle {
  std::string task;
  /// Reading it may destroy the result, so it is the last resort.
  std::string monitor;
};
/// From the reply that accepted an update.
TaskHandle handle_in(const Web& bmc, const Reply& reply);

/// How long a task may take to appear after its request.
constexpr Duration task_grace = std::chrono::seconds{35};

/// Returns the task, or the job that it became, once it has finished or waits for a reset. Nothing if it is gone,
/// which says nothing of its outcome.
io::Task<std::optional<TaskRecord>> follow_update(Attempt& attempt, Server& server, Activity& activity,
                                                  std::string path);
/// Likewise for a BMC that lists no task.
io::Task<std::optional<TaskRecord>> follow_monitor(Attempt& attempt, Server& server, Activity& activity,
                                                   std::string path);

/// False for a task that shows itself to be a reset, a dump or the like. Many show nothing.
bool may_be_update(const TaskRecord& task);

}  // namespace podwave::adapters::redfish
