#include "adapters/redfish/tasks.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/redfish/collection.hpp"

namespace podwave::adapters::redfish {
namespace {

/// Ids count up, and a BMC's clock may jump.
bool is_older(const TaskRecord& left, const TaskRecord& right) {
  return left.id.size() != right.id.size() ? left.id.size() < right.id.size() : left.id < right.id;
}

}  // namespace

io::Task<std::vector<TaskRecord>> read_tasks(Web& web, TaskService service) {
  constexpr const char* path = "/redfish/v1/TaskService/Tasks";
  Retries retries{web.errand()};
  for (;;) {
    io::Task<Collection> reading =
        service == TaskService::required ? read_collection(web, path) : read_collection_if_there(web, path);
    const Collection collection = co_await std::move(reading);
    if (collection.gap.empty()) {
      std::vector<TaskRecord> tasks;
      tasks.reserve(collection.members.size());
      for (const Json& member : collection.members) tasks.push_back(parse_task(member));
      std::ranges::sort(tasks, is_older);
      co_return tasks;
    }
    const Silence incomplete{.message = collection.gap};
    co_await retries.after(incomplete);
  }
}

io::Task<std::optional<TaskRecord>> follow_task(Web& web, TaskRecord task, Watch watch) {
  if (task.is_finished() && !task.messages.empty()) co_return task;
  const std::string path = web.path_of(task.link);
  while (co_await watch.next()) {
    const Answer answer = co_await web.try_get(path);
    if (answer && (answer->status == 404 || answer->status == 410)) co_return std::nullopt;
    if (answer && answer->ok() && answer->body.is_object()) {
      TaskRecord latest = parse_task_state(answer->body);
      if (!task.start_time.empty() && latest.start_time != task.start_time) co_return std::nullopt;
      if (latest.is_finished()) co_return parse_task(answer->body);
      task = std::move(latest);
    }
  }
  const std::string cause = web.trouble().empty() ? "it is still " + task.state : web.trouble();
  web.errand().give_up(fmt::format("task {} did not end in time: {}", task.id, cause));
}

}  // namespace podwave::adapters::redfish
