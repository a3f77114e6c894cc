#pragma once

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

/// A Task resource.
struct TaskRecord {
  std::string link;
  std::string id;
  std::string start_time;
  std::string state;
  bool critical = false;
  std::vector<Message> messages;

  /// A state that is not known to be final counts as running.
  [[nodiscard]] bool is_finished() const;
  /// Tells tasks apart across restarts, after which ids are used again.
  [[nodiscard]] std::string mark() const;
};

TaskRecord parse_task(const Json& task);

}  // namespace podwave::adapters::redfish
