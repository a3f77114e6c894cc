#include "adapters/redfish/activity.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/redfish/tasks.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

using namespace std::chrono_literals;

constexpr Duration gap_allowed = 1min;
/// Work that has gone out of sight may go on for as long as the longest flash.
constexpr Duration longest_work = 25min;
/// A BMC may answer, fail again, and need 40 s more.
constexpr int good_looks_needed = 3;
constexpr Cadence between_good_looks{20s, 20s};
constexpr Duration time_for_entries = 2min;

std::string progress_word(const Json& service) {
  const Json oem = service["Oem"];
  for (const Json& word : {oem["Hpe"]["State"], oem["AMIUpdateService"]["UpdateInformation"]["UpdateStatus"],
                           oem["Ami"]["UpdateStatus"]}) {
    if (!word.text().empty()) return printable(word.text(), 100);
  }
  return "";
}

/// Outlasts the attempt, whose deadline may come before the work's end.
struct WorkMemory {
  /// Nothing once all has been seen at rest.
  std::optional<Instant> last_seen;
};

}  // namespace

Progress progress_of(std::string_view word) {
  const std::string text = lower_case(word);
  const auto has = [&](std::string_view piece) { return contains(text, piece); };
  if (text.empty() || text == "idle" || text == "ready") return Progress::idle;
  if (std::ranges::any_of(words("error", "fail", "abort", "cancel"), has)) return Progress::failed;
  return text.starts_with("complete") || text.starts_with("success") ? Progress::done : Progress::working;
}

io::Task<> Activity::add_the_rest(Sight& sight) {
  const Reply service = co_await server_.bmc.get(update_service_path);
  sight.progress = progress_word(service.body);
  if (!server_.expects_baseboard()) co_return;
  const Json baseboard = co_await server_.glance_at_baseboard();
  if (baseboard["Status"]["State"].text() == "Updating") sight.progress = "updating its baseboard";
  // Only such a baseboard can have tasks that the BMC does not list.
  if (server_.rules->baseboard_trees.empty() && server_.settings.text("baseboard").empty()) co_return;
  const std::string path = server_.baseboard_tasks_path();
  if (path.empty() && !baseboard) sight.gap = "its baseboard does not answer";
  if (path.empty()) co_return;
  const Collection tasks = co_await read_collection_or_gap(server_.bmc, path);
  if (!tasks.gap.empty()) sight.gap = tasks.gap;
  for (const Json& task : tasks.members) sight.tasks.push_back(parse_task(task));
}

io::Task<Sight> Activity::read_sight() {
  const Impatience impatience(attempt_);
  if (!std::exchange(is_server_fresh_, false)) co_await server_.refresh();
  // In this order: a relayed controller whose entries are back has its tasks listed too.
  Collection entries = co_await read_collection_or_gap(server_.bmc, firmware_inventory_path);
  Sight sight;
  sight.firmware = Firmware(std::move(entries), server_.manager, server_.system);
  sight.gap = sight.firmware.gap;
  sight.tasks = co_await read_tasks(server_.bmc, TaskService::optional);
  co_await add_the_rest(sight);
  co_return sight;
}

io::Task<std::optional<Sight>> Activity::look() {
  try {
    Sight sight = co_await read_sight();
    co_return sight;
  } catch (const Failed& failed) {
    if (failed.kind == Failure::Kind::refused) throw;
    trouble_ = failed.what();
  }
  saw_outage = true;
  co_return std::nullopt;
}

std::string Activity::work_in(const Sight& sight) {
  std::string starting;
  for (const TaskRecord& task : sight.tasks) {
    if (task.is_finished() || task.awaits_reset() || task.state == "Service") continue;
    std::string work = printable(fmt::format("its BMC's task {} is still {}", task.id, task.state), 200);
    if (task.state != "Starting") {
      only_starting_since_.reset();
      return work;
    }
    starting = std::move(work);
  }
  if (starting.empty()) only_starting_since_.reset();
  if (!starting.empty() && !only_starting_since_) only_starting_since_ = attempt_.now();
  if (only_starting_since_ && attempt_.now() < *only_starting_since_ + starting_allowed) return starting;
  if (progress_of(sight.progress) == Progress::working) return "its BMC's update service is still " + sight.progress;
  return std::ranges::any_of(sight.firmware.entries, is_being_written) ? "an image is still being written" : "";
}

io::Task<Sight> Activity::await_rest(Watch watch, Gaps gaps) {
  std::optional<Instant> gap_since;
  while (co_await watch.next()) {
    std::optional<Sight> sight = co_await look();
    const Instant now = attempt_.now();
    std::optional<Instant>& work_seen = server_.bmc.peer().memory<WorkMemory>().last_seen;
    if (sight) trouble_ = work_in(*sight);
    if (!sight || !trouble_.empty()) {
      if (sight) work_seen = now;
      gap_since.reset();
      continue;
    }
    if (sight->gap.empty()) {
      work_seen.reset();
      co_return std::move(*sight);
    }
    if (!gap_since) gap_since = now;
    const bool may_go_on = work_seen && now < *work_seen + longest_work;
    if (gaps == Gaps::tolerate && !may_go_on && now >= *gap_since + gap_allowed) co_return std::move(*sight);
    trouble_ = may_go_on ? "an update may still be under way, and " + sight->gap : sight->gap;
  }
  attempt_.give_up(trouble_);
}

io::Task<> Activity::await_no_flash() {
  co_await await_rest(Watch::for_state(attempt_, attempt_.action().allowed), Gaps::tolerate);
}

io::Task<Sight> Activity::await_ready(std::size_t entries) {
  is_server_fresh_ = false;
  Watch watch = Watch::for_state(attempt_, attempt_.action().allowed, between_good_looks);
  Instant up_since = attempt_.now();
  int good_looks = 0;
  while (co_await watch.next()) {
    std::optional<Sight> sight = co_await look();
    const bool is_up = sight && server_.manager["Status"]["State"].text() != "Starting";
    if (sight && !is_up) trouble_ = "it is still starting";
    good_looks = is_up ? good_looks + 1 : 0;
    if (good_looks == 1) up_since = attempt_.now();
    if (good_looks < good_looks_needed) continue;
    const bool is_whole = sight->gap.empty() && sight->firmware.running.size() >= entries;
    if (is_whole || attempt_.now() >= up_since + time_for_entries) co_return std::move(*sight);
  }
  attempt_.give_up(fmt::format("its BMC is not ready after its restart: {}", trouble_));
}

io::Task<std::string> Activity::await_versions(std::vector<const Target*> targets, Duration allowed) {
  if (targets.empty()) co_return "";
  is_server_fresh_ = false;
  const Instant deadline = attempt_.now() + allowed;
  Watch watch = Watch::for_state(attempt_, allowed + attempt_.action().allowed, Cadence{3s, 20s});
  while (co_await watch.next()) {
    const std::optional<Sight> sight = co_await look();
    if (!sight) continue;
    // An image that waited for this start is written only now.
    trouble_ = work_in(*sight);
    if (!trouble_.empty()) continue;
    std::vector<std::string> misses;
    for (const Target* target : targets)
      std::ranges::copy(target->misses(sight->firmware.running), std::back_inserter(misses));
    if (misses.empty() || attempt_.now() >= deadline) co_return join(misses, "; ");
  }
  attempt_.give_up(trouble_);
}

}  // namespace podwave::adapters::redfish
