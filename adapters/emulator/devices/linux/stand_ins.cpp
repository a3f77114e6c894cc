#include "adapters/emulator/devices/linux/stand_ins.hpp"

#include <algorithm>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/linux/packages.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/io/runtime.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr Duration usual_time = std::chrono::minutes{1};
constexpr Duration hook_time = std::chrono::seconds{10};

template <class Variables>
std::string value_of(const Variables& variables, const char* name) {
  const auto found = variables.find(name);
  return found == variables.end() ? "" : found->second;
}

/// What a program was asked to do.
struct Errand {
  template <class Variables>
  Errand(Device& its_device, const Variables& told) : device(its_device), purpose(value_of(told, "PODWAVE_COMMAND")) {
    const std::string lines = value_of(told, "PODWAVE_EXPECT");
    for (const std::string_view line : split(lines, '\n')) {
      const std::size_t sign = line.find('=');
      if (sign != std::string_view::npos) wanted.emplace_back(line.substr(0, sign), line.substr(sign + 1));
    }
    if (purpose.empty() || !device.spec().commands) return;
    const std::vector<CommandComponent>& all = *device.spec().commands;
    const auto found = std::ranges::find(all, value_of(told, "PODWAVE_ENTRY"), &CommandComponent::inventory_id);
    if (found != all.end()) component = &*found;
  }

  [[nodiscard]] std::string setting(const char* key) const { return value_of(component->settings, key); }

  void disturb(std::string_view what) const {
    if (auto* tray = dynamic_cast<ComputeTray*>(&device)) return tray->judge_disruption(what);
    device.pod().judge_disruption(device, what);
  }

  /// Returns how long it takes.
  [[nodiscard]] Duration begin() const {
    if (purpose == "version") return {};
    if (setting("disrupts") != "none") disturb("a site's command");
    device.record(purpose == "install" ? Effect::Kind::flash : Effect::Kind::restart, component->inventory_id);
    return parse_duration(setting(("command." + purpose).c_str())).value_or(usual_time);
  }

  /// Returns what it prints. A version runs once it is activated, or installed if there is no command for that.
  [[nodiscard]] std::string finish() const {
    const std::size_t own = device.position_of(component->inventory_id).value();
    if (purpose == "version") return device.running(own).version + '\n';
    if (purpose == "install") device.count_flash(device.items()[own].component);
    if (purpose == "install" && !setting("activate").empty()) return "";
    for (std::size_t item = 0; item < device.items().size(); ++item) {
      for (const auto& [pattern, version] : wanted) {
        if (matches_pattern(pattern, device.items()[item].id)) device.activate(item, device.world().image(version));
      }
    }
    return "";
  }

  Device& device;
  std::string purpose;
  Versions wanted;
  /// Null unless it is the command of one.
  const CommandComponent* component = nullptr;
};

shell::Job run_on_host(Errand errand, const shell::Call& call) {
  const Duration takes = errand.begin();
  co_await call.machine->sleep(takes);
  call.print(errand.finish());
  co_return 0;
}

Packages* packages_of(Device& device) {
  auto* tray = dynamic_cast<ComputeTray*>(&device);
  return tray == nullptr ? nullptr : tray->host().find<Packages>();
}

}  // namespace

std::optional<shell::Job> stand_in_on_host(Device& device, const shell::Call& call) {
  if (!call.environment.contains("PODWAVE_COMMAND")) return {};
  Errand errand{device, call.environment};
  if (errand.component == nullptr) return {};
  return run_on_host(std::move(errand), call);
}

bool stands_in_for(Site& site, const io::Environment& told) {
  Device* device = site.device(value_of(told, "PODWAVE_DEVICE"));
  if (device == nullptr) return false;
  return value_of(told, "PODWAVE_HOOK") == "external_install" || Errand{*device, told}.component != nullptr;
}

io::Task<io::CommandResult> stand_in(io::Runtime& runtime, Site& site, io::Environment told) {
  io::CommandOutput output{1, "", "a rehearsal runs no program of the site, and has nothing to stand in for this one"};
  if (!stands_in_for(site, told)) co_return output;
  const Errand errand{*site.device(value_of(told, "PODWAVE_DEVICE")), told};
  Packages* packages = packages_of(errand.device);
  if (errand.component == nullptr && packages == nullptr) co_return output;

  Agenda& agenda = errand.device.world().agenda();
  agenda.catch_up();
  if (errand.component == nullptr) {
    errand.disturb("an install from outside");
    errand.device.note_change();
    errand.device.record(Effect::Kind::driver_install, "from outside");
  }
  const Instant end = runtime.now() + (errand.component == nullptr ? hook_time : errand.begin());
  co_await runtime.sleep_until(end);
  agenda.catch_up();
  output = io::CommandOutput();
  if (errand.component == nullptr) {
    packages->provide(errand.wanted);
  } else {
    output.out = errand.finish();
  }
  agenda.catch_up();
  co_return output;
}

}  // namespace podwave::emulator
