#include "adapters/emulator/devices/host.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/fabric.hpp"
#include "adapters/emulator/devices/linux/mirror.hpp"
#include "adapters/emulator/devices/linux/stand_ins.hpp"
#include "adapters/emulator/devices/pod.hpp"

namespace podwave::emulator {
namespace {

std::string_view service_of(std::string_view unit) {
  if (unit.ends_with(".service")) unit.remove_suffix(std::string_view(".service").size());
  return unit;
}

}  // namespace

Host::Host(ComputeTray& tray)
    : tray_(tray),
      luck_(tray.world().luck_of(tray.name(), "host")),
      powered_on_at_(tray.first_started()),
      gpus_(tray),
      will_lose_gpu_(luck_.strikes(&benchmark::FaultRates::gpu_dies)),
      parts_{&tray.bmc()},
      machine_(tray.world().agenda(), tray.world().texts(), *this, tray.name()) {
  for (const Fitting& fitting : tray.pod().blueprint().trays.fittings) {
    auto software = fitting.software ? fitting.software(*this) : nullptr;
    if (software) parts_.push_back(software_.emplace_back(std::move(software)).get());
  }
}

std::string_view Host::power_state() const {
  if (state_ == State::stopping) return "PoweringOff";
  return is_off() ? "Off" : "On";
}

std::string_view Host::boot_progress() const {
  if (state_ == State::booting) return "SystemHardwareInitializationComplete";
  return is_running() ? "OSRunning" : "None";
}

void Host::enter(State state) {
  state_ = state;
  ++transitions_;
  tray_.pod().recount();
}

void Host::unless_interrupted(Duration delay, std::function<void()> event) {
  tray_.world().agenda().after(luck_.vary(delay), [this, transitions = transitions_, happen = std::move(event)] {
    if (transitions == transitions_) happen();
  });
}

void Host::power_on() {
  if (!is_off() || !tray_.bmc().can_power_host()) return;
  tray_.judge_disruption("a power-on");
  tray_.record(Effect::Kind::power_on);
  begin_boot();
}

void Host::begin_boot() {
  enter(State::booting);
  ++tray_.outages().boots;
  powered_on_at_ = tray_.now();
  tray_.pod().fabric().on_power_on(tray_);
  for (TrayPart* part : parts_) part->on_power_on();
  if (luck_.strikes(&benchmark::FaultRates::boot_hangs) || tray_.suffers(BadRelease::no_boot)) return;
  unless_interrupted(tray_.pod().blueprint().host_boot, [this] { finish_boot(); });
}

void Host::finish_boot() {
  machine_.power_on();
  stopped_services_.clear();
  gpus_.restart();
  corrected_memory_errors_ = 0;
  if (std::exchange(will_lose_gpu_, false)) gpus_.lose_one();
  for (TrayPart* part : parts_) part->on_boot();
  tray_.pod().fabric().on_boot(tray_);
  if (Node& node = tray_.node(); tray_.takes_jobs()) {
    node.is_down = true;
    node.reason = "Node unexpectedly rebooted";
    node.reason_set_at = tray_.now();
  }
  enter(State::running);
}

void Host::power_off(Then then) {
  after_stopping_ = then;
  if (state_ == State::stopping) return;
  if (is_off()) {
    if (then == Then::boot) power_on();
    return;
  }
  tray_.judge_disruption("a power-off");
  tray_.record(then == Then::boot ? Effect::Kind::restart : Effect::Kind::power_off, "host");
  stop();
  unless_interrupted(benchmark::host_shutdown, [this] {
    if (after_stopping_ == Then::boot) return begin_boot();
    enter(State::off);
  });
}

void Host::lose_power() {
  if (is_off()) return;
  if (state_ != State::stopping) stop();
  enter(State::off);
}

void Host::stop() {
  for (TrayPart* part : parts_) {
    if (const auto work = part->fragile_work())
      tray_.count(Violation::Kind::power_cut_during_flash, "a power-off " + *work);
    part->on_power_off();
  }
  tray_.end_job();
  enter(State::stopping);
  machine_.power_off();
}

bool Host::does_driver_match() const {
  return std::ranges::all_of(software_, &HostSoftware::does_driver_match);
}

bool Host::is_in_fabric() const {
  return is_running() && tray_.pod().fabric().holds(tray_);
}

bool Host::has_service(std::string_view name) const {
  return name == "slurmd" || std::ranges::any_of(software_, [name](const auto& one) {
           return std::ranges::count(one->services(), name) > 0;
         });
}

bool Host::is_service_active(std::string_view unit) const {
  return has_service(service_of(unit)) && !stopped_services_.contains(service_of(unit));
}

Host::Diagnostic::Diagnostic(Host& host) : host_(host), began_(host.tray().now()) {
  host_.is_diagnosing_ = true;
}

Host::Diagnostic::~Diagnostic() {
  host_.gpus_.set_load(0);
  host_.is_diagnosing_ = false;
}

void Host::wear() {
  if (!tray_.has(Defect::worn_memory)) return;
  gpus_.wear();
  ++corrected_memory_errors_;
}

int Host::systemctl(shell::Call& call) {
  const bool is_quiet = call.take_flag("-q --quiet");
  call.take_flag("--no-block --");
  if (const auto option = call.stray_option()) return call.reject(1, *option);
  const std::string verb = call.take();
  if (verb == "is-active") {
    bool is_any_active = false;
    for (const std::string& unit : call.arguments) {
      is_any_active = is_any_active || is_service_active(unit);
      if (!is_quiet) call.print(is_service_active(unit) ? "active\n" : "inactive\n");
    }
    return is_any_active ? 0 : 3;
  }
  if (!call.is_root) return call.fail(1, fmt::format("Failed to {}: Interactive authentication required.", verb));
  if (verb == "poweroff" || verb == "reboot") {
    // The command ends first, because the shutdown ends every process.
    const Then then = verb == "reboot" ? Then::boot : Then::stay_off;
    tray_.world().agenda().after(Duration::zero(), [this, then] { power_off(then); });
    return 0;
  }
  if (verb != "stop" && verb != "start" && verb != "restart") return call.reject(1, verb);
  int status = 0;
  for (const std::string& unit : call.arguments) {
    const std::string name(service_of(unit));
    if (!has_service(name)) {
      status = call.fail(5, fmt::format("Failed to {0} {1}: Unit {1} not loaded.", verb, unit));
    } else if (verb == "stop") {
      stopped_services_.insert(name);
    } else {
      stopped_services_.erase(name);
    }
  }
  return status;
}

bool Host::has_program(std::string_view name) const {
  return name == "systemctl" || name == "curl" ||
         std::ranges::any_of(software_, [name](const auto& one) { return one->has_program(name); });
}

shell::Job Host::start(shell::Call& call) {
  for (const auto& one : software_) {
    if (one->has_program(call.program)) return one->start(call);
  }
  if (call.program == "curl") return curl(call, tray_.world(), tray_.name());
  return shell::ended_with(systemctl(call));
}

std::optional<shell::Job> Host::instead_of_shell(shell::Call& call) {
  return stand_in_on_host(tray_, call);
}

std::optional<std::string> Host::kernel_file(std::string_view path) const {
  for (const auto& one : software_) {
    if (auto text = one->kernel_file(path)) return text;
  }
  return {};
}

std::span<const std::string_view> Host::kernel_paths() const {
  kernel_paths_.clear();
  for (const auto& one : software_) std::ranges::copy(one->kernel_paths(), std::back_inserter(kernel_paths_));
  std::ranges::sort(kernel_paths_);
  return kernel_paths_;
}

}  // namespace podwave::emulator
