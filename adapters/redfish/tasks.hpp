#pragma once

#include <optional>
#include <vector>

#include "adapters/access/watch.hpp"
#include "adapters/access/web.hpp"
#include "adapters/redfish/messages.hpp"

namespace podwave::adapters::redfish {

/// All of them, oldest first. Not every BMC has a task service.
enum class TaskService { required, optional };
io::Task<std::vector<TaskRecord>> read_tasks(Web& web, TaskService service = TaskService::required);

/// Returns the task once it has finished, or nothing if it is gone, which says nothing about its outcome.
io::Task<std::optional<TaskRecord>> follow_task(Web& web, TaskRecord task, Watch watch);

}  // namespace podwave::adapters::redfish
