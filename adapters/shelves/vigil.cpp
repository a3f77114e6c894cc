#include "adapters/shelves/vigil.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/versions.hpp"
#include "adapters/access/watch.hpp"
#include "adapters/shelves/firmware.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::shelves {
namespace {

using namespace std::chrono_literals;
using redfish::TaskRecord;

/// A controller's versions lag behind its task and its restart. NVIDIA's updater allows as much.
constexpr Duration time_to_settle = 5min;
/// Beside LiteOn's 20 minutes of silence and 13 of rejected logins.
constexpr Duration usual_silence = 40min;
constexpr Duration pause_in_silence = 10s;
constexpr std::string_view part_prefix = "ran ";

std::string start_of(const Json& manager) {
  return printable(manager["LastResetTime"].text(), 100);
}

struct Look {
  Activity activity;
  /// Read only at rest.
  Inventory inventory;
};

class Vigil {
 public:
  Vigil(Attempt& attempt, Web& web, Receipt receipt)
      : attempt_(attempt),
        web_(web),
        target_(*attempt.action().target),
        has_arrived_(receipt == Receipt::acknowledged) {}

  io::Task<> keep(Watch watch) {
    const Duration silence = attempt_.duration_setting("silence", usual_silence);
    const Instant overdue = parse_instant(attempt_.seen("overdue").value_or("")).value_or(attempt_.action().due);
    Instant last_heard = attempt_.now();
    Instant last_active = attempt_.now();
    std::string state;
    while (co_await watch.next()) {
      const std::optional<Look> look = co_await try_look();
      const Instant now = attempt_.now();
      if (!look) {
        if (now >= last_heard + silence)
          ask_operator(fmt::format("it has not answered for {}", format_duration(silence)));
        state = trouble_;
        last_active = now;
        co_await attempt_.sleep_for(pause_in_silence);
        continue;
      }
      last_heard = now;
      const TaskRecord* own = own_task(look->activity);
      has_arrived_ = has_arrived_ || own != nullptr || !look->activity.work.empty();
      state = look->activity.work;
      if (!state.empty()) {
        last_active = now;
        continue;
      }
      state = shortfall(look->inventory);
      if (state.empty()) co_return;
      // With no task to say that it is over, it may still be under way unseen.
      const bool is_over = own != nullptr || now >= overdue;
      if (is_over && now >= last_active + time_to_settle) co_await conclude(*look, state);
    }
    attempt_.give_up(
        fmt::format("the update did not end in {}: {}", format_duration(attempt_.action().allowed), state));
  }

 private:
  io::Task<std::optional<Look>> try_look() {
    // One request first, so that a controller that rejects logins gets only one.
    const Json service = co_await web_.glance("/redfish/v1/TaskService");
    trouble_ = web_.trouble();
    if (!service) co_return std::nullopt;
    try {
      Look look;
      look.activity = co_await read_activity(web_);
      if (look.activity.work.empty()) {
        Firmware firmware = co_await read_firmware(web_);
        look.inventory = std::move(firmware.inventory);
      }
      co_return look;
    } catch (const Failed& failed) {
      trouble_ = failed.what();
    }
    co_return std::nullopt;
  }

  [[nodiscard]] const TaskRecord* own_task(const Activity& activity) const {
    const std::string earlier = attempt_.seen("tasks").value_or("");
    const auto is_new = [&](const TaskRecord& task) { return !task.is_among(earlier); };
    const auto found = std::ranges::find_if(activity.tasks, is_new);
    return found == activity.tasks.end() ? nullptr : &*found;
  }

  /// What the parts that the upload was for now run. One that has gone has no version.
  [[nodiscard]] Inventory parts_in(const Inventory& inventory) const {
    Inventory parts;
    for (const auto& [key, version] : attempt_.action().before.value()) {
      if (!key.starts_with(part_prefix)) continue;
      const std::string id = key.substr(part_prefix.size());
      const auto found = inventory.find(id);
      parts[id] = found == inventory.end() ? std::nullopt : found->second;
    }
    return parts;
  }

  [[nodiscard]] std::string shortfall(const Inventory& inventory) const {
    std::vector<std::string> misses;
    for (const auto& part : parts_in(inventory)) {
      if (belong_to({part}, target_)) continue;
      misses.push_back(fmt::format("{} runs {}", part.first, part.second.value_or("an unknown version")));
    }
    return join(misses);
  }

  /// Always throws.
  io::Task<> conclude(const Look& look, std::string state) {
    for (const auto& part : parts_in(look.inventory)) {
      if (!part.second) ask_operator(state);
      if (!belong_to({part}, target_) && part.second != attempt_.seen(std::string{part_prefix} + part.first)) {
        reject(fmt::format("it took the image, and {}, not {}", state, join(target_.wanted_versions())));
      }
    }
    if (const TaskRecord* own = own_task(look.activity)) {
      std::string ending = fmt::format("task {} ended as {}, and {}", own->id, own->state, state);
      bool is_bad_image = false;
      for (const redfish::Message& message : own->messages) {
        if (message.critical) ending += ": " + message.text;
        is_bad_image = is_bad_image || message.key == "Update.VerificationFailed";
      }
      if (is_bad_image) reject(ending);
      fail(ending);
    }
    if (has_arrived_) fail("the update is over, and " + state);
    const Json manager = co_await read_manager(web_);
    const std::string started = start_of(manager);
    if (started.empty() || started != attempt_.seen("started"))
      ask_operator("nothing shows whether it arrived; " + state);
    fail("the upload did not arrive: the controller has run throughout, and shows no update");
  }

  [[noreturn]] void ask_operator(const std::string& cause) const {
    refuse(
        fmt::format("the outcome of its upload is unknown, so it is not sent again: {}{}. Look at the shelf's "
                    "controller before you retry; do not switch the shelf off",
                    cause, trouble_.empty() ? "" : " (" + trouble_ + ")"));
  }

  Attempt& attempt_;
  Web& web_;
  const Target& target_;
  bool has_arrived_;
  std::string trouble_;
};

}  // namespace

Reading reading_before(const Inventory& parts, const Activity& activity, const Json& manager, Instant overdue) {
  Reading before{{"tasks", redfish::marks_of(activity.tasks)},
                 {"started", start_of(manager)},
                 {"overdue", format_instant(overdue)}};
  for (const auto& [id, version] : parts) before[std::string{part_prefix} + id] = version.value_or("");
  return before;
}

bool has_uploaded(const Attempt& attempt) {
  return attempt.seen("overdue").has_value();
}

io::Task<> await_upload(Attempt& attempt, Web& web, Receipt receipt, Duration takes) {
  const Impatience impatience{attempt};
  attempt.expect_restart(attempt.action().allowed + time_to_settle);
  Watch watch = Watch::for_effect(attempt, takes);
  if (receipt == Receipt::unknown) watch.look_at_once();
  Vigil vigil{attempt, web, receipt};
  co_await vigil.keep(watch);
}

}  // namespace podwave::adapters::shelves
