#include "adapters/shelves/flash.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/image_size.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/access/watch.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/shelves/firmware.hpp"
#include "adapters/shelves/turn.hpp"
#include "adapters/shelves/vigil.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::shelves {
namespace {

/// For a task to appear after an upload that was answered with an error.
constexpr Duration time_to_show = std::chrono::seconds{45};

/// One upload.
struct Push {
  Inventory parts;
  /// LiteOn's number of the one supply that it is for.
  std::optional<long> unit;
  Duration takes{};
};

class Flash {
 public:
  explicit Flash(Attempt& attempt)
      : attempt_(attempt), target_(*attempt.action().target), web_(attempt, bmc_of(attempt.device())), turn_(attempt) {}

  io::Task<Success> run() {
    if (has_uploaded(attempt_)) {
      turn_.take();
      const Duration left = std::max(attempt_.action().due - attempt_.now(), Duration{});
      co_await await_upload(attempt_, web_, Receipt::unknown, left);
    }
    // Each round brings at least one part to the target, or throws.
    for (;;) {
      const Activity activity = co_await await_rest();
      const Firmware firmware = co_await read_firmware(web_);
      if (target_.is_met_by(firmware.inventory)) break;
      const Push push = next_push(firmware);
      if (turn_.is_held()) {
        co_await send(push, activity);
      } else {
        co_await turn_.await();
      }
    }
    co_return noted(has_uploaded(attempt_) ? "" : "already installed");
  }

 private:
  io::Task<Activity> await_rest() {
    Watch watch = Watch::for_state(attempt_, attempt_.action().allowed, relaxed);
    Activity activity;
    while (co_await watch.next()) {
      activity = co_await read_activity(web_);
      if (activity.work.empty()) co_return activity;
    }
    fail("another update does not end: " + activity.work);
  }

  [[nodiscard]] Push next_push(const Firmware& firmware) const {
    Push push{.takes = attempt_.action().takes};
    for (const Expectation& expectation : target_.expect) {
      const auto entries = entries_matching(expectation.pattern, firmware.inventory);
      if (entries.empty()) fail(fmt::format("it lists no {}", expectation.pattern));
      for (const auto* entry : entries) push.parts.insert(*entry);
    }
    for (const auto& [id, number] : firmware.single_supplies) {
      const auto part = push.parts.find(id);
      if (part == push.parts.end() || belong_to({*part}, target_)) continue;
      return {{*part}, number, push.takes / std::ssize(firmware.single_supplies)};
    }
    return push;
  }

  /// A shelf that was left at OnReset would wait for a reset that podwave never sends.
  io::Task<> apply_at_once(Reply service) {
    const std::string_view time = service.body["HttpPushUriOptions"]["HttpPushUriApplyTime"]["ApplyTime"].text();
    if (time.empty() || time == "Immediate") co_return;
    const Reading before{{"apply_time", printable(time, 60)}};
    co_await attempt_.intend("set ApplyTime to Immediate", before);
    const std::string body = R"({"HttpPushUriOptions":{"HttpPushUriApplyTime":{"ApplyTime":"Immediate"}}})";
    const Answer answer = co_await web_.patch(redfish::update_service_path, body, std::move(service));
    if (!is_accepted(answer)) fail("its ApplyTime cannot be set to Immediate: " + web_.trouble());
  }

  io::Task<> send(const Push& push, const Activity& activity) {
    const Image& image = attempt_.image();
    const Reply reply = co_await web_.get(redfish::update_service_path);
    const Json service = web_.document_of(reply, redfish::update_service_path);
    require_push(service, image.file);
    std::string path = web_.path_of(service["HttpPushUri"].text());
    std::string effect = "upload " + image.file.filename().string();
    io::Headers headers;
    if (push.unit) {
      path = fmt::format("{}/Actions/UpdateService/", power_units_path);
      effect += " for " + push.parts.begin()->first;
      headers.emplace_back("liteonpowerdeviceid", std::to_string(*push.unit));
    } else {
      co_await apply_at_once(reply);
    }

    const Json manager = co_await read_manager(web_);
    const Instant overdue = attempt_.now() + scaled(push.takes, 1.25);
    co_await attempt_.intend(std::move(effect), reading_before(push.parts, activity, manager, overdue));
    const Answer answer = co_await web_.push(std::move(path), image.file, attempt_.action().upload_rate, headers);
    attempt_.uploaded();
    const bool is_acknowledged = is_accepted(answer);
    bool has_begun = false;
    if (answer && !is_acknowledged) has_begun = co_await shows_update(activity);
    if (!has_begun) require_no_refusal(answer, push);
    const Receipt receipt = is_acknowledged ? Receipt::acknowledged : Receipt::unknown;
    co_await await_upload(attempt_, web_, receipt, push.takes);
  }

  /// A controller may answer with an error and take the image all the same. One that is silent may be flashing.
  io::Task<bool> shows_update(const Activity& before) {
    co_await attempt_.sleep_for(time_to_show);
    attempt_.expect_restart(attempt_.action().allowed);
    // One request first, so that a controller that rejects logins gets only one.
    const Json service = co_await web_.glance("/redfish/v1/TaskService");
    if (!service) co_return true;
    const Impatience impatience{attempt_};
    std::optional<Activity> now;
    try {
      now = co_await read_activity(web_);
    } catch (const Failed&) {
      now.reset();
    }
    const auto is_new = [&](const redfish::TaskRecord& task) {
      return std::ranges::count(before.tasks, task.mark(), &redfish::TaskRecord::mark) == 0;
    };
    co_return !now || !now->work.empty() || std::ranges::any_of(now->tasks, is_new);
  }

  static void require_no_refusal(const Answer& answer, const Push& push) {
    if (!answer && answer.error().unreachable) fail(answer.error().message);
    if (!answer) return;
    if (!is_accepted(answer)) {
      if (answer->status == 409 || redfish::is_error(answer->body, "Update.UpdateInProgress")) fail(answer->complaint);
      reject(answer->complaint);
    }
    const std::string_view result = answer->body["Result"].text();
    if (push.unit && !equal_ignoring_case(result, "success")) {
      fail(fmt::format("it answered the upload for {} with \"{}\"", push.parts.begin()->first, printable(result, 200)));
    }
  }

  Attempt& attempt_;
  const Target& target_;
  Web web_;
  Turn turn_;
};

}  // namespace

std::string obstacle_in(const Json& service) {
  if (service["ServiceEnabled"].flag() == false) return "its update service is switched off";
  return service["HttpPushUri"].text().empty() ? "its update service offers no HttpPushUri" : "";
}

void require_push(const Json& service, const std::filesystem::path& file) {
  if (const std::string obstacle = obstacle_in(service); !obstacle.empty()) refuse(obstacle);
  const std::uintmax_t size = size_of_image(file);
  const long limit = service["MaxImageSizeBytes"].integer().value_or(0);
  if (limit > 0 && size > static_cast<std::uintmax_t>(limit)) {
    reject(fmt::format("{} has {} bytes, and the shelf takes at most {}", file.string(), size, limit));
  }
}

io::Task<Success> flash_shelf(Attempt& attempt) {
  Flash flash{attempt};
  co_return co_await flash.run();
}

}  // namespace podwave::adapters::shelves
