#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/access/json.hpp"

namespace podwave::adapters::redfish {

struct Message {
  /// The id without its version, which varies between builds: "Update.UpdateSuccessful".
  std::string key;
  std::vector<std::string> arguments;
  std::string text;
  bool critical = false;
};

std::vector<Message> parse_messages(const Json& list);
/// Whether an error's body holds a message with this key.
bool is_error(const Json& body, std::string_view key);
/// Likewise by the last part of the id alone, for makers whose registries change their names.
bool names_error(const Json& body, std::string_view name);
/// Whether an error's body says that the BMC is busy for now, whatever its status.
bool is_passing_error(const Json& body);
/// Whether an error's body finds fault with a request's parameters, as opposed to its image.
bool blames_parameters(const Json& body);

/// A Task resource, or a job.
struct TaskRecord {
  std::string link;
  std::string id;
  std::string start_time;
  std::string state;
  bool critical = false;
  std::vector<Message> messages;
  std::string name;
  /// Of the request that began it, if the BMC tells.
  std::string request_path;
  std::optional<long> percent;

  /// A state that is not known to be final counts as running.
  [[nodiscard]] bool is_finished() const;
  /// Whether it is unfinished, and says that it will stay so until a reset.
  [[nodiscard]] bool awaits_reset() const;
  /// Tells tasks apart across restarts, after which ids are used again.
  [[nodiscard]] std::string mark() const;
  /// Whether it was one of the tasks that `marks_of` was given.
  [[nodiscard]] bool is_among(std::string_view marks) const;
};

TaskRecord parse_task(const Json& task);
/// Only its id, start time and state.
TaskRecord parse_task_state(const Json& task);

/// For an intent, so that a later look can tell which tasks are new.
std::string marks_of(const std::vector<TaskRecord>& tasks);

}  // namespace podwave::adapters::redfish
