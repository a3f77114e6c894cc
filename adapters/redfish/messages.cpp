#include "adapters/redfish/messages.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

std::string key_of(std::string_view id) {
  const auto first_dot = id.find('.');
  if (first_dot == std::string_view::npos) return std::string{id};
  return std::string{id.substr(0, first_dot)}.append(id.substr(id.rfind('.')));
}

bool is_critical(const Json& severity) {
  return equal_ignoring_case(severity.text(), "Critical");
}

}  // namespace

std::vector<Message> parse_messages(const Json& list) {
  std::vector<Message> messages;
  for (const Json& item : list.items()) {
    Message message{.key = key_of(item["MessageId"].text()),
                    .text = std::string{item["Message"].text()},
                    .critical = is_critical(item["Severity"]) || is_critical(item["MessageSeverity"])};
    for (const Json& argument : item["MessageArgs"].items()) message.arguments.emplace_back(argument.text());
    messages.push_back(std::move(message));
  }
  return messages;
}

bool is_error(const Json& body, std::string_view key) {
  const auto messages = parse_messages(body["error"]["@Message.ExtendedInfo"]);
  return key_of(body["error"]["code"].text()) == key || std::ranges::count(messages, key, &Message::key) > 0;
}

bool TaskRecord::is_finished() const {
  return state == "Completed" || state == "Exception" || state == "Cancelled" || state == "Killed";
}

std::string TaskRecord::mark() const {
  return printable(fmt::format("{}@{}", id, start_time), 100);
}

TaskRecord parse_task(const Json& task) {
  return {.link = std::string{task["@odata.id"].text()},
          .id = std::string{task["Id"].text()},
          .start_time = std::string{task["StartTime"].text()},
          .state = std::string{task["TaskState"].text()},
          .critical = is_critical(task["TaskStatus"]),
          .messages = parse_messages(task["Messages"])};
}

}  // namespace podwave::adapters::redfish
