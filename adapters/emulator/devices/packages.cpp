#include "adapters/emulator/devices/packages.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr int apt_failed = 100;
constexpr std::string_view lock_file = "/var/lib/dpkg/lock-frontend";

/// Without the epoch and the Debian revision.
std::string_view upstream_version(std::string_view version) {
  version.remove_prefix(version.find(':') + 1);
  return version.substr(0, version.find_first_of("-*"));
}

bool holds_kernel_module(std::string_view name) {
  return name.starts_with("nvidia-driver") || name.starts_with("nvidia-dkms") || name.starts_with("nvidia-open") ||
         name.starts_with("cuda-drivers");
}

std::vector<std::string> driver_packages(std::string_view version) {
  const std::string_view branch = version.substr(0, version.find('.'));
  return {fmt::format("nvidia-driver-{}-open={}-1ubuntu1", branch, version),
          fmt::format("nvidia-dkms-{}-open={}-1ubuntu1", branch, version), fmt::format("nvidia-imex={}-1", version),
          fmt::format("libnvidia-nscq={}-1", version)};
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

/// Takes every `-o`, and returns how long they allow for waiting for the lock.
Duration take_settings(shell::Call& call) {
  constexpr std::string_view key = "dpkg::lock::timeout=";
  Duration patience{};
  while (const auto setting = call.take_value("-o --option")) {
    if (!lower_case(*setting).starts_with(key)) continue;
    patience = shell::to_duration(setting->substr(key.size())).value_or(std::chrono::days(365));
  }
  return patience;
}

}  // namespace

Packages::Packages(ComputeTray& tray)
    : tray_(tray),
      luck_(tray.world().luck_of(tray.name(), "packages")),
      driver_(&tray.running(tray.position_of("driver").value())) {
  for (const std::string& package : driver_packages(driver_->version)) {
    installed_.push_back(package_of(package));
    installed_.back().is_held = true;
  }
}

bool Packages::has_program(std::string_view name) const {
  return std::ranges::count(words("apt-get", "apt-mark", "dpkg", "dpkg-query", "dkms"), name) > 0;
}

shell::Job Packages::start(shell::Call& call) {
  if (call.program == "apt-get") return apt_get(call);
  if (call.program == "apt-mark") return shell::ended_with(apt_mark(call));
  if (call.program == "dpkg") return shell::ended_with(dpkg(call));
  return shell::ended_with(call.program == "dkms" ? dkms(call) : dpkg_query(call));
}

void Packages::on_boot() {
  booted_driver_ = driver_;
  tray_.activate(tray_.position_of("driver").value(), booted_driver_);
}

std::optional<std::string> Packages::fragile_work() const {
  if (!is_installing()) return {};
  return "during a package install";
}

std::optional<std::string_view> Packages::unfinished_work() const {
  if (!is_installing()) return {};
  return being_written;
}

Packages::Installed* Packages::find(std::string_view name) {
  const auto found = std::ranges::find(installed_, name, [](const Installed& one) { return one.name->version; });
  return found == installed_.end() ? nullptr : &*found;
}

Packages::Installed Packages::package_of(std::string_view argument) {
  const std::size_t sign = argument.find('=');
  std::string version(argument.substr(sign + 1));
  if (version.ends_with('*')) version = fmt::format("{}-1", upstream_version(version));
  return {tray_.world().image(argument.substr(0, sign)), tray_.world().image(version), false};
}

Result<std::vector<Packages::Installed>, std::string> Packages::resolve(const shell::Call& call,
                                                                        Permissions permissions) {
  std::vector<Installed> changes;
  for (const std::string& argument : call.arguments) {
    const std::size_t sign = argument.find('=');
    const Installed* present = find(argument.substr(0, sign));
    if (sign == std::string::npos && present == nullptr) return "E: Unable to locate package " + argument;
    if (sign == std::string::npos) continue;
    if (present != nullptr && matches_pattern(argument.substr(sign + 1), present->version->version)) continue;
    const Installed& wanted = changes.emplace_back(package_of(argument));
    if (!permissions.yes) return std::string("Do you want to continue? [Y/n] Abort.");
    if (present == nullptr) continue;
    if (present->is_held && !permissions.held_packages) {
      return std::string("E: Held packages were changed and -y was used without --allow-change-held-packages.");
    }
    if (strverscmp(wanted.version->version.c_str(), present->version->version.c_str()) < 0 && !permissions.downgrades) {
      return std::string("E: Packages were downgraded and -y was used without --allow-downgrades.");
    }
  }
  return changes;
}

int Packages::simulate(const shell::Call& call, Permissions permissions) {
  permissions.yes = true;
  const auto changes = resolve(call, permissions);
  if (!changes) return call.fail(apt_failed, changes.error());
  for (const Installed& one : *changes)
    call.print(fmt::format("Inst {} ({})\n", one.name->version, one.version->version));
  return 0;
}

shell::Job Packages::apt_get(shell::Call& call) {
  const Duration patience = take_settings(call);
  const Permissions permissions{call.take_flag("-y --yes --assume-yes"), call.take_flag("--allow-downgrades"),
                                call.take_flag("--allow-change-held-packages")};
  const bool is_simulated = call.take_flag("-s --simulate");
  call.take_flag("-q -qq --quiet --no-install-recommends --");
  if (const auto option = call.stray_option()) co_return call.reject(apt_failed, *option);
  const std::string operation = call.take();
  if (operation != "install" && operation != "update") co_return call.reject(apt_failed, operation);
  if (is_simulated) co_return simulate(call, permissions);
  if (!call.is_root) {
    co_return call.fail(apt_failed,
                        fmt::format("E: Could not open lock file {} - open (13: Permission denied)", lock_file));
  }
  if (operation == "update") co_return 0;

  const std::function<bool()> is_free = [this] { return !is_installing(); };
  if (!is_free() && patience == Duration::zero()) {
    tray_.count(Violation::Kind::overlapping_flash, "a package install was started during another");
  }
  if (!is_free()) co_await call.machine->wait(is_free, patience);
  if (!is_free()) co_return call.fail(apt_failed, fmt::format("E: Could not get lock {}.", lock_file));
  if (is_unfinished_) {
    co_return call.fail(apt_failed,
                        "E: dpkg was interrupted, you must manually run 'dpkg --configure -a' to correct the problem.");
  }
  auto changes = resolve(call, permissions);
  if (!changes) co_return call.fail(apt_failed, changes.error());
  call.print(fmt::format("{} upgraded, 0 to remove.\n", changes->size()));
  if (changes->empty()) co_return 0;
  co_return co_await install(call, std::move(*changes));
}

shell::Job Packages::install(shell::Call& call, std::vector<Installed> changes) {
  const auto lock = std::make_shared<bool>();
  lock_ = lock;
  tray_.judge_disruption("a driver install");
  tray_.note_change();
  tray_.record(Effect::Kind::driver_install, join(call.arguments, " "));
  const Luck::Install luck = luck_.install(benchmark::driver_install);
  is_unfinished_ = true;
  co_await call.machine->sleep(luck.takes);
  is_unfinished_ = false;
  if (luck.fails) co_return call.fail(apt_failed, "E: Sub-process /usr/bin/dpkg returned an error code (1)");

  for (const Installed& change : changes) {
    if (holds_kernel_module(change.name->version))
      driver_ = tray_.world().image(upstream_version(change.version->version));
  }
  // The packages of another driver version conflict with the new ones, and go.
  std::erase_if(installed_, [&](const Installed& one) {
    const bool is_stale =
        holds_kernel_module(one.name->version) && upstream_version(one.version->version) != driver_->version;
    return is_stale || std::ranges::count(changes, one.name, &Installed::name) > 0;
  });
  installed_.insert(installed_.end(), changes.begin(), changes.end());
  installed_.shrink_to_fit();
  tray_.count_flash(Component::driver);
  co_return 0;
}

int Packages::apt_mark(shell::Call& call) {
  const std::string operation = call.take();
  call.take_flag("--");
  if (operation == "showhold") {
    for (const Installed& one : installed_) call.print(one.is_held ? one.name->version + "\n" : "");
    return 0;
  }
  if (operation != "hold" && operation != "unhold") return call.reject(apt_failed, operation);
  if (!call.is_root || is_installing()) return call.fail(apt_failed, "E: Executing dpkg failed. Are you root?");
  for (const std::string& name : call.arguments) {
    if (Installed* package = find(name)) package->is_held = operation == "hold";
  }
  return 0;
}

int Packages::dpkg(shell::Call& call) {
  call.take_flag("--force-confold --force-confdef");
  if (call.take_flag("--audit -C")) {
    if (is_unfinished_) call.print("The following packages are only half configured.\n");
    return 0;
  }
  if (!call.take_flag("--configure") || !call.take_flag("-a --pending") || !call.arguments.empty()) {
    return call.reject(2, call.take());
  }
  if (!call.is_root) return call.fail(2, "dpkg: error: requested operation requires superuser privilege");
  if (is_installing()) return call.fail(2, "dpkg: error: dpkg frontend lock was locked by another process");
  is_unfinished_ = false;
  return 0;
}

int Packages::dpkg_query(shell::Call& call) {
  if (!call.take_flag("-W --show")) return call.reject(2, call.take());
  std::string format = call.take_value("-f --showformat").value_or(R"(${Package}\t${Version}\n)");
  if (format.starts_with('=')) format.erase(0, 1);
  replace_all(format, "\\n", "\n");
  replace_all(format, "\\t", "\t");
  call.take_flag("--");
  if (const auto option = call.stray_option()) return call.reject(2, *option);
  if (call.arguments.empty()) call.arguments.emplace_back("*");
  int status = 0;
  for (const std::string& pattern : call.arguments) {
    bool is_found = false;
    for (const Installed& one : installed_) {
      if (!matches_pattern(pattern, one.name->version)) continue;
      is_found = true;
      std::string line = format;
      replace_all(line, "${Package}", one.name->version);
      replace_all(line, "${Version}", one.version->version);
      replace_all(line, "${Status}", one.is_held ? "hold ok installed" : "install ok installed");
      replace_all(line, "${db:Status-Status}", "installed");
      replace_all(line, "${db:Status-Abbrev}", one.is_held ? "hi " : "ii ");
      call.print(line);
    }
    if (!is_found) status = call.fail(1, "dpkg-query: no packages found matching " + pattern);
  }
  return status;
}

int Packages::dkms(shell::Call& call) const {
  if (const std::string operation = call.take(); operation != "status") return call.reject(2, operation);
  call.print(fmt::format("nvidia/{}, {}, aarch64: installed\n", driver_->version, shell::kernel_release));
  return 0;
}

Fitting nvidia_driver() {
  return {.items =
              [](Items& items, const DeviceSpec& /*device*/) {
                items.add_in_band("driver", Component::driver, {"580.105.08", "580.126.20"});
              },
          .release =
              [](LabRelease& release) {
                LabComponent& entry = release.add(Component::driver);
                entry.packages = driver_packages(entry.versions.front().second);
              },
          .software = [](Host& host) { return std::make_unique<Packages>(host.tray()); }};
}

}  // namespace podwave::emulator
