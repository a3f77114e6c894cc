#include "adapters/redfish/messages.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "plans/base/concat.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

std::string key_of(std::string_view id) {
  const auto first_dot = id.find('.');
  if (first_dot == std::string_view::npos) return std::string{id};
  return concat(id.substr(0, first_dot), id.substr(id.rfind('.')));
}

std::string_view name_in(std::string_view id) {
  return id.substr(id.rfind('.') + 1);
}

/// Dell's jobs have states of their own.
constexpr auto final_states =
    words("Completed", "Exception", "Cancelled", "Killed", "Failed", "CompletedWithErrors", "UserIntervention");
constexpr auto reset_needed = words("ResetRequired", "SystemResetRequired", "JCP001", "RED014", "PR19");
/// A running task says these of one part while it writes another.
constexpr auto paused_for_reset = words("AwaitToActivate", "AwaitToUpdate");
constexpr auto passing_errors = words("UpdateInProgress", "ResourceInUse", "InvalidOperationForSystemState",
                                      "UnableToModifyDuringSystemPOST", "SYS518", "ServiceTemporarilyUnavailable");
constexpr auto parameter_errors = words(
    "PropertyUnknown", "PropertyMissing", "PropertyValueNotInList", "PropertyValueTypeError", "InvalidObject",
    "ActionParameterUnknown", "ActionParameterMissing", "ActionParameterNotSupported", "ActionParameterValueNotInList");

bool says_critical(const Json& severity) {
  return equal_ignoring_case(severity.text(), "Critical");
}

}  // namespace

std::vector<Message> parse_messages(const Json& list) {
  const std::vector<Json> items = list.items();
  std::vector<Message> messages;
  messages.reserve(items.size());
  for (const Json& item : items) {
    Message message{.key = key_of(item["MessageId"].text()),
                    .text = std::string{item["Message"].text()},
                    .critical = says_critical(item["Severity"]) || says_critical(item["MessageSeverity"])};
    for (const Json& argument : item["MessageArgs"].items()) message.arguments.emplace_back(argument.text());
    messages.push_back(std::move(message));
  }
  return messages;
}

bool is_error(const Json& body, std::string_view key) {
  const auto messages = parse_messages(body["error"]["@Message.ExtendedInfo"]);
  return key_of(body["error"]["code"].text()) == key || std::ranges::count(messages, key, &Message::key) > 0;
}

bool names_error(const Json& body, std::string_view name) {
  const auto messages = parse_messages(body["error"]["@Message.ExtendedInfo"]);
  return name_in(body["error"]["code"].text()) == name ||
         std::ranges::any_of(messages, [&](const Message& message) { return name_in(message.key) == name; });
}

bool is_passing_error(const Json& body) {
  return std::ranges::any_of(passing_errors, [&](std::string_view name) { return names_error(body, name); });
}

bool blames_parameters(const Json& body) {
  const auto is_named = [&](std::string_view name) { return names_error(body, name); };
  // OpenBMC calls a bad image a malformed part too.
  const auto names_part = [](std::string_view text) {
    return contains(text, "Oem") || contains(text, "UpdateParameters") || contains(text, "Targets");
  };
  return std::ranges::any_of(parameter_errors, is_named) ||
         (is_named("MissingOrMalformedPart") && std::ranges::any_of(body.strings(), names_part));
}

bool TaskRecord::is_finished() const {
  return std::ranges::count(final_states, state) > 0;
}

bool TaskRecord::awaits_reset() const {
  if (is_finished()) return false;
  if (state == "Scheduled") return true;
  // What it said before its last word may be long past.
  const std::string_view last = messages.empty() ? std::string_view{} : name_in(messages.back().key);
  if (state == "Running") {
    return (last != "JCP001" && std::ranges::count(reset_needed, last) > 0) ||
           (last == "AwaitToActivate" && percent == 100);
  }
  const auto has = [&](std::string_view wanted) {
    return std::ranges::any_of(messages, [&](const Message& message) { return name_in(message.key) == wanted; });
  };
  return (state == "Stopping" && has("TaskPaused")) || std::ranges::count(reset_needed, last) > 0 ||
         std::ranges::any_of(paused_for_reset, has);
}

std::string TaskRecord::mark() const {
  return printable(fmt::format("{}@{}", id, start_time), 100);
}

bool TaskRecord::is_among(std::string_view marks) const {
  return std::ranges::count(split(marks, ','), mark()) > 0;
}

std::string marks_of(const std::vector<TaskRecord>& tasks) {
  std::vector<std::string> marks(tasks.size());
  std::ranges::transform(tasks, marks.begin(), &TaskRecord::mark);
  return join(marks, ",");
}

TaskRecord parse_task_state(const Json& task) {
  const Json state = task["TaskState"];
  TaskRecord record{.id = std::string{task["Id"].text()},
                    .state = std::string{(state ? state : task["JobState"]).text()}};
  // A Dell job has an id that is never used again, and a start time that changes.
  if (!record.id.starts_with("JID_")) record.start_time = task["StartTime"].text();
  if (!record.is_finished() && task["Oem"]["Dell"]["JobState"].text() == "Scheduled") record.state = "Scheduled";
  return record;
}

TaskRecord parse_task(const Json& task) {
  TaskRecord record = parse_task_state(task);
  record.link = task["@odata.id"].text();
  record.critical = says_critical(task["TaskStatus"]) || says_critical(task["JobStatus"]);
  record.messages = parse_messages(task["Messages"]);
  record.name = task["Name"].text();
  record.request_path = task["Payload"]["TargetUri"].text();
  record.percent = task["PercentComplete"].integer();
  // A Dell job has one message of its own.
  if (task["MessageId"]) {
    record.messages.push_back({.key = key_of(task["MessageId"].text()), .text = std::string{task["Message"].text()}});
  }
  return record;
}

}  // namespace podwave::adapters::redfish
