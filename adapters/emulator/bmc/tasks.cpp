// Tasks as a client sees them: the resources, their monitors, Dell's jobs, and the reply that names a new one.
#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/bmc/durations.hpp"
#include "adapters/emulator/bmc/resources.hpp"

namespace podwave::emulator::bmc {
namespace {

using Stage = Task::Stage;
using Outcome = Task::Result;

constexpr std::string_view task_service_path = "/redfish/v1/TaskService";

struct Message {
  std::string_view id;
  std::string_view severity;
  std::string_view text;
};

std::string id_of(const Service& service, const Task& task) {
  if (service.dialect() == Dialect::dell) return fmt::format("JID_{:012}", task.number);
  const bool is_relayed = task.place == Place::baseboard && service.dialect() == Dialect::aggregator;
  return fmt::format("{}{}", is_relayed ? "AMD_" : "", task.number);
}

std::string tasks_path(const Service& service, bool is_apart) {
  return below(is_apart ? service.baseboard_root() : root_path, "TaskService/Tasks");
}

std::string path_of(const Service& service, const Task& task) {
  return below(tasks_path(service, task.is_apart), id_of(service, task));
}

std::string monitor_of(const Service& service, const Task& task) {
  if (service.has(Quirk::monitor_below_task)) return below(path_of(service, task), "Monitor");
  return std::string(service.manner().monitors) + id_of(service, task);
}

bool has_failed(const Task& task) {
  return task.stage == Stage::ended &&
         (task.result == Outcome::not_fetched || task.result == Outcome::bad_image || task.result == Outcome::failed);
}

bool is_visible(const Service& service, const Task& task) {
  const bool is_early =
      service.has(Quirk::task_appears_late) && service.tray().now() < task.started + takes::task_unseen;
  return !task.is_gone && !is_early && !service.has(Quirk::no_task);
}

std::string_view job_state(const Task& task) {
  if (task.stage == Stage::ended) return has_failed(task) ? "Failed" : "Completed";
  if (task.stage == Stage::queued) return "Scheduling";
  if (task.stage == Stage::awaiting_boot) return "Scheduled";
  return task.stage == Stage::fetching || task.place == Place::host ? "Downloading" : "Running";
}

std::string_view state_of(const Service& service, const Task& task) {
  if (service.has(Quirk::task_has_job_states)) return job_state(task);
  if (task.stage == Stage::ended) {
    return has_failed(task) && !service.has(Quirk::failure_is_completed) ? "Exception" : "Completed";
  }
  if (service.has(Quirk::task_starts_new) && service.tray().now() < task.started + takes::task_new) return "New";
  if (task.stage == Stage::queued) return "Pending";
  if (task.place == Place::host && service.has(Quirk::waits_starting)) return "Starting";
  if (task.stage != Stage::awaiting_boot || service.has(Quirk::waits_running)) return "Running";
  return service.has(Quirk::waits_paused) ? "Stopping" : "Starting";
}

Message ending_of(const Service& service, const Task& task) {
  if (task.kind == Task::Kind::reset && has_failed(task)) {
    return {"Base.1.12.ActionNotSupported", "Critical", "The command succeeded but the power state did not change."};
  }
  switch (task.result) {
    case Outcome::not_fetched:
      return {"Update.1.0.TransferFailed", "Critical", "The image could not be fetched."};
    case Outcome::bad_image:
      return {"Update.1.0.VerificationFailed", "Critical", "Verification of the image failed."};
    case Outcome::no_targets:
      return {"Update.1.0.NoTargetsDetermined", "OK", "No target device will be updated with the image."};
    case Outcome::same_version:
      return {"Update.1.3.UpdateSkippedSameVersion", "OK", "The device already has this version."};
    case Outcome::too_old:
      return {"Update.1.3.UpdateSkippedVersionTooLow", "OK", "The image is older than the device allows."};
    case Outcome::failed:
      if (service.dialect() == Dialect::dell) return {"IDRAC.2.8.JCP052", "Critical", "Unable to complete the job."};
      return {"Update.1.0.ApplyFailed", "Critical", "Installation of the image failed."};
    case Outcome::done:
      break;
  }
  const bool needs_boot = task.kind == Task::Kind::update && task.place == Place::host &&
                          service.flasher().has_waiting(Place::host) && !service.manner().reset_needed.empty();
  if (needs_boot) return {service.manner().reset_needed, "Warning", "A reset is needed to complete the update."};
  return {"TaskEvent.1.0.TaskCompletedOK", "OK", "The task has completed."};
}

Message message_of(const Service& service, const Task& task) {
  if (task.stage == Stage::ended) return ending_of(service, task);
  if (task.stage != Stage::awaiting_boot || service.has(Quirk::waits_starting)) {
    return {"TaskEvent.1.0.TaskStarted", "OK", "The task has started."};
  }
  if (service.has(Quirk::waits_paused)) return {"TaskEvent.1.0.TaskPaused", "Warning", "The task has been paused."};
  if (service.has(Quirk::waits_running)) return {"Update.1.0.AwaitToActivate", "OK", "Awaiting an action to activate."};
  return {"IDRAC.2.8.JCP001", "OK", "Task successfully scheduled."};
}

Fields message_fields(const Message& message) {
  return Fields().text("MessageId", message.id).text("Message", message.text).text("Severity", message.severity);
}

int percent_of(const Service& service, const Task& task) {
  if (task.stage > Stage::writing) return 100;
  if (task.stage != Stage::writing || task.ends <= task.started) return 0;
  return static_cast<int>(
      std::min<std::int64_t>(99, (service.tray().now() - task.started) * 100 / (task.ends - task.started)));
}

std::string name_of(const Task& task) {
  if (task.kind == Task::Kind::reset) return "Computer Reset";
  const auto place = words("BMC", "BIOS", "Baseboard").at(static_cast<std::size_t>(task.place));
  return fmt::format("{} {}", place, task.kind == Task::Kind::update ? "Update" : "Verify");
}

Fields job_fields(const Service& service, const Task& task) {
  const Message message = message_of(service, task);
  return Fields()
      .text("JobState", job_state(task))
      .text("JobType", "FirmwareUpdate")
      .text("Message", message.text)
      .text("MessageId", message.id);
}

Fields task_fields(const Service& service, const Task& task) {
  const bool is_openbmc = service.dialect() == Dialect::openbmc;
  std::string_view status = "OK";
  if (has_failed(task) && !service.has(Quirk::failure_is_ok)) status = is_openbmc ? "Warning" : "Critical";
  const Message message = message_of(service, task);
  const bool is_blank = service.has(Quirk::blank_messages) && !has_failed(task) && task.result == Outcome::done;
  // OpenBMC's tasks are named by their numbers alone.
  const std::string name = is_openbmc ? fmt::format("Task {}", task.number) : name_of(task);
  Fields fields = Fields::resource(path_of(service, task), "Task.v1_4_3", name)
                      .text("TaskState", state_of(service, task))
                      .text("TaskStatus", status)
                      .text("StartTime", redfish::timestamp(task.started))
                      .json("PercentComplete", std::to_string(percent_of(service, task)))
                      .text("TaskMonitor", monitor_of(service, task))
                      .list("Messages", is_blank ? message_fields({}).str() + R"(,{"Severity":"Ok"})"
                                                 : message_fields(message).str());
  if (task.stage == Stage::ended) fields.text("EndTime", redfish::timestamp(task.ends));
  if (is_openbmc) fields.object("Payload", Fields().text("TargetUri", service.manner().multipart_uri));
  if (service.dialect() == Dialect::dell) fields.oem("Dell", job_fields(service, task));
  return fields;
}

MaybeFound find_in_service(const Service& service, std::string_view path, bool is_apart) {
  const std::string home = tasks_path(service, is_apart);
  if (below(path, "Tasks") == home) {
    return Fields::resource(path, "TaskService.v1_1_4").flag("ServiceEnabled", true).status().link("Tasks", home);
  }
  return find_in(path, home, "Task", [&] {
    std::vector<Found::Member> all;
    for (const Task& task : service.flasher().tasks()) {
      if (task.is_apart != is_apart || !is_visible(service, task)) continue;
      all.push_back({path_of(service, task), task_fields(service, task)});
    }
    return all;
  });
}

/// They outlast their tasks.
MaybeFound find_jobs(const Service& service, std::string_view path, const std::string& home) {
  return find_in(path, home, "DellJob", [&] {
    std::vector<Found::Member> all;
    for (const Task& task : service.flasher().tasks()) {
      const std::string job = below(home, id_of(service, task));
      all.push_back({job, Fields::resource(job, "DellJob.v1_2_0", name_of(task)).add(job_fields(service, task))});
    }
    return all;
  });
}

Fields notice(std::string_view id, std::string_view task) {
  return message_fields({id, "Ok", "See the task for more."}).list("MessageArgs", json_string(task));
}

}  // namespace

MaybeFound find_tasks(const Service& service, std::string_view path) {
  if (service.dialect() == Dialect::old_openbmc) return {};
  if (path.starts_with(task_service_path)) return find_in_service(service, path, false);
  if (service.has_baseboard_apart() && service.is_baseboard_up()) return find_in_service(service, path, true);
  if (service.dialect() != Dialect::dell) return {};
  return find_jobs(service, path, below(service.manager_path(), dell_jobs));
}

std::optional<Reply> read_monitor(Service& service, std::string_view path) {
  auto& tasks = service.flasher().tasks();
  const auto task = std::ranges::find(tasks, path, [&](const Task& one) { return monitor_of(service, one); });
  if (task == tasks.end()) return {};
  const bool hides_outcome = service.has(Quirk::monitor_hides_outcome);
  if (!is_visible(service, *task) || (hides_outcome && task->was_monitor_read)) return redfish::not_found(path);
  const std::string body = task_fields(service, *task).str();
  if (task->stage != Stage::ended) {
    if (service.has(Quirk::monitor_ends_early)) return Reply{.body = body};
    return Reply{202, body, std::string(path)};
  }
  task->was_monitor_read = true;
  task->is_gone = service.has(Quirk::monitor_deletes_task);
  if (hides_outcome) return Reply{.status = 204};
  if (!has_failed(*task)) return Reply{.body = body};
  const Message message = message_of(service, *task);
  return redfish::error(400, message.id, message.text);
}

Reply announce(const Service& service, const Task& task) {
  const std::string path = path_of(service, task);
  const std::string monitor = monitor_of(service, task);
  if (service.has(Quirk::no_task)) {
    const Fields success = message_fields({"Base.1.4.0.Success", "OK", "Successfully Completed Request"});
    return {.body = Fields().list("@Message.ExtendedInfo", success.str()).str()};
  }
  if (service.has(Quirk::only_monitor)) return {202, "", monitor};
  switch (service.manner().handle) {
    case Manner::Handle::location:
      return {202, "", path};
    case Manner::Handle::accepted: {
      const std::string more = notice("SMC.1.0.OemSimpleupdateAcceptedMessage", path).str();
      const Fields accepted = Fields().text("code", "Base.v1_10_3.Accepted").list("@Message.ExtendedInfo", more);
      return {202, Fields().object("Accepted", accepted).str(), monitor};
    }
    case Manner::Handle::link:
      return {202, redfish::link(path)};
    case Manner::Handle::message:
      return {202, Fields().list("Messages", notice("Task.1.0.New", path).str()).str()};
    case Manner::Handle::task:
      break;
  }
  return {202, task_fields(service, task).str(), monitor};
}

}  // namespace podwave::emulator::bmc
