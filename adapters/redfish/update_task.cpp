#include "adapters/redfish/update_task.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/redfish/update_verdict.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

constexpr int most_moves = 3;

bool is_task_link(std::string_view link) {
  return (contains(link, "/Tasks/") || contains(link, "/Jobs/")) && !contains(link, "Monitor") && !contains(link, " ");
}

/// The job that a task has handed its work to.
std::string_view successor_of(const TaskRecord& task) {
  const auto moved = std::ranges::find(task.messages, "Update.OperationTransitionedToJob", &Message::key);
  return moved == task.messages.end() || moved->arguments.empty() ? std::string_view{} : moved->arguments.front();
}

bool is_gone(const Reply& reply) {
  return reply.status == 404 || reply.status == 410;
}

io::Task<std::optional<TaskRecord>> follow_one(Attempt& attempt, Web& bmc, Activity& activity, std::string path,
                                               Duration time_to_appear) {
  const Instant must_appear_by = attempt.now() + time_to_appear;
  std::optional<TaskRecord> known;
  Instant in_state_since = attempt.now();
  int silences = 0;
  Watch watch = Watch::until_due(attempt);
  while (co_await watch.next()) {
    const Answer answer = co_await bmc.try_get(path);
    silences = answer ? 0 : silences + 1;
    if (silences > 1 || (!answer && answer.error().unreachable)) activity.saw_outage = true;
    if (answer && is_gone(*answer) && (known || attempt.now() >= must_appear_by)) co_return std::nullopt;
    if (!answer || !answer->ok() || !answer->body.is_object()) continue;

    TaskRecord task = parse_task(answer->body);
    // Ids are used again after a restart.
    if (known && !known->start_time.empty() && known->mark() != task.mark()) co_return std::nullopt;
    if (!known || known->state != task.state) in_state_since = attempt.now();
    const bool is_stuck = task.state == "Starting" && attempt.now() >= in_state_since + starting_allowed;
    if (task.is_finished() || task.awaits_reset() || is_stuck || !successor_of(task).empty()) co_return task;
    known = std::move(task);
  }
  const std::string cause = bmc.trouble().empty() && known ? "it is still " + known->state : bmc.trouble();
  attempt.give_up(fmt::format("the update's task {} did not end in time: {}", last_segment(path), cause));
}

}  // namespace

TaskHandle handle_in(const Web& bmc, const Reply& reply) {
  std::vector<std::string_view> links = reply.body.strings();
  links.insert(links.begin(), {reply.body["@odata.id"].text(), reply.location});
  // The update has begun, so a link that cannot be used must not end the attempt.
  const auto path_of = [&](std::string_view link) {
    const std::size_t start = link.find("/redfish/");
    try {
      return link.empty() ? "" : bmc.path_of(link.substr(start == std::string_view::npos ? 0 : start));
    } catch (const Failed&) {
      return std::string{};
    }
  };
  const auto task = std::ranges::find_if(links, is_task_link);
  if (task != links.end()) return {.task = path_of(*task)};
  return {.monitor = reply.status == 202 ? path_of(reply.location) : ""};
}

io::Task<std::optional<TaskRecord>> follow_update(Attempt& attempt, Server& server, Activity& activity,
                                                  std::string path) {
  std::optional<TaskRecord> task = co_await follow_one(attempt, server.bmc, activity, path, task_grace);
  if (!task && !server.rules->jobs.empty()) {
    const std::string_view linked = server.manager["Links"]["Oem"]["Dell"]["Jobs"]["@odata.id"].text();
    const std::string jobs =
        linked.empty() ? server.manager_path + std::string{server.rules->jobs} : server.bmc.path_of(linked);
    path = fmt::format("{}/{}", jobs, last_segment(path));
    task = co_await follow_one(attempt, server.bmc, activity, path, Duration::zero());
  }
  for (int moves = 0; task && !successor_of(*task).empty(); ++moves) {
    if (moves == most_moves) co_return std::nullopt;
    path = server.bmc.path_of(successor_of(*task));
    task = co_await follow_one(attempt, server.bmc, activity, path, task_grace);
  }
  co_return task;
}

io::Task<std::optional<TaskRecord>> follow_monitor(Attempt& attempt, Server& server, Activity& activity,
                                                   std::string path) {
  Watch watch = Watch::until_due(attempt);
  while (co_await watch.next()) {
    const Answer answer = co_await server.bmc.try_get(path);
    if (!answer) {
      if (answer.error().unreachable) activity.saw_outage = true;
      continue;
    }
    if (is_gone(*answer)) co_return std::nullopt;
    TaskRecord task = parse_task(answer->body);
    // A state in the body outranks the status. With none, the reply is the one that the update itself would have had.
    if (task.state.empty() && answer->status != 202) {
      task = TaskRecord{.id = std::string{last_segment(path)}, .state = answer->ok() ? "Completed" : "Exception"};
      if (!answer->ok()) task.messages.push_back({.text = answer->complaint, .critical = true});
    }
    if (task.is_finished() || task.awaits_reset()) co_return task;
  }
  attempt.give_up(fmt::format("the update did not end in time, by its monitor {}", path));
}

bool may_be_update(const TaskRecord& task) {
  if (is_update(task)) return true;
  if (!task.request_path.empty()) return contains(lower_case(task.request_path), "update");
  const std::string name = lower_case(task.name);
  const auto has = [&](std::string_view piece) { return contains(name, piece); };
  return has("update") || std::ranges::none_of(words("reset", "reboot", "dump", "diagnos", "export", "config"), has);
}

}  // namespace podwave::adapters::redfish
