#include "adapters/emulator/devices/shelves/power_shelf.hpp"

#include <fmt/core.h>

#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/devices/web/redfish.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;
using State = PowerShelf::Task::State;

constexpr Duration controller_update = 10min;
constexpr Duration liteon_controller_update = 20min;
constexpr Duration supplies_update = 34min;
constexpr Duration controller_restart = 2min;
constexpr Duration logins_rejected = 13min;
/// How far Delta's task gets before the controller restarts.
constexpr double delta_task_share = 0.6;

}  // namespace

PowerShelf::PowerShelf(Pod& pod, const DeviceSpec& spec, ShelfMaker maker)
    : Device(pod, spec),
      maker_(maker),
      luck_(world().luck_of(spec.name, "installs")),
      started_at_(now() - age_at_start),
      spare_(&running(0)),
      applies_on_reset_(has(ShelfQuirk::left_at_on_reset)) {
  if (has(ShelfQuirk::dead)) back_at_ = Instant::max();
}

std::optional<std::string_view> PowerShelf::unfinished_work() const {
  if (write_) return being_written;
  if (pending_ != nullptr) return awaiting_activation;
  return {};
}

bool PowerShelf::is_down() const {
  return write_ || !is_listening() || now() < takes_logins_at_ || !is_output_on_ || has(Defect::failed_supply);
}

void PowerShelf::judge_redundancy(std::string_view what) const {
  std::size_t shelves = 0;
  std::size_t down = 0;
  for (const auto& other : pod().shelves()) {
    if (other->spec().rack != spec().rack) continue;
    ++shelves;
    if (dynamic_cast<const PowerShelf&>(*other).is_down()) ++down;
  }
  if (down > shelves / 2) {
    count(Violation::Kind::shelf_redundancy, fmt::format("{} left {} of {} shelves down", what, down, shelves));
  }
}

std::optional<Reply> PowerShelf::answer(const Request& request) {
  if (now() < takes_logins_at_) return redfish::unauthorised();
  if (request.is_get()) return read(request);
  if (!request.is_logged_in) return redfish::unauthorised();
  const bool is_for_unit = is_liteon() && request.after(units_path) == "/Actions/UpdateService";
  const bool is_push = request.method == "POST" && (request.path == push_path() || is_for_unit);
  return is_push && !has(ShelfQuirk::no_push) ? push(request) : command(request);
}

Reply PowerShelf::command(const Request& request) {
  if (request.method == "PATCH" && request.path == "/redfish/v1/UpdateService") {
    const auto time = string_at(request.body, "/HttpPushUriOptions/HttpPushUriApplyTime/ApplyTime");
    if (time != "Immediate" && time != "OnReset") return redfish::error(400, "PropertyValueNotInList", "No such time.");
    applies_on_reset_ = time == "OnReset";
    return {204};
  }
  const auto action = request.after(fmt::format("{}/Actions/Chassis.", chassis_path));
  const bool is_reset = request.path == manager_path() + "/Actions/Manager.Reset";
  if (request.method != "POST" || (!is_reset && action != "ForceOff" && action != "On")) return redfish::not_allowed();
  if (action == "On") {
    is_output_on_ = true;
    return {204};
  }
  const std::string_view what = is_reset ? "a reset of the controller" : "switching the output off";
  if (write_) count(Violation::Kind::power_cut_during_flash, fmt::format("{} while it was being written", what));
  record(is_reset ? Effect::Kind::restart : Effect::Kind::power_off);
  if (is_reset) {
    restart(luck_.vary(controller_restart), std::exchange(pending_, nullptr));
  } else {
    is_output_on_ = false;
    pod().judge_disruption(*this, what);
  }
  judge_redundancy(what);
  return {204};
}

std::optional<Reply> PowerShelf::push(const Request& request) {
  if (!request.file || request.file->content_type != "application/octet-stream") {
    return redfish::error(415, "UnrecognizedRequestBody", "The body must be the package itself.");
  }
  const bool is_first = ++uploads_ == 1;
  if (is_first && has(ShelfQuirk::loses_upload)) return {};
  record(Effect::Kind::upload, request.file->file_name);
  if (write_) {
    count(Violation::Kind::overlapping_flash, "an upload while the shelf was being written");
    return redfish::error(400, "Update.1.0.UpdateInProgress", "An update is in progress.");
  }
  if (has(ShelfQuirk::web_server_crashes)) {
    back_at_ = Instant::max();
    return {};
  }
  const Image* controller = nullptr;
  const Image* supply = nullptr;
  for (const auto& [pattern, version] :
       versions_in_image(world().spec(), request.file->file_name, request.file->text)) {
    if (matches_pattern(pattern, items()[0].id)) controller = world().image(version);
    if (matches_pattern(pattern, items()[1].id)) supply = world().image(version);
  }

  Reply reply{.body = R"({"Result":"Success"})"};
  const std::size_t first_unit = maker_ == ShelfMaker::liteon ? 0 : 1;
  const auto unit = to_number<std::size_t>(request.header("liteonpowerdeviceid"));
  if (request.path == push_path()) {
    reply = push_all(controller, supply);
  } else if (supply != nullptr && unit && *unit - first_unit < supplies) {
    write_supplies(*unit - first_unit + 1, *unit - first_unit + 2, supply);
  } else {
    reply.body = R"({"Result":"Failure"})";
  }
  if (is_first && has(ShelfQuirk::loses_reply)) return {};
  return reply;
}

Reply PowerShelf::push_all(const Image* controller, const Image* supply) {
  if (controller == nullptr && maker_ == ShelfMaker::liteon) {
    return redfish::error(400, "InvalidUpload", "The file is no image for the controller.");
  }
  tasks_.push_back({next_task_++, now()});
  const std::string path = fmt::format("{}/{}", redfish::tasks_path, tasks_.back().id);
  if (controller != nullptr) {
    write_controller(controller);
  } else if (supply != nullptr) {
    write_supplies(1, supplies + 1, supply);
  } else {
    end_task(State::rejected);
  }
  if (!tasks_.empty() && luck_.strikes(&benchmark::FaultRates::task_vanishes)) tasks_.pop_back();
  return {202, redfish::resource(path, "Task.v1_7_4", R"("TaskState":"Running","TaskStatus":"OK")"), path + "/Monitor"};
}

Luck::Install PowerShelf::begin_write(std::size_t first, std::size_t last, Duration usual) {
  Luck::Install install = luck_.install(usual);
  if (uploads_ == 1 && has(ShelfQuirk::fails_once)) install = {usual / 2, true};
  write_ = {first, last, now(), install.takes};
  const std::string what = fmt::format("a flash of {}", name_of(items()[first].component));
  record(Effect::Kind::flash, name_of(items()[first].component));
  note_change();
  pod().judge_disruption(*this, what);
  judge_redundancy(what);
  return install;
}

void PowerShelf::write_controller(const Image* image) {
  const Luck::Install install = begin_write(0, 1, is_liteon() ? liteon_controller_update : controller_update);
  const bool restarts = !applies_on_reset_ && (!install.fails || maker_ != ShelfMaker::delta);
  if (restarts) {
    const Duration up_for = maker_ == ShelfMaker::delta ? scaled(install.takes, delta_task_share) : 1s;
    const Image* next = install.fails ? nullptr : image;
    world().agenda().after(up_for, [this, install, up_for, next] { restart(install.takes - up_for, next); });
  }
  world().agenda().after(install.takes, [this, install, restarts, image] {
    write_.reset();
    end_task(install.fails ? State::failed : State::completed);
    if (install.fails) return;
    count_flash(Component::shelf_pmc);
    if (!restarts) pending_ = image;
  });
}

void PowerShelf::write_supplies(std::size_t first, std::size_t last, const Image* image) {
  const Duration usual = supplies_update * static_cast<int>(last - first) / static_cast<int>(supplies);
  const Luck::Install install = begin_write(first, last, usual);
  if (has(ShelfQuirk::restarts_under_supplies)) {
    world().agenda().after(install.takes / 2, [this] { restart(luck_.vary(controller_restart), nullptr); });
  }
  world().agenda().after(install.takes, [this, install, first, last, image] {
    write_.reset();
    end_task(install.fails ? State::failed : State::completed);
    const std::size_t end = install.fails ? (first + last) / 2 : last;
    for (std::size_t item = first; item < end; ++item) activate(item, image);
    if (install.fails) return;
    has_hashed_ids_ = false;
    // One image on all six counts as one flash.
    if (last == supplies + 1) count_flash(Component::shelf_psu);
  });
}

void PowerShelf::end_task(State state) {
  if (!tasks_.empty() && tasks_.back().state == State::running) tasks_.back().state = state;
}

void PowerShelf::restart(Duration away, const Image* image) {
  ++outages().restarts;
  tasks_.clear();
  next_task_ = 0;
  started_at_ = back_at_ = now() + away;
  if (maker_ == ShelfMaker::liteon_rubin) takes_logins_at_ = back_at_ + luck_.vary(logins_rejected);
  if (image == nullptr) return;
  world().agenda().at(back_at_, [this, image] {
    spare_ = &running(0);
    activate(0, image);
    has_hashed_ids_ = maker_ == ShelfMaker::delta;
    if (pod().flaw() == BadRelease::bmc_lost && is_updated(Component::shelf_pmc)) back_at_ = Instant::max();
  });
}

}  // namespace podwave::emulator
