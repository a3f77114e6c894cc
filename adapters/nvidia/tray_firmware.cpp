#include "adapters/nvidia/tray_firmware.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/watch.hpp"
#include "adapters/nvidia/holdings.hpp"
#include "adapters/nvidia/tray_uploads.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/connect.hpp"
#include "adapters/redfish/firmware.hpp"
#include "adapters/redfish/tasks.hpp"
#include "adapters/redfish/update_verdict.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

using namespace std::chrono_literals;
using redfish::TaskRecord;

/// Two uploads at once can exhaust the BMC's memory. NVIDIA's example waits 30 s.
constexpr Duration upload_spacing = 31s;
/// A task can appear a little after its upload was cut off from us.
constexpr Duration task_grace = 30s;
/// The part of a step's `takes` that passes before the task starts.
constexpr Duration usual_upload = 1min;

enum class Purpose { stage, install };

/// Brings one package onto one controller of a compute tray.
class Delivery {
 public:
  Delivery(Attempt& attempt, Purpose purpose)
      : attempt_(attempt),
        purpose_(purpose),
        target_(*attempt.action().target),
        file_(attempt.image().file),
        bmc_(redfish::connect(attempt)),
        redfish_target_(attempt.setting("targets")),
        controller_(controller_of(last_segment(redfish_target_))) {}

  io::Task<Success> run() {
    service_ = co_await bmc_.read(redfish::update_service_path);
    if (purpose_ == Purpose::stage && !can_stage(service_))
      co_return noted("this BMC cannot stage; the install writes it");
    for (int sends = 0;; ++sends) {
      std::optional<TaskRecord> own = co_await look();
      if (!own && attempt_.seen("tasks") && !is_done()) {
        co_await attempt_.sleep_for(task_grace);
        own = co_await look();
      }
      if (own && !lacked_force(*own)) co_return conclude(*own);
      if (is_done()) co_return noted(purpose_ == Purpose::stage ? "already staged" : "already installed");
      if (sends == most_sends) fail(fmt::format("the upload did not take: {}", trouble_));
      own = co_await send();
      if (own && !lacked_force(*own)) co_return conclude(*own);
    }
  }

 private:
  [[nodiscard]] bool is_done() const {
    const Holdings holdings{entries_, tasks_};
    return holdings.has_installed(target_) || (purpose_ == Purpose::stage && holdings.has_staged(target_));
  }

  /// The first update that was not there when the last upload was announced.
  [[nodiscard]] std::optional<TaskRecord> own_task() const {
    const auto earlier = attempt_.seen("tasks");
    if (!earlier) return std::nullopt;
    for (const TaskRecord& task : tasks_) {
      if (is_update(task) && !task.is_among(*earlier)) return task;
    }
    return std::nullopt;
  }

  /// Reads the controller once it is at rest, and returns the finished task of the last upload if there is one.
  io::Task<std::optional<TaskRecord>> look() {
    Watch watch = Watch::for_state(attempt_, attempt_.action().allowed);
    std::string hindrance;
    while (co_await watch.next()) {
      // In this order: an HMC whose entries are back has its tasks listed too.
      redfish::Collection inventory = co_await redfish::read_collection(bmc_, redfish::firmware_inventory_path);
      entries_ = part_of(controller_, std::move(inventory.members));
      tasks_ = co_await redfish::read_tasks(bmc_);
      std::erase_if(tasks_, [&](const TaskRecord& task) { return controller_of(task.id) != controller_; });

      const auto running = std::ranges::find_if_not(tasks_, &TaskRecord::is_finished);
      if (running != tasks_.end()) {
        hindrance = "tasks keep running on it";
        if (own_task()) end_upload();
        co_await redfish::follow_task(bmc_, *running, Watch::until_due(attempt_));
        watch.look_at_once();
      } else if (entries_.empty()) {
        hindrance = "its BMC does not list this controller's firmware";
      } else if (std::ranges::any_of(entries_, redfish::is_being_written)) {
        hindrance = "an image is still being written";
      } else {
        co_return own_task();
      }
    }
    attempt_.give_up(hindrance);
  }

  io::Task<> check_preconditions() {
    require_upload(service_, file_);
    require_writable(entries_);
    std::vector<Json> chassis = co_await require_no_hardware_protection(bmc_);
    const std::vector<Json> guards = part_of(controller_, std::move(chassis));
    require_no_failed_copy(guards);
    co_await await_background_copies(attempt_, bmc_, guards);
  }

  /// With no slots to show it, only an unbroken task list proves that an earlier upload wrote nothing.
  io::Task<Reading> take_reading(const Holdings& holdings) {
    Reading reading{{"tasks", redfish::marks_of(tasks_)}};
    if (holdings.shows_slots()) co_return reading;
    const std::string last_reset = co_await read_last_reset(bmc_, controller_);
    if (lost_task_ || attempt_.seen("controller_reset").value_or(last_reset) != last_reset) {
      attempt_.give_up("its controller has lost the update's task, and does not show what its spare slots hold");
    }
    reading["controller_reset"] = last_reset;
    co_return reading;
  }

  /// Whether a controller has refused to activate a staged downgrade, which it must then be forced to write anew.
  [[nodiscard]] bool lacked_force(const TaskRecord& task) const {
    return attempt_.action().downgrade && !forced_ && judge_update(task).kind == redfish::UpdateVerdict::Kind::older;
  }

  /// The bandwidth is kept while a second, forced upload may follow.
  void end_upload() {
    if (forced_ || !attempt_.action().downgrade) attempt_.uploaded();
  }

  [[nodiscard]] std::string parameters() const {
    return fmt::format(R"({{"Targets":[{}]{}{}}})", redfish_target_.empty() ? "" : json_string(redfish_target_),
                       forced_ ? R"(,"ForceUpdate":true)" : "",
                       purpose_ == Purpose::stage ? R"(,"Oem":{"Nvidia":{"UpdateOption":"StageOnly"}})" : "");
  }

  /// Only its answer proves that an upload has begun at the BMC, so the next one also waits for that.
  io::Task<Answer> upload_in_turn(std::string path, std::vector<io::FormPart> form) {
    Peer& peer = bmc_.peer();
    while (peer.is_uploading || attempt_.now() < peer.next_upload) {
      co_await attempt_.sleep_until(std::max(peer.next_upload, attempt_.now() + polling_floor));
    }
    peer.next_upload = attempt_.now() + upload_spacing;
    peer.is_uploading = true;
    const std::unique_ptr<Peer, void (*)(Peer*)> turn{&peer, [](Peer* taken) { taken->is_uploading = false; }};
    co_return co_await bmc_.upload(path, std::move(form), attempt_.action().upload_rate);
  }

  /// Uses up the last look, whose documents are too large to keep through thousands of updates at once.
  io::Task<Reading> prepare() {
    const Holdings holdings{entries_, tasks_};
    co_await check_preconditions();
    Reading reading = co_await take_reading(holdings);
    // Force would rewrite a staged image. Without it, a pending image cannot be replaced by the running version.
    forced_ = (attempt_.action().downgrade || holdings.runs(target_)) && !holdings.has_staged(target_);
    entries_ = std::vector<Json>();
    tasks_ = std::vector<TaskRecord>();
    co_return reading;
  }

  /// Uploads the package, and returns its finished task unless a new look must tell what became of it.
  io::Task<std::optional<TaskRecord>> send() {
    Reading reading = co_await prepare();
    const std::string path = bmc_.path_of(service_["MultipartHttpPushUri"].text());
    std::vector<io::FormPart> form{{"UpdateParameters", "application/json", parameters()},
                                   {"UpdateFile", "application/octet-stream", file_}};
    const char* verb = purpose_ == Purpose::stage ? "stage" : "install";
    co_await attempt_.intend(fmt::format("upload {} to {} it", file_.filename().string(), verb), std::move(reading));

    const Answer answer = co_await upload_in_turn(path, std::move(form));
    trouble_ = bmc_.trouble();
    if (!answer || redfish::is_error(answer->body, "Update.UpdateInProgress")) co_return std::nullopt;
    if (answer->status == 403) refuse(answer->complaint);
    if (redfish::is_error(answer->body, "Base.InsufficientStorage")) fail(answer->complaint);
    if (!answer->ok()) reject(answer->complaint);

    const TaskRecord started = redfish::parse_task(answer->body);
    end_upload();
    trouble_ = "its task is gone";
    if (started.link.empty()) co_return std::nullopt;
    const Duration takes = attempt_.action().takes;
    const Watch watch = Watch::for_effect(attempt_, std::max(takes - usual_upload, takes / 2));
    auto finished = co_await redfish::follow_task(bmc_, started, watch);
    lost_task_ = !finished;
    co_return finished;
  }

  [[nodiscard]] Success conclude(const TaskRecord& task) const {
    using enum redfish::UpdateVerdict::Kind;
    const redfish::UpdateVerdict verdict = judge_update(task);
    if (verdict.succeeded()) return noted(verdict.kind == identical ? "the device already held this image" : "");
    throw_failure(task, verdict, attempt_);
  }

  Attempt& attempt_;
  Purpose purpose_;
  const Target& target_;
  std::filesystem::path file_;
  Web bmc_;
  std::string redfish_target_;
  Controller controller_;

  Json service_;
  std::vector<Json> entries_;
  std::vector<TaskRecord> tasks_;
  bool forced_ = false;
  bool lost_task_ = false;
  std::string trouble_;
};

io::Task<Success> deliver(Attempt& attempt, Purpose purpose) {
  Delivery delivery{attempt, purpose};
  co_return co_await delivery.run();
}

}  // namespace

io::Task<Success> stage_package(Attempt& attempt) {
  return deliver(attempt, Purpose::stage);
}

io::Task<Success> install_package(Attempt& attempt) {
  return deliver(attempt, Purpose::install);
}

}  // namespace podwave::adapters::nvidia
