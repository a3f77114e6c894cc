#include "adapters/redfish/update_outcome.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/redfish/update_verdict.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

using Kind = UpdateOutcome::Kind;

/// Changes with any id or version in the inventory, spare banks included.
std::string fingerprint_of(const Firmware& firmware) {
  std::vector<std::string> lines;
  lines.reserve(firmware.entries.size());
  for (const Json& entry : firmware.entries)
    lines.push_back(fmt::format("{} {}", id_of(entry), entry["Version"].text()));
  std::ranges::sort(lines);
  return sha256(join(lines, "\n")).substr(0, 12);
}

bool is_version_of(const Target& target, const std::string& version) {
  return std::ranges::any_of(target.expect.front().versions,
                             [&](const std::string& wanted) { return same_version(wanted, version); });
}

/// Whether an entry says that it waits, and is for the same part as the running one. OpenBMC's spares do not say so.
bool waits_behind(const Json& entry, const Json& running) {
  const std::string name = lower_case(fmt::format("{} {}", id_of(entry), entry["Name"].text()));
  if (entry["Staged"].flag() != true && !contains(name, "stag") && !contains(name, "pending")) return false;
  const std::string owner = first_related(entry);
  return owner.empty() ? contains(id_of(entry), id_of(running)) : owner == first_related(running);
}

class Inquest {
 public:
  Inquest(Attempt& attempt, Server& server, Activity& activity, Part part)
      : attempt_(attempt), server_(server), activity_(activity), part_(part), target_(*attempt.action().target) {}

  io::Task<UpdateOutcome> run() {
    const Instant grace_ends = attempt_.now() + task_grace;
    if (const auto path = attempt_.seen("task"); path && can_be_told(*path)) {
      followed_ = co_await follow_update(attempt_, server_, activity_, *path);
    }
    co_await look();
    if (own_tasks().empty() && attempt_.now() < grace_ends) {
      co_await attempt_.sleep_until(grace_ends);
      co_await look();
    }
    if (const auto path = attempt_.seen("monitor");
        path && own_tasks().empty() && !has_listed_task_ && can_be_told(*path)) {
      followed_ = co_await follow_monitor(attempt_, server_, activity_, *path);
      co_await look();
    }
    if (is_unseen()) co_await await_unseen_write();
    const std::vector<TaskRecord> tasks = own_tasks();
    // OpenBMC cancels a task that it has merely stopped watching.
    const bool tells = !tasks.empty() && std::ranges::count(tasks, "Cancelled", &TaskRecord::state) == 0;
    co_return tells ? judge_tasks(tasks) : judge_traces();
  }

 private:
  /// Whether the BMC has said yes, and shows nothing else. An image of the running version may get no entry.
  [[nodiscard]] bool is_unseen() const {
    return attempt_.seen("accepted") && !attempt_.seen("task") && !has_listed_task_ && own_tasks().empty() &&
           sight_.progress.empty() && target_.is_met_by(sight_.firmware.running) &&
           !has_restarted(attempt_, server_, activity_);
  }

  /// Lest a reset cut it short, such a write is given more than its usual time.
  io::Task<> await_unseen_write() {
    const Instant over_by = attempt_.now() + scaled(attempt_.action().takes, 1.25);
    while (is_unseen() && attempt_.now() < over_by) {
      co_await attempt_.sleep_for(relaxed.quick);
      sight_ =
          co_await activity_.await_rest(Watch::for_state(attempt_, attempt_.action().allowed), Activity::Gaps::wait);
    }
  }

  /// A task that is found in the list is followed by itself, as it may be purged soon after its end.
  io::Task<> look() {
    if (!followed_ && !attempt_.seen("task")) {
      std::optional<Sight> first = co_await activity_.look();
      if (first) sight_ = std::move(*first);
      const std::vector<TaskRecord> found = own_tasks();
      if (!found.empty() && !found.back().link.empty()) {
        has_listed_task_ = true;
        attempt_.uploaded();
        followed_ = co_await follow_update(attempt_, server_, activity_, server_.bmc.path_of(found.back().link));
      }
    }
    const bool should_be_over = followed_.has_value();
    Watch watch = Watch::until_due(attempt_);
    if (should_be_over || attempt_.action().due < attempt_.now()) {
      watch = Watch::for_state(attempt_, attempt_.action().allowed);
    }
    sight_ = co_await activity_.await_rest(watch, Activity::Gaps::wait);
  }

  /// After a restart, a task may be anyone's, whatever its id. Not so a Dell job, or a task that a baseboard keeps.
  [[nodiscard]] bool can_be_told(std::string_view link) const {
    const std::string_view id = last_segment(link);
    return !has_restarted(attempt_, server_, activity_) || id.starts_with("JID_") || contains(id, "AMD_") ||
           contains(link, "/Oem/");
  }

  /// The one that was followed, and any that a baseboard ran for it. With none, all that are new since the intent.
  [[nodiscard]] std::vector<TaskRecord> own_tasks() const {
    const std::string earlier = attempt_.seen("tasks").value_or("");
    std::vector<TaskRecord> own;
    bool is_listed = false;
    for (const TaskRecord& task : sight_.tasks) {
      const bool is_followed = followed_ && task.link == followed_->link && task.mark() == followed_->mark();
      const bool is_new = !task.is_among(earlier) && may_be_update(task) && can_be_told(task.link);
      if (is_followed || (is_new && (!followed_ || part_ == Part::baseboard))) own.push_back(task);
      is_listed = is_listed || is_followed;
    }
    if (followed_ && !is_listed) own.push_back(*followed_);
    return own;
  }

  [[nodiscard]] bool shows_image() const {
    if (attempt_.seen("entries") == fingerprint_of(sight_.firmware) &&
        attempt_.seen("bmc_version") == server_.manager["FirmwareVersion"].text()) {
      return false;
    }
    return target_.is_met_by(sight_.firmware.running) || has_staged(sight_.firmware, target_);
  }

  [[nodiscard]] UpdateOutcome judge_tasks(const std::vector<TaskRecord>& tasks) const {
    bool is_identical = true;
    bool awaits_reset = false;
    for (const TaskRecord& task : tasks) {
      awaits_reset = awaits_reset || !task.is_finished();
      if (task.state == "Starting" && !task.awaits_reset() && part_ == Part::bmc) {
        attempt_.give_up(fmt::format("the update's task {} has not left the state Starting", task.id));
      }
      const UpdateVerdict verdict = task.is_finished() ? judge_update(task) : UpdateVerdict{};
      is_identical = is_identical && verdict.kind == UpdateVerdict::Kind::identical;
      if (verdict.succeeded()) continue;
      // A BMC that restarts onto its new image may call the task that it cut short a failure.
      if (part_ == Part::bmc && shows_image() && target_.is_met_by(sight_.firmware.running))
        return {Kind::written, sight_};
      throw_failure(task, verdict, attempt_);
    }
    if (is_identical) return {Kind::identical, sight_, "the device already held this image"};
    return {Kind::written, sight_, awaits_reset ? "its task waits for a reset" : ""};
  }

  [[nodiscard]] UpdateOutcome judge_traces() const {
    if (shows_image()) return {Kind::written, sight_, "its inventory shows the image"};
    const std::optional<std::string> status = attempt_.seen("accepted");
    const bool restarted = has_restarted(attempt_, server_, activity_);
    const bool had_task = attempt_.seen("task") || has_listed_task_ || !own_tasks().empty();
    const bool is_news = status || attempt_.seen("progress").value_or("") != sight_.progress;
    const Progress progress = is_news ? progress_of(sight_.progress) : Progress::idle;
    if (progress == Progress::failed) fail("the update failed: its BMC's update service says " + sight_.progress);
    if (progress == Progress::done) return {Kind::written, sight_};
    if (status && status != "202" && !had_task && !restarted) {
      return {Kind::written, sight_, "its BMC took the image without a task"};
    }
    if (!status && !had_task && !restarted && attempt_.seen("entries") == fingerprint_of(sight_.firmware)) {
      return {Kind::no_trace, sight_};
    }
    // A restart ends the BMC's write and starts its image, so here the running version tells the outcome.
    const bool is_restart_proven = attempt_.seen("bmc_reset") != server_.manager["LastResetTime"].text();
    if (part_ == Part::bmc && is_restart_proven) {
      if (target_.is_met_by(sight_.firmware.running)) return {Kind::written, sight_};
      fail("its BMC restarted during the update, and does not run the image");
    }
    attempt_.give_up(fmt::format("{}, and nothing shows whether {} was written; it is not sent again",
                                 restarted ? "its BMC went down during the update" : "the update's task is gone",
                                 attempt_.image().file.filename().string()));
  }

  Attempt& attempt_;
  Server& server_;
  Activity& activity_;
  Part part_;
  const Target& target_;
  Sight sight_;
  std::optional<TaskRecord> followed_;
  bool has_listed_task_ = false;
};

}  // namespace

Reading reading_of(const Server& server, const Sight& sight) {
  Reading reading{{"tasks", marks_of(sight.tasks)},
                  {"entries", fingerprint_of(sight.firmware)},
                  {"entry_count", std::to_string(sight.firmware.running.size())},
                  {"bmc_reset", std::string{server.manager["LastResetTime"].text()}},
                  {"bmc_version", std::string{server.manager["FirmwareVersion"].text()}}};
  if (!sight.progress.empty()) reading["progress"] = sight.progress;
  return reading;
}

void note_acceptance(Reading& reading, const TaskHandle& handle, int status) {
  reading["accepted"] = std::to_string(status);
  if (!handle.task.empty()) reading["task"] = handle.task;
  if (!handle.monitor.empty()) reading["monitor"] = handle.monitor;
}

bool has_restarted(const Attempt& attempt, const Server& server, const Activity& activity) {
  const std::string_view last_reset = server.manager["LastResetTime"].text();
  return attempt.seen("bmc_reset") != last_reset || (last_reset.empty() && activity.saw_outage) ||
         attempt.seen("bmc_version") != server.manager["FirmwareVersion"].text();
}

bool has_staged(const Firmware& firmware, const Target& target) {
  return std::ranges::any_of(firmware.staged,
                             [&](const std::string& version) { return is_version_of(target, version); });
}

std::string other_waiting_version(const Firmware& firmware, const Action& action) {
  const auto running = firmware.running_entries.find(action.component->inventory_id);
  for (const std::string& version : firmware.staged) {
    if (is_version_of(*action.target, version)) continue;
    const auto brought_it = [&](const Target* change) {
      return change->component == action.target->component && is_version_of(*change, version);
    };
    const auto lists_it = [&](const Json& entry) {
      return running != firmware.running_entries.end() && entry["Version"].text() == version &&
             running->second["Version"].text() != version && waits_behind(entry, running->second);
    };
    if (std::ranges::any_of(action.changes, brought_it) || std::ranges::any_of(firmware.entries, lists_it)) {
      return printable(version, 100);
    }
  }
  return "";
}

io::Task<UpdateOutcome> await_outcome(Attempt& attempt, Server& server, Activity& activity, Part part) {
  Inquest inquest(attempt, server, activity, part);
  co_return co_await inquest.run();
}

}  // namespace podwave::adapters::redfish
