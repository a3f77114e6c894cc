#include "adapters/redfish/update_verdict.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

using enum UpdateVerdict::Kind;

constexpr std::string_view errors_detected = "ResourceEvent.ResourceErrorsDetected";
/// NVIDIA's update agent gives its reasons only as prose. Any other reason is worth another try.
constexpr auto final_reasons = words("no matching devices", "invalid fw package", "security version", "sku mismatch",
                                     "authentication failure", "revoked", "write protect");
/// These have the severity OK, though nothing was installed.
constexpr auto nothing_applied = words("Update.NoTargetsDetermined", "Update.UpdateSkippedVersionTooLow",
                                       "Update.UpdateNotApplicable", "Update.UpdateSkipped");

std::string reason_of(const Message& message) {
  if (message.key == errors_detected && message.arguments.size() >= 2) {
    return fmt::format("{}: {}", message.arguments[0], message.arguments[1]);
  }
  return message.text.empty() ? message.key : message.text;
}

UpdateVerdict::Kind kind_of(const std::string& reason) {
  const std::string text = lower_case(reason);
  if (contains(text, "image is identical")) return identical;
  if (contains(text, "stamp is lower")) return older;
  return std::ranges::any_of(final_reasons, [&](std::string_view end) { return contains(text, end); }) ? rejected
                                                                                                       : failed;
}

/// Whether a critical message only comes with the news that its device holds the image already.
bool echoes_identical(const Message& message, const std::vector<Message>& all) {
  return message.key == "Update.VerificationFailed" && std::ranges::any_of(all, [&](const Message& other) {
           return other.key == errors_detected && kind_of(reason_of(other)) == identical && !other.arguments.empty() &&
                  std::ranges::count(message.arguments, other.arguments.front()) > 0;
         });
}

}  // namespace

UpdateVerdict judge_update(const TaskRecord& task) {
  const auto has = [&](std::string_view key) { return std::ranges::count(task.messages, key, &Message::key) > 0; };
  const bool wrote = has("Update.UpdateSuccessful") || has("NvidiaUpdate.StageSuccessful");

  UpdateVerdict worst{.kind = written};
  for (const Message& message : task.messages) {
    UpdateVerdict seen{.kind = written};
    if (!wrote && std::ranges::count(nothing_applied, message.key) > 0) {
      seen = {rejected, reason_of(message)};
    } else if (message.key == errors_detected && message.critical) {
      seen = {kind_of(reason_of(message)), reason_of(message)};
    }
    if (seen.kind > worst.kind) worst = std::move(seen);
  }
  if (!worst.succeeded()) return {worst.kind, printable(worst.reason, 400)};

  for (const Message& message : task.messages) {
    if (message.critical && message.key != errors_detected && !message.key.starts_with("TaskEvent.") &&
        !echoes_identical(message, task.messages)) {
      return {failed, printable(reason_of(message), 400)};
    }
  }
  const bool explained = worst.kind == identical && task.state == "Exception";
  if (!explained && (task.state != "Completed" || (task.critical && worst.kind != identical))) {
    const std::string last_words = task.messages.empty() ? "" : printable(reason_of(task.messages.back()), 300);
    return {failed, fmt::format("it ended {}{}{}{}", printable(task.state, 40), task.critical ? ", Critical" : "",
                                last_words.empty() ? "" : ": ", last_words)};
  }
  const bool skipped =
      worst.kind == identical || has("NvidiaUpdate.ComponentUpdateSkipped") || has("Update.UpdateSkippedSameVersion");
  return {.kind = skipped && !wrote ? identical : written};
}

void throw_failure(const TaskRecord& task, const UpdateVerdict& verdict, const Attempt& attempt) {
  const std::string message = fmt::format("the update with {} failed in task {}: {}",
                                          attempt.image().file.filename().string(), task.id, verdict.reason);
  if (verdict.kind == older && !attempt.action().downgrade) {
    reject(message + ". If the older version is meant, give the component `downgrade: true` in the release");
  }
  if (verdict.kind == failed) fail(message);
  if (contains(lower_case(verdict.reason), "security version")) {
    reject(message + ". No image below its minimum security version can be forced");
  }
  reject(message);
}

bool is_update(const TaskRecord& task) {
  return std::ranges::any_of(task.messages, [](const Message& message) {
    return message.key.starts_with("Update.") || message.key.starts_with("NvidiaUpdate.") ||
           message.key == errors_detected;
  });
}

}  // namespace podwave::adapters::redfish
