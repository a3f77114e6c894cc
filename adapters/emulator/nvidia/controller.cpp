#include "adapters/emulator/nvidia/controller.hpp"

#include <algorithm>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/nvidia/firmware.hpp"

namespace podwave::emulator {
namespace {

using TaskResult = UpdateTask::Result;

constexpr std::size_t most_tasks = 100;
constexpr Duration stall_limit = std::chrono::hours(1);
constexpr Duration for_good = std::chrono::years(100);

bool touches_flash(const UpdateTask::Write& write) {
  return write.result == TaskResult::written || write.result == TaskResult::failed;
}

}  // namespace

Controller::Controller(ComputeTray& tray, Component component)
    : tray_(tray),
      component_(component),
      luck_(tray.world().luck_of(tray.name(), name_of(component))),
      up_at_(tray.first_started()),
      has_failed_copy_(component == Component::tray_hmc && tray.has(TrayQuirk::failed_copy)) {
  for (std::size_t item = 0; item < tray.items().size(); ++item) {
    if (tray.items()[item].component != component) continue;
    if (slots_.empty()) first_item_ = item;
    slots_.push_back({&tray.running(item)});
  }
}

bool Controller::is_up() const {
  return tray_.now() >= up_at_;
}

bool Controller::is_copying() const {
  return tray_.now() < copy_ends_;
}

std::string_view Controller::copy_status() const {
  if (has_failed_copy_) return "Failed";
  if (tray_.has(TrayQuirk::manual_copy)) return "Pending";
  return is_copying() ? "InProgress" : "Completed";
}

bool Controller::strikes_hmc_once(TrayQuirk quirk) {
  return component_ == Component::tray_hmc && once_.strikes(tray_.spec().oddities, quirk);
}

bool Controller::is_writing() const {
  return std::ranges::count(slots_, Slot::State::writing, &Slot::state) > 0;
}

bool Controller::has_image_to_activate() const {
  for (std::size_t item = first_item_; item < first_item_ + slots_.size(); ++item) {
    const auto& [image, state] = slot(item);
    if (state == Slot::State::pending && image->version != tray_.running(item).version) return true;
  }
  return false;
}

Slot Controller::spare_slot(std::size_t item) const {
  if (slot(item).state == Slot::State::inactive && copy_status() == "Completed") return {&tray_.running(item)};
  return slot(item);
}

TaskResult Controller::result_of(const UpdateOrder& order, const Package::Component& offered, std::size_t item) const {
  const Image& running = tray_.running(item);
  const bool is_older = offered.stamp && offered.stamp < running.stamp;
  if (!order.is_forced && offered.version == running.version) {
    return tray_.has(TrayQuirk::identical_at_verify) ? TaskResult::identical_at_verify : TaskResult::identical;
  }
  if (!order.is_forced && is_older) return TaskResult::too_old;
  if (is_copying()) return TaskResult::erot_busy;
  if (has_failed_copy_) return TaskResult::blocked;
  if (is_older && tray_.has(TrayQuirk::security_floor)) return TaskResult::below_floor;
  if (tray_.has(TrayQuirk::wrong_sku)) return TaskResult::wrong_sku;
  // As if the signing key had changed, and only the stepping stone knew both.
  const bool skips_stone = tray_.items()[item].skips_stepping_stone(running.version, offered.version);
  return order.is_debug_signed || skips_stone ? TaskResult::wrong_key : TaskResult::written;
}

std::vector<UpdateTask::Write> Controller::plan_writes(const UpdateOrder& order) const {
  std::vector<UpdateTask::Write> writes;
  for (std::size_t item = first_item_; item < first_item_ + slots_.size(); ++item) {
    if (!order.targets.empty() && std::ranges::count(order.targets, item) == 0) continue;
    const Package::Component* offered = image_for(*order.package, tray_.pod().model(), tray_.items()[item]);
    if (offered == nullptr) continue;
    const TaskResult result = result_of(order, *offered, item);
    writes.push_back({tray_.world().image(offered->version, offered->stamp), static_cast<std::uint8_t>(item), result});
  }
  return writes;
}

const UpdateTask& Controller::update(const UpdateOrder& order) {
  const int number = tasks_.empty() ? 0 : tasks_.back().number + 1;
  if (tasks_.size() == most_tasks) tasks_.erase(tasks_.begin());
  UpdateTask& task = tasks_.emplace_back();
  task.number = number;
  task.started = tray_.now();
  task.ends = task.started + benchmark::package_inspection;
  task.is_package_valid = order.package != nullptr;
  task.is_stage_only = order.is_stage_only;
  if (task.is_package_valid) task.writes = plan_writes(order);
  if (!order.is_stage_only && is_disruptive()) tray_.judge_disruption("a firmware install");

  const bool only_activates =
      !order.is_forced && !order.is_stage_only && std::ranges::all_of(task.writes, [this](const auto& write) {
        return !touches_flash(write) || holds_staged(write);
      });
  if (std::ranges::any_of(task.writes, touches_flash)) begin_writing(task, *order.package, only_activates);
  if (luck_.strikes(&benchmark::FaultRates::task_vanishes)) {
    while_running(task.started + (task.ends - task.started) / 2, [](UpdateTask& same) { same.has_vanished = true; });
  }
  while_running(task.ends, [](UpdateTask& same) { same.has_ended = true; });
  return task;
}

bool Controller::holds_staged(const UpdateTask::Write& write) const {
  return slot(write.item).state == Slot::State::staged && slot(write.item).image == write.image;
}

void Controller::while_running(Instant when, std::function<void(UpdateTask&)> event) {
  tray_.world().agenda().at(when, [this, restarts = restarts_, happen = std::move(event)] {
    if (restarts == restarts_) happen(tasks_.back());
  });
}

void Controller::begin_writing(UpdateTask& task, const Package& package, bool only_activates) {
  Duration usual = task.is_stage_only ? benchmark::stage : benchmark::install_unstaged;
  if (only_activates) usual = benchmark::install_staged;
  Luck::Install install = luck_.install(usual);
  if (tray_.has(Defect::write_protect)) install = {benchmark::package_inspection, true};
  task.is_stalled = strikes_hmc_once(TrayQuirk::stalled_update);
  if (task.is_stalled) install = {stall_limit, true};
  task.ends = task.started + install.takes;

  bool was_staged = !task.is_stage_only;
  for (UpdateTask::Write& write : task.writes) {
    if (!touches_flash(write)) continue;
    was_staged = was_staged && holds_staged(write);
    slot(write.item) = {write.image, Slot::State::writing};
    if (install.fails) write.result = TaskResult::failed;
  }
  if (!task.is_stage_only && is_disruptive()) tray_.note_change();
  tray_.record(task.is_stage_only ? Effect::Kind::stage : Effect::Kind::flash,
               std::string(name_of(component_)) + " " + package.version);

  Slot::State outcome = task.is_stage_only ? Slot::State::staged : Slot::State::pending;
  if (install.fails) outcome = only_activates ? Slot::State::staged : Slot::State::failed;
  const bool fails_in_part = touches_flash(task.writes.back()) && strikes_hmc_once(TrayQuirk::bad_write);
  if (fails_in_part) task.writes.back().result = TaskResult::failed;
  const bool is_new_flash = !install.fails && !fails_in_part && !was_staged;
  while_running(task.ends, [this, outcome, fails_in_part, is_new_flash](UpdateTask& same) {
    if (fails_in_part) slot(same.writes.back().item).state = Slot::State::failed;
    end_writing(outcome);
    if (is_new_flash) tray_.count_flash(component_);
  });
}

void Controller::end_writing(Slot::State outcome) {
  for (Slot& each : slots_) {
    if (each.state == Slot::State::writing) each.state = outcome;
  }
}

void Controller::restart(Restart kind, Duration away) {
  end_writing(Slot::State::failed);
  tasks_.clear();
  ++restarts_;
  bool must_copy = is_copying();
  // A reset loads only the controller's own image; the other parts need the power cut.
  const bool is_cycle = kind == Restart::aux_cycle;
  std::size_t activated = is_cycle ? slots_.size() : 1;
  if (is_cycle && strikes_hmc_once(TrayQuirk::misses_activation)) activated = 0;
  for (std::size_t item = first_item_; item < first_item_ + slots_.size(); ++item) {
    slot(item) = spare_slot(item);
    if (slot(item).state != Slot::State::pending || item >= first_item_ + activated) continue;
    tray_.activate(item, std::exchange(slot(item), {&tray_.running(item)}).image);
    must_copy = true;
  }
  has_failed_copy_ = false;
  has_lost_erot_ = strikes_hmc_once(TrayQuirk::erot_stays_away) ||
                   (component_ == Component::tray_hmc && tray_.has(TrayQuirk::dead_erot));
  const bool is_lost = tray_.pod().flaw() == BadRelease::bmc_lost && tray_.is_updated(component_);
  const bool stays_away = is_lost || strikes_hmc_once(TrayQuirk::hmc_stays_away);
  up_at_ = std::max(is_cycle ? tray_.now() : up_at_, tray_.now() + (stays_away ? for_good : away));
  if (must_copy && !tray_.has(TrayQuirk::manual_copy)) copy_ends_ = up_at_ + luck_.vary(benchmark::background_copy);
}

}  // namespace podwave::emulator
