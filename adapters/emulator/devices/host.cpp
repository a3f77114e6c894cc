#include "adapters/emulator/devices/host.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/pod.hpp"

namespace podwave::emulator {
namespace {

constexpr auto services = words("nvidia-dcgm", "nvidia-dcgm-exporter", "nvidia-imex", "nvidia-persistenced", "slurmd");

std::optional<std::size_t> service_number(std::string_view unit) {
  if (unit.ends_with(".service")) unit.remove_suffix(std::string_view(".service").size());
  const auto* const found = std::ranges::find(services, unit);
  if (found == services.end()) return {};
  return found - services.begin();
}

}  // namespace

Host::Host(ComputeTray& tray)
    : tray_(tray),
      luck_(tray.world().luck_of(tray.name(), "host")),
      powered_on_at_(tray.first_started()),
      gpus_(tray),
      will_lose_gpu_(luck_.strikes(&benchmark::FaultRates::gpu_dies)),
      packages_(tray),
      booted_driver_(packages_.driver()),
      machine_(tray.world().agenda(), tray.world().texts(), *this, tray.name()) {}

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
  // The HMC sequences the processors' power.
  if (!is_off() || !tray_.hmc().is_up()) return;
  tray_.judge_disruption("a power-on");
  tray_.record(Effect::Kind::power_on);
  begin_boot();
}

void Host::begin_boot() {
  enter(State::booting);
  powered_on_at_ = tray_.now();
  fabric_ = tray_.pod().fabric();
  if (luck_.strikes(&benchmark::FaultRates::boot_hangs) || tray_.suffers(BadRelease::no_boot)) return;
  unless_interrupted(benchmark::host_boot, [this] { finish_boot(); });
}

void Host::finish_boot() {
  machine_.power_on();
  stopped_services_.reset();
  booted_driver_ = packages_.driver();
  tray_.activate(tray_.position_of("driver").value(), booted_driver_);
  gpus_.restart();
  corrected_memory_errors_ = 0;
  if (std::exchange(will_lose_gpu_, false)) gpus_.lose_one();
  joins_fabric_at_ = tray_.now() + luck_.vary(benchmark::fabric_join);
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
  if (packages_.is_installing() || tray_.hmc().is_writing()) {
    tray_.count(Violation::Kind::power_cut_during_flash, packages_.is_installing()
                                                             ? "a power-off during a package install"
                                                             : "a power-off while compute.hmc was being written");
  }
  tray_.record(then == Then::boot ? Effect::Kind::restart : Effect::Kind::power_off, "host");
  tray_.end_job();
  enter(State::stopping);
  machine_.power_off();
  unless_interrupted(benchmark::host_shutdown, [this] {
    if (after_stopping_ == Then::boot) return begin_boot();
    enter(State::off);
  });
}

bool Host::does_driver_match() const {
  return packages_.driver()->version == booted_driver_->version;
}

bool Host::is_in_fabric() const {
  return is_running() && fabric_ && fabric_ == tray_.pod().fabric() && tray_.now() >= joins_fabric_at_;
}

bool Host::is_service_active(std::string_view unit) const {
  const auto number = service_number(unit);
  return number && !stopped_services_[*number];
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
    if (const auto number = service_number(unit)) {
      stopped_services_[*number] = verb == "stop";
    } else {
      status = call.fail(5, fmt::format("Failed to {0} {1}: Unit {1} not loaded.", verb, unit));
    }
  }
  return status;
}

Host::Program Host::program_named(std::string_view name) {
  using shell::Call;
  using shell::ended_with;
  static const std::map<std::string_view, Program> programs{
      {"nvidia-smi", nvidia_smi},
      {"dcgmi", dcgmi},
      {"dmesg", dmesg},
      {"mpirun", mpirun},
      {"all_reduce_perf", all_reduce_perf},
      {"apt-get", [](Host& host, Call& call) { return host.packages_.apt_get(call); }},
      {"apt-mark", [](Host& host, Call& call) { return ended_with(host.packages_.apt_mark(call)); }},
      {"dpkg", [](Host& host, Call& call) { return ended_with(host.packages_.dpkg(call)); }},
      {"dpkg-query", [](Host& host, Call& call) { return ended_with(host.packages_.dpkg_query(call)); }},
      {"dkms", [](Host& host, Call& call) { return ended_with(host.packages_.dkms(call)); }},
      {"systemctl", [](Host& host, Call& call) { return ended_with(host.systemctl(call)); }}};
  const auto found = programs.find(name);
  return found == programs.end() ? nullptr : found->second;
}

}  // namespace podwave::emulator
