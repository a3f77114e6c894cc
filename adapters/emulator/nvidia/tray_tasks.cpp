// An update task as Redfish shows it. Messages are made when they are read, so a task stores none.
#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/web/redfish.hpp"
#include "adapters/emulator/nvidia/tray_bmc.hpp"
#include "plans/base/concat.hpp"

namespace podwave::emulator {
namespace {

using TaskResult = UpdateTask::Result;

constexpr std::size_t usual_bytes_per_write = 512;

struct Messages {
  std::string list;
  bool has_critical = false;

  /// `rest` continues the message's JSON object.
  void add(std::string_view id, std::string_view first, std::string_view second = {},
           std::string_view rest = R"("Severity":"OK")") {
    append(list, list.empty() ? "" : ",", R"({"MessageId":")", id, R"(","MessageArgs":[)", json_string(first),
           second.empty() ? "" : ",", second.empty() ? "" : json_string(second), "],", rest, "}");
  }
  void add_critical(std::string_view id, std::string_view first, std::string_view second, std::string_view text) {
    add(id, first, second, R"("Severity":"Critical","Message":)" + json_string(text));
    has_critical = true;
  }
  void add_error(std::string_view part, std::string_view reason) {
    add_critical("ResourceEvent.1.0.ResourceErrorsDetected", part, reason,
                 fmt::format("The resource property '{}' has detected errors of type '{}'.", part, reason));
  }
};

void add_outcome(Messages& messages, const UpdateTask& task, const UpdateTask::Write& write, const std::string& part) {
  const std::string& version = write.image->version;
  const auto add_unverified = [&](std::string_view reason) {
    messages.add_critical("Update.1.0.VerificationFailed", version, part,
                          fmt::format("Verification of image '{}' at '{}' failed.", version, part));
    messages.add_error(part, reason);
  };
  switch (write.result) {
    case TaskResult::written:
      if (task.is_stage_only) return messages.add("NvidiaUpdate.1.0.StageSuccessful", part, version);
      messages.add("Update.1.0.UpdateSuccessful", part, version);
      return messages.add("Update.1.0.AwaitToActivate", version, part,
                          R"("Severity":"OK","Resolution":"AC power cycle")");
    case TaskResult::identical:
      return messages.add("NvidiaUpdate.1.0.ComponentUpdateSkipped", part, "Component image is identical");
    case TaskResult::too_old:
      return messages.add_error(
          part, "Component comparison stamp is lower than the firmware component comparison stamp in the FD");
    case TaskResult::erot_busy:
      return messages.add_error(part, "ERoT is busy");
    case TaskResult::blocked:
      return messages.add_error(part, "FW update blocked due to a failed background copy");
    case TaskResult::identical_at_verify:
      return add_unverified("Component image is identical");
    case TaskResult::below_floor:
      return add_unverified("Security version check failed");
    case TaskResult::wrong_sku:
      return add_unverified("SKU mismatch");
    case TaskResult::wrong_key:
      return add_unverified("MetaData authentication failure");
    case TaskResult::failed:
      messages.add_critical("Update.1.0.TransferFailed", version, part,
                            fmt::format("Transfer of image '{}' to '{}' failed.", version, part));
      return messages.add_error(part, "SPI Access Error");
  }
}

bool is_exception(const UpdateTask& task) {
  return !task.is_package_valid || std::ranges::any_of(task.writes, [](const UpdateTask::Write& write) {
    return write.result != TaskResult::written && write.result != TaskResult::identical;
  });
}

}  // namespace

std::string task_path(const Controller& controller, const UpdateTask& task) {
  return concat(redfish::tasks_path, "/", controller.prefix(), std::to_string(task.number));
}

std::string task_resource(const ComputeTray& tray, const Controller& controller, const UpdateTask& task) {
  const std::string number = std::to_string(task.number);
  Messages messages;
  messages.list.reserve(task.writes.size() * usual_bytes_per_write);
  messages.add("TaskEvent.1.0.3.TaskStarted", number);
  for (const auto& [image, item, result] : task.writes) {
    messages.add("Update.1.0.TargetDetermined", tray.items()[item].id, image->version);
    if (result != TaskResult::written && result != TaskResult::failed) continue;
    messages.add("Update.1.0.TransferringToComponent", image->version, tray.items()[item].id);
  }

  // The percentage is a clock, not progress.
  const Duration elapsed = std::min(tray.now(), task.ends) - task.started;
  std::int64_t percent = std::min<std::int64_t>(20 * (elapsed / std::chrono::minutes(4)), 80);
  if (percent > 0) messages.add("TaskEvent.1.0.3.TaskProgressChanged", number, std::to_string(percent));
  std::string_view state = "Running";
  std::string end_time;
  if (task.has_ended) {
    for (const UpdateTask::Write& write : task.writes) {
      if (!task.is_stalled) add_outcome(messages, task, write, tray.items()[write.item].id);
    }
    if (task.writes.empty()) {
      messages.add_error("Firmware Update Service",
                         task.is_package_valid ? "No Matching Devices" : "Invalid FW Package");
    }
    if (is_exception(task)) {
      state = task.is_stalled ? "Cancelled" : "Exception";
      messages.add_critical("TaskEvent.1.0.3.TaskAborted", number, {},
                            fmt::format("The task with Id '{}' has completed with errors.", number));
    } else {
      state = "Completed";
      percent = 100;
      messages.add("TaskEvent.1.0.3.TaskCompletedOK", number);
    }
    end_time = fmt::format(R"("EndTime":"{}",)", redfish::timestamp(task.ends));
  }
  return redfish::resource(
      task_path(controller, task), "Task.v1_4_3",
      concat(R"("TaskState":")", state, R"(","TaskStatus":")", messages.has_critical ? "Critical" : "OK",
             R"(","PercentComplete":)", std::to_string(percent), R"(,"StartTime":")", redfish::timestamp(task.started),
             R"(",)", end_time, R"("Payload":{"HttpOperation":"POST","TargetUri":")", push_path, R"("},"Messages":[)",
             messages.list, "]"));
}

}  // namespace podwave::emulator
