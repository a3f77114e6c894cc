#include "adapters/emulator/bmc/flasher.hpp"

#include <algorithm>
#include <set>

#include "adapters/emulator/bmc/durations.hpp"
#include "adapters/emulator/bmc/service.hpp"

namespace podwave::emulator::bmc {
namespace {

using Stage = Task::Stage;

constexpr std::size_t most_tasks = 100;

bool touches(const ComputeTray& tray, const Order& order, Place place) {
  return std::ranges::any_of(order.writes, [&](const Write& one) { return place_of(tray.items()[one.item]) == place; });
}

/// The one that is hardest to restart.
Place main_place(const ComputeTray& tray, const Order& order) {
  if (touches(tray, order, Place::baseboard)) return Place::baseboard;
  return touches(tray, order, Place::host) ? Place::host : Place::bmc;
}

}  // namespace

Place place_of(const Item& item) {
  if (item.component == Component::bundle || item.component == Component::tray_hmc || item.id.starts_with("HGX_")) {
    return Place::baseboard;
  }
  return item.id.find("BMC") == std::string::npos ? Place::host : Place::bmc;
}

Flasher::Flasher(Service& service)
    : service_(service),
      tray_(service.tray()),
      luck_(tray_.world().luck_of(tray_.name(), "flash")),
      waiting_(tray_.items().size()),
      next_task_(service.manner().first_task) {
  previous_.reserve(waiting_.size());
  for (std::size_t item = 0; item < waiting_.size(); ++item) previous_.push_back(&tray_.running(item));
  if (service.has(Quirk::old_failed_tasks)) {
    Task& task = add_task(Task::Kind::update, service.has_baseboard() ? Place::baseboard : Place::host);
    task.result = Task::Result::failed;
    task.started = task.ends = tray_.first_started();
  }
  if (service.has(Quirk::abandoned_upload)) held_ = Order{.flaw = Task::Result::bad_image};
  if (service.has(Quirk::foreign_update)) {
    Task& task = add_task(Task::Kind::update, Place::host);
    task.stage = Stage::writing;
    task.ends += takes::foreign_update;
    work_ = Work{.order{.apply = Order::Apply::on_reset}, .task = task.number, .is_writing = true};
    later(takes::foreign_update, &Flasher::succeed);
  }
}

Task& Flasher::add_task(Task::Kind kind, Place place) {
  if (tasks_.size() == most_tasks) tasks_.erase(std::ranges::find(tasks_, Stage::ended, &Task::stage));
  return tasks_.emplace_back(
      Task{.number = next_task_++, .kind = kind, .place = place, .started = tray_.now(), .ends = tray_.now()});
}

Task& Flasher::current_task() {
  return *std::ranges::find(tasks_, work_->task, &Task::number);
}

void Flasher::later(Duration delay, void (Flasher::*step)()) {
  tray_.world().agenda().after(delay, [this, ended = works_ended_, step] {
    if (ended == works_ended_) (this->*step)();
  });
}

bool Flasher::is_writing() const {
  return work_ && work_->is_writing;
}

bool Flasher::is_writing(Place place) const {
  return is_writing() && touches(tray_, work_->order, place);
}

const Image* Flasher::being_written(std::size_t item) const {
  if (!is_writing()) return nullptr;
  const auto found = std::ranges::find(work_->order.writes, item, &Write::item);
  return found == work_->order.writes.end() ? nullptr : found->image;
}

bool Flasher::has_waiting(Place place) const {
  for (std::size_t item = 0; item < waiting_.size(); ++item) {
    const bool is_new = waiting_[item] != nullptr && waiting_[item]->version != tray_.running(item).version;
    if (is_new && place_of(tray_.items()[item]) == place) return true;
  }
  return false;
}

const Task& Flasher::take(Order order) {
  const bool is_baseboards = touches(tray_, order, Place::baseboard);
  const bool waits = order.apply == Order::Apply::on_request || (service_.manner().only_verifies && !is_baseboards);
  return begin(std::move(order), waits ? Task::Kind::verification : Task::Kind::update);
}

const Task& Flasher::start_held() {
  Order order = std::exchange(held_, std::nullopt).value();
  order.is_fetched = false;
  return begin(std::move(order), Task::Kind::update);
}

const Task& Flasher::note_reset(Task::Result result) {
  Task& task = add_task(Task::Kind::reset, Place::host);
  task.result = result;
  return task;
}

const Task& Flasher::begin(Order order, Task::Kind kind) {
  Task& task = add_task(kind, main_place(tray_, order));
  task.stage = Stage::queued;
  work_ = Work{.order = std::move(order), .task = task.number};
  if (service_.has(Quirk::queues_updates)) {
    later(takes::queue, &Flasher::fetch);
  } else {
    fetch();
  }
  return task;
}

void Flasher::fetch() {
  if (!work_->order.is_fetched) return examine();
  current_task().stage = Stage::fetching;
  later(luck_.vary(takes::fetch), &Flasher::examine);
}

void Flasher::sift(Order& order) const {
  if (order.flaw != Task::Result::done) return;
  const bool is_choosy = !order.is_forced && service_.manner().force != Manner::Force::needless;
  Task::Result reason = Task::Result::no_targets;
  std::erase_if(order.writes, [&](const Write& write) {
    const Image& running = tray_.running(write.item);
    if (tray_.items()[write.item].skips_stepping_stone(running.version, write.image->version)) {
      reason = Task::Result::bad_image;
      return true;
    }
    const bool is_older = write.image->stamp && write.image->stamp < running.stamp;
    if (is_older && (is_choosy || service_.has(Quirk::bans_downgrades))) {
      reason = Task::Result::too_old;
      return true;
    }
    const bool is_same = is_choosy && write.image->version == running.version;
    if (is_same && reason != Task::Result::too_old) reason = Task::Result::same_version;
    return is_same;
  });
  if (order.writes.empty()) order.flaw = reason;
}

void Flasher::examine() {
  sift(work_->order);
  Task& task = current_task();
  task.stage = Stage::writing;
  if (work_->order.flaw != Task::Result::done) return later(benchmark::package_inspection, &Flasher::fail);
  if (task.kind == Task::Kind::update) return write();
  task.ends = tray_.now() + luck_.vary(takes::verification);
  later(task.ends - tray_.now(), &Flasher::hold);
}

void Flasher::hold() {
  held_ = work_->order;
  end(Task::Result::done);
}

void Flasher::write() {
  Task& task = current_task();
  const Order& order = work_->order;
  Duration usual = task.place == Place::bmc ? takes::bmc_write : takes::host_write;
  if (task.place == Place::baseboard) usual = takes::baseboard_write;
  if (task.place == Place::host && service_.has(Quirk::waits_starting)) usual = takes::handover;
  Luck::Install install = luck_.install(usual);
  if (service_.once(Quirk::first_write_fails)) install = {usual / 2, true};
  if (tray_.has(Defect::write_protect) || (task.place == Place::host && are_host_chips_lost_)) {
    install = {benchmark::package_inspection, true};
  }

  if (task.place != Place::bmc) {
    tray_.judge_disruption("a firmware install");
    tray_.note_change();
  }
  const Component component = tray_.items()[order.writes.front().item].component;
  tray_.record(Effect::Kind::flash, std::string(name_of(component)) + " " + order.file_name);
  for (const Write& one : order.writes) waiting_[one.item] = nullptr;
  work_->is_writing = true;
  task.ends = tray_.now() + install.takes;

  if (task.place == Place::baseboard && service_.has_baseboard_apart()) {
    later(install.takes / 10, &Flasher::hand_to_baseboard);
  }
  if (luck_.strikes(&benchmark::FaultRates::task_vanishes)) later(install.takes / 2, &Flasher::vanish);
  if (service_.once(Quirk::restarts_in_first_write)) later(install.takes / 2, &Flasher::restart_midway);
  if (service_.once(Quirk::first_task_deleted)) {
    later(install.takes / 2, &Flasher::vanish);
    later(install.takes / 2, &Flasher::fail);
  }
  later(install.takes, install.fails ? &Flasher::fail : &Flasher::succeed);
}

/// The BMC's own task was only to pass the image on.
void Flasher::hand_to_baseboard() {
  Task& relay = current_task();
  relay.stage = Stage::ended;
  const Instant ends = std::exchange(relay.ends, tray_.now());
  Task& task = add_task(Task::Kind::update, Place::baseboard);
  task.is_apart = true;
  task.stage = Stage::writing;
  task.ends = ends;
  work_->task = task.number;
}

void Flasher::vanish() {
  current_task().is_gone = true;
}

void Flasher::restart_midway() {
  const int number = work_->task;
  service_.restart(benchmark::bmc_restart);
  while (next_task_ <= number) {
    Task& other = add_task(Task::Kind::update, Place::host);
    other.started = other.ends = service_.up_at();
  }
}

void Flasher::fail() {
  end(work_->order.flaw == Task::Result::done ? Task::Result::failed : work_->order.flaw);
}

void Flasher::succeed() {
  Order order = work_->order;
  const bool is_partial = service_.once(Quirk::one_part_fails);
  // With only one entry, the part that fails is one that the inventory does not list.
  if (is_partial && order.writes.size() > 1) order.writes.pop_back();
  std::set<Component> components;
  for (const Write& one : order.writes) {
    waiting_[one.item] = one.image;
    components.insert(tray_.items()[one.item].component);
  }
  if (is_partial) return end(Task::Result::failed);
  for (const Component component : components) tray_.count_flash(component);

  Task& task = current_task();
  end(Task::Result::done);
  const bool resets = order.apply == Order::Apply::immediately && service_.manner().resets_when_immediate;
  if (touches(tray_, order, Place::host)) {
    if (service_.shows_wait_for_boot()) task.stage = Stage::awaiting_boot;
    if (resets && !tray_.host().is_off()) tray_.host().power_off(Host::Then::boot);
  }
  if (!touches(tray_, order, Place::bmc)) return;
  if (!order.keeps_settings) service_.lose_address();
  if (service_.has(Quirk::restarts_before_success)) {
    service_.restart(luck_.vary(benchmark::bmc_restart));
  } else if (resets || service_.has(Quirk::restarts_itself)) {
    service_.go_down();
  }
}

void Flasher::end(Task::Result result) {
  Task& task = current_task();
  task.stage = Stage::ended;
  task.result = result;
  task.ends = tray_.now();
  task.is_gone = task.is_gone || service_.has(Quirk::task_purged);
  work_.reset();
  ++works_ended_;
}

void Flasher::activate(Place place) {
  if (place == Place::host) are_host_chips_lost_ = false;
  if (place == Place::bmc && has_waiting(place) && service_.has(Quirk::loses_host_chips)) are_host_chips_lost_ = true;
  for (std::size_t item = 0; item < waiting_.size(); ++item) {
    if (waiting_[item] == nullptr || place_of(tray_.items()[item]) != place) continue;
    previous_[item] = &tray_.running(item);
    tray_.activate(item, std::exchange(waiting_[item], nullptr));
  }
  for (Task& task : tasks_) {
    if (task.stage != Stage::awaiting_boot || place != Place::host) continue;
    task.stage = Stage::ended;
    task.ends = tray_.now();
  }
}

void Flasher::stop() {
  if (work_) end(Task::Result::failed);
  held_.reset();
  if (service_.manner().keeps_tasks) return;
  // AMD's baseboard keeps its own.
  const bool is_amd = service_.design().baseboard == Design::Baseboard::amd;
  std::erase_if(tasks_, [is_amd](const Task& task) { return !is_amd || task.place != Place::baseboard; });
  if (tasks_.empty()) next_task_ = service_.manner().first_task;
}

}  // namespace podwave::emulator::bmc
