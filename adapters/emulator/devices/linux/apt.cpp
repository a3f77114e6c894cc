// Debian's package tools.
#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/linux/packages.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr int apt_failed = 100;
constexpr std::string_view lock_file = "/var/lib/dpkg/lock-frontend";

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

struct Packages::AptOptions {
  explicit AptOptions(shell::Call& call)
      : patience(take_settings(call)),
        is_simulated(call.take_flag("-s --simulate")),
        yes(call.take_flag("-y --yes --assume-yes")),
        downgrades(call.take_flag("--allow-downgrades")),
        held_packages(call.take_flag("--allow-change-held-packages")),
        ignores_holds(call.take_flag("--ignore-hold")) {}

  Duration patience;
  bool is_simulated;
  bool yes;
  bool downgrades;
  bool held_packages;
  bool ignores_holds;
};

Result<Packages::Transaction, std::string> Packages::resolve_for_apt(const shell::Call& call,
                                                                     const AptOptions& options) const {
  std::vector<Installed> wanted;
  for (const std::string& argument : call.arguments) {
    const std::size_t sign = argument.find('=');
    const std::string name = argument.substr(0, sign);
    const Installed* present = find(name);
    if (sign == std::string::npos && present == nullptr) return "E: Unable to locate package " + argument;
    std::string version = argument.substr(sign + 1);
    if (sign == std::string::npos || (present != nullptr && matches_pattern(version, *present->version))) {
      wanted.push_back(*present);
      continue;
    }
    if (version.ends_with('*')) version = fmt::format("{}-1", upstream_version(version));
    wanted.push_back({intern(name), intern(version)});
    if (!is_offered(wanted.back())) return fmt::format("E: Version '{}' for '{}' was not found", version, name);
  }
  Transaction transaction = resolve(wanted);
  if (!options.ignores_holds && std::ranges::any_of(transaction.removed, &Installed::is_held)) {
    return std::string("E: Unable to correct problems, you have held broken packages.");
  }
  for (const Installed& added : transaction.added) {
    if (!options.yes && !options.is_simulated) return std::string("Do you want to continue? [Y/n] Abort.");
    const Installed* present = find(*added.name);
    if (present == nullptr) continue;
    if (present->is_held && !options.held_packages) {
      return std::string("E: Held packages were changed and -y was used without --allow-change-held-packages.");
    }
    if (strverscmp(added.version->c_str(), present->version->c_str()) < 0 && !options.downgrades) {
      return std::string("E: Packages were downgraded and -y was used without --allow-downgrades.");
    }
  }
  return transaction;
}

shell::Job Packages::apt_get(shell::Call& call) {
  const AptOptions options{call};
  // An emulated host's dependencies are never unmet, so there is nothing to check or to fix.
  call.take_flag("-q -qq --quiet --no-install-recommends -f --");
  if (const auto option = call.stray_option()) co_return call.reject(apt_failed, *option);
  const std::string operation = call.take();
  if (operation != "install" && operation != "update" && operation != "check")
    co_return call.reject(apt_failed, operation);
  if (!options.is_simulated) {
    if (!call.is_root) {
      co_return call.fail(apt_failed,
                          fmt::format("E: Could not open lock file {} - open (13: Permission denied)", lock_file));
    }
    if (operation != "install") co_return 0;
    const std::function<bool()> is_free = [this] { return !is_installing(); };
    if (!is_free() && options.patience == Duration::zero()) {
      tray_.count(Violation::Kind::overlapping_flash, "a package install was started during another");
    }
    if (!is_free()) co_await call.machine->wait(is_free, options.patience);
    if (!is_free()) co_return call.fail(apt_failed, fmt::format("E: Could not get lock {}.", lock_file));
    if (is_unfinished_) {
      co_return call.fail(
          apt_failed, "E: dpkg was interrupted, you must manually run 'dpkg --configure -a' to correct the problem.");
    }
  }
  auto changes = resolve_for_apt(call, options);
  if (!changes) co_return call.fail(apt_failed, changes.error());
  call.print(fmt::format("{} upgraded, {} to remove.\n", changes->added.size(), changes->removed.size()));
  if (options.is_simulated) {
    for (const Installed& one : changes->removed) {
      call.print(fmt::format("Remv {} [{}]\n", *one.name, *one.version));
    }
    for (const Installed& one : changes->added) {
      call.print(fmt::format("Inst {} ({} emulated [all])\n", *one.name, *one.version));
    }
  }
  if (options.is_simulated || changes->added.empty()) co_return 0;
  const int status = co_await install(call, std::move(*changes));
  co_return status == 0 ? 0 : call.fail(apt_failed, "E: Sub-process /usr/bin/dpkg returned an error code (1)");
}

shell::Job Packages::apt_mark(shell::Call& call) {
  const std::string operation = call.take();
  call.take_flag("--");
  if (operation == "showhold") {
    for (const Installed& one : installed_) call.print(one.is_held ? *one.name + "\n" : "");
    co_return 0;
  }
  if (operation != "hold" && operation != "unhold") co_return call.reject(apt_failed, operation);
  if (!call.is_root || is_installing()) co_return call.fail(apt_failed, "E: Executing dpkg failed. Are you root?");
  for (Installed& one : installed_) {
    if (std::ranges::count(call.arguments, *one.name) > 0) one.is_held = operation == "hold";
  }
  co_return 0;
}

shell::Job Packages::dpkg(shell::Call& call) {
  call.take_flag("--force-confold --force-confdef");
  if (call.take_flag("--audit -C")) {
    if (is_unfinished_) call.print("The following packages are only half configured.\n");
    co_return 0;
  }
  if (!call.take_flag("--configure") || !call.take_flag("-a --pending") || !call.arguments.empty()) {
    co_return call.reject(2, call.take());
  }
  if (!call.is_root) co_return call.fail(2, "dpkg: error: requested operation requires superuser privilege");
  if (is_installing()) co_return call.fail(2, "dpkg: error: dpkg frontend lock was locked by another process");
  is_unfinished_ = false;
  co_return 0;
}

shell::Job Packages::dpkg_query(shell::Call& call) {
  if (!call.take_flag("-W --show")) co_return call.reject(2, call.take());
  std::string format = call.take_value("-f --showformat").value_or(R"(${Package}\t${Version}\n)");
  if (format.starts_with('=')) format.erase(0, 1);
  call.take_flag("--");
  if (const auto option = call.stray_option()) co_return call.reject(2, *option);
  if (call.arguments.empty()) call.arguments.emplace_back("*");
  int status = 0;
  for (const std::string& pattern : call.arguments) {
    bool is_found = false;
    for (const Installed& one : installed_) {
      if (!matches_pattern(pattern, *one.name)) continue;
      is_found = true;
      call.print(filled_in(format, {{"${Package}", *one.name},
                                    {"${Version}", *one.version},
                                    {"${Status}", one.is_held ? "hold ok installed" : "install ok installed"}}));
    }
    if (!is_found) status = call.fail(1, "dpkg-query: no packages found matching " + pattern);
  }
  co_return status;
}

}  // namespace podwave::emulator
