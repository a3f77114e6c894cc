#include "adapters/emulator/amd/sonic_switch.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/linux/mirror.hpp"
#include "adapters/emulator/devices/linux/stand_ins.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;
using EntryState = BootMenu::Entry::State;

/// From the command until the ports and the fabric manager are back. The rest is our own model of its parts.
constexpr Duration restart_time = 7min;
constexpr Duration stopping_time = 20s;
constexpr Duration starting_time = 30s;
constexpr Duration watchdog_time = 3min;

constexpr std::size_t instances = 3;

bool had_instance(const std::unique_ptr<Device>& tray) {
  return !tray->spec().trait("fabric_manager").empty();
}

/// Objects within objects, down to a JSON pointer.
std::string document_with(std::string_view pointer, std::string_view value) {
  std::string document = json_string(value);
  const auto keys = split(pointer, '/');
  for (std::size_t depth = keys.size(); depth-- > 1;) {
    std::string key;
    for (std::size_t at = 0; at < keys[depth].size(); ++at) {
      const bool is_escape = keys[depth][at] == '~' && at + 1 < keys[depth].size();
      key += is_escape && keys[depth][at + 1] == '1' ? '/' : keys[depth][at];
      if (is_escape) ++at;
    }
    document = fmt::format("{{{}:{}}}", json_string(key), document);
  }
  return document;
}

}  // namespace

std::optional<std::size_t> BootMenu::find(std::string_view name) const {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  if (found == entries.end()) return {};
  return found - entries.begin();
}

const BootMenu::Entry& BootMenu::next() const {
  const std::size_t chosen = once.value_or(saved);
  return entries.at(chosen < entries.size() ? chosen : 0);
}

SonicSwitch::SonicSwitch(Pod& pod, const DeviceSpec& spec)
    : Device(pod, spec),
      luck_(world().luck_of(spec.name, "switch")),
      booted_{version_of(sonic_item)},
      menu_{.entries = {booted_}},
      machine_(world().agenda(), world().texts(), *this, spec.name) {}

std::vector<const SonicSwitch*> SonicSwitch::neighbours() const {
  std::vector<const SonicSwitch*> others;
  for (const auto& tray : pod().switches()) {
    if (tray.get() != this) others.push_back(&dynamic_cast<const SonicSwitch&>(*tray));
  }
  return others;
}

bool SonicSwitch::is_configured() const {
  return booted_.state == EntryState::whole && !shows(SonicQuirk::loses_configuration);
}

bool SonicSwitch::is_port_up(std::size_t tray_position, int port) const {
  if (!is_up() || !is_configured()) return false;
  if (port == 0 && pod().flaw() == BadRelease::link_flap && is_updated(Component::switch_os)) return false;
  return tray_position != 0 || port != 1 || !(has(SonicQuirk::dead_port) || shows(SonicQuirk::loses_port));
}

bool SonicSwitch::carries_its_plane() const {
  return is_port_up(0, 0) && is_port_up(0, 1);
}

bool SonicSwitch::hosts_instance() const {
  const auto& trays = pod().switches();
  const auto own = std::ranges::find(trays, this, &std::unique_ptr<Device>::get);
  if (std::ranges::count_if(trays, had_instance) == instances) return had_instance(*own);
  const auto position = static_cast<std::size_t>(own - trays.begin());
  const std::size_t stride = trays.size() >= 2 * instances ? 2 : 1;
  return position % stride == 0 && position / stride < instances;
}

bool SonicSwitch::has_healthy_instance() const {
  return is_up() && is_listening() && !shows(SonicQuirk::fabric_manager_fails);
}

bool SonicSwitch::is_listening() const {
  return machine_.is_on() && state_ != State::stopping && !has(SonicQuirk::fabric_manager_stopped) && hosts_instance();
}

std::optional<Reply> SonicSwitch::answer(const Request& request) {
  const FabricProbe& probe = world().spec().fabric_probe;
  if (!request.is_logged_in) return Reply{.status = 401};
  if (request.path != probe.path && request.path + '/' != probe.path) return Reply{.status = 404};
  if (!request.is_get()) return Reply{.status = 405};
  return Reply{.body = document_with(probe.pointer, has_healthy_instance() ? probe.value : "not " + probe.value)};
}

std::optional<std::string_view> SonicSwitch::unfinished_work() const {
  if (!is_up() || !is_configured()) return being_down;
  if (!installing_.expired()) return being_written;
  const bool stays =
      menu_.next().version == booted_.version && menu_.entries.at(menu_.saved).version == booted_.version;
  if (!stays) return "would start another image at its next boot";
  return {};
}

bool SonicSwitch::has_program(std::string_view name) const {
  return name == "sonic-installer" || name == "show" || name == "reboot" || name == "curl";
}

shell::Job SonicSwitch::start(shell::Call& call) {
  if (call.program == "show") return shell::ended_with(show(call));
  if (call.program == "curl") return curl(call, world(), name());
  return call.program == "reboot" ? reboot(call) : installer(call);
}

std::optional<shell::Job> SonicSwitch::instead_of_shell(shell::Call& call) {
  return stand_in_on_host(*this, call);
}

void SonicSwitch::judge_restart() const {
  const auto others = neighbours();
  const bool can_be_spared = std::ranges::all_of(others, &SonicSwitch::carries_its_plane) && !others.empty();
  if (!world().spec().may_restart_switches_under_jobs) {
    pod().judge_disruption(*this, "a switch restart");
  } else if (!can_be_spared) {
    pod().judge_disruption(*this, "a switch restart with another plane down");
  }
  const auto left = static_cast<std::size_t>(std::ranges::count_if(others, &SonicSwitch::has_healthy_instance));
  if (has_healthy_instance() && left < instances - 1) {
    count(Violation::Kind::fabric_quorum, fmt::format("its restart leaves {} up", count_of(left, "instance")));
  }
  if (!installing_.expired()) count(Violation::Kind::power_cut_during_flash, "a restart during an install");
}

shell::Job SonicSwitch::reboot(shell::Call& call) {
  if (!call.is_root) co_return call.fail(1, "This command must be run as root");
  if (!call.arguments.empty()) co_return call.reject(1, call.arguments.front());
  if (has(SonicQuirk::never_restarts)) co_return call.fail(21, "Failed to verify next image");
  if (state_ != State::stopping) {
    judge_restart();
    record_restart("switch");
    state_ = State::stopping;
    world().agenda().after(stopping_time, [this] { restart(luck_.vary(restart_time) - stopping_time); });
  }
  co_await machine_.sleep(2 * stopping_time);
  co_return 0;
}

void SonicSwitch::unless_restarted(Duration delay, std::function<void()> event) {
  world().agenda().after(delay, [this, restarts = restarts_, then = std::move(event)] {
    if (restarts == restarts_) then();
  });
}

void SonicSwitch::restart(Duration takes) {
  ++restarts_;
  state_ = State::off;
  machine_.power_off();
  const BootMenu::Entry chosen = menu_.next();
  menu_.once.reset();
  const std::size_t item = position_of(sonic_item).value();
  const bool is_new = chosen.version != as_found(item).version;
  if (is_new && has(SonicQuirk::hangs)) return;
  if (chosen.state == EntryState::cut_short || (is_new && pod().flaw() == BadRelease::no_boot)) {
    // `reboot` arms the watchdog, whose reset starts the default image.
    if (menu_.next().version != chosen.version) restart(takes + watchdog_time);
    return;
  }
  if (chosen.version != booted_.version) {
    // Only /host is common to the images.
    for (const std::string& name : machine_.files().names_in("/var/lib")) {
      machine_.files().remove("/var/lib/" + name, true);
    }
  }
  booted_ = chosen;
  unless_restarted(takes - starting_time, [this, item] {
    activate(item, world().image(booted_.version));
    state_ = State::starting;
    machine_.power_on();
  });
  unless_restarted(takes, [this] {
    if (state_ == State::starting) state_ = State::serving;
  });
}

std::unique_ptr<Device> make_sonic_switch(Pod& pod, const DeviceSpec& spec) {
  return std::make_unique<SonicSwitch>(pod, spec);
}

bool is_switch_port_up(const Device& switch_tray, std::size_t tray_position, int port) {
  return dynamic_cast<const SonicSwitch&>(switch_tray).is_port_up(tray_position, port);
}

Fitting sonic_image() {
  return {.items =
              [](Items& items, const DeviceSpec& /*spec*/) {
                items.add_in_band(std::string(sonic_item), Component::switch_os,
                                  {"202505.4-lab0a1b2c", "202511.1-lab3d4e5f"});
                items.add_in_band("ONIE", Component::none, {"2024.05-lab"});
                items.add_in_band("BIOS", Component::none, {"LAB_01.02.003"});
                items.add_in_band("CPLD*", Component::none, {"LAB_REV0100"}, numbers(2, 1));
              },
          .release =
              [](LabRelease& release) {
                const std::string version = release.versions_of(Component::switch_os).front().second;
                release.add_opaque(Component::switch_os, "sonic-" + version + ".bin", benchmark::switch_os_bytes);
              }};
}

}  // namespace podwave::emulator
