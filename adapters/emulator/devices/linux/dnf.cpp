// Red Hat's package tools. NVIDIA's driver comes in a module stream for each branch.
#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/linux/packages.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr std::string_view driver_module = "nvidia-driver";
constexpr std::string_view needs_root = "Error: This command has to be run with superuser privileges.";

/// "NAME-VERSION-RELEASE" as its name and the rest; the name is empty if it is not that.
std::pair<std::string_view, std::string_view> name_and_version(std::string_view argument) {
  const std::size_t hyphen = argument.substr(0, argument.rfind('-')).rfind('-');
  if (hyphen == std::string_view::npos) return {};
  return {argument.substr(0, hyphen), argument.substr(hyphen + 1)};
}

/// Takes the option that names a file of protected packages, and returns the file's text.
std::string take_protected(shell::Call& call) {
  constexpr std::string_view option = "--setopt=protected_packages=glob:";
  const auto* const found =
      std::ranges::find_if(call.arguments, [&](const std::string& one) { return one.starts_with(option); });
  if (found == call.arguments.end()) return "";
  const shell::Opened file = call.machine->read(found->substr(option.size()), call.is_root);
  call.arguments.take(static_cast<std::size_t>(found - call.arguments.begin()));
  return file ? std::string((*file)->text()) : "";
}

}  // namespace

struct Packages::DnfOptions {
  explicit DnfOptions(shell::Call& call)
      : yes(call.take_flag("-y --assumeyes") && !call.take_flag("--assumeno")),
        may_erase(call.take_flag("--allowerasing")),
        heeds_locks(!call.take_flag("--disableplugin=versionlock")),
        sees_all_streams(call.take_flag("--setopt=*.module_hotfixes=1")) {}

  bool yes;
  bool may_erase;
  bool heeds_locks;
  bool sees_all_streams;
};

Result<Packages::Transaction, std::string> Packages::resolve_for_dnf(const shell::Call& call,
                                                                     const DnfOptions& options) const {
  std::vector<Installed> wanted;
  wanted.reserve(call.arguments.size());
  for (const std::string& argument : call.arguments) {
    const auto [name, version] = name_and_version(argument);
    if (name.empty()) return "Error: Unable to find a match: " + argument;
    wanted.push_back({intern(name), intern(version)});
  }
  Transaction transaction = resolve(wanted);
  for (const Installed& added : transaction.added) {
    const auto is_locked = [&](const Installed& one) { return one.name == added.name && one.is_held; };
    const std::string stream = fmt::format("{}-open", split(*added.version, '.').front());
    const bool is_in_other_stream = distribution_.module == "nvidia" && carries_module(added) &&
                                    (module_stream_ == nullptr || *module_stream_ != stream);
    if ((options.heeds_locks && std::ranges::any_of(installed_, is_locked)) ||
        (is_in_other_stream && !options.sees_all_streams)) {
      return fmt::format("All matches were filtered out.\nError: Unable to find a match: {}-{}", *added.name,
                         *added.version);
    }
  }
  if (!transaction.removed.empty() && !options.may_erase) return std::string("Error: \n Problem: conflicting requests");
  return transaction;
}

shell::Job Packages::dnf(shell::Call& call) {
  const DnfOptions options{call};
  const std::string protected_names = take_protected(call);
  call.take_flag("-q --assumeno --setopt=clean_requirements_on_remove=False");
  if (const auto option = call.stray_option()) co_return call.reject(2, *option);
  if (!call.is_root) co_return call.fail(1, needs_root);
  const std::string operation = call.take();
  if (operation == "clean") co_return 0;
  if (operation == "module") co_return dnf_module(call);
  if (operation == "versionlock") co_return dnf_versionlock(call);
  if (operation != "install") co_return call.reject(1, operation);

  const std::function<bool()> is_free = [this] { return !is_installing(); };
  while (!is_free()) co_await call.machine->wait(is_free, std::nullopt);
  auto changes = resolve_for_dnf(call, options);
  if (!changes) co_return call.fail(1, changes.error());
  for (const Installed& gone : changes->removed) {
    if (std::ranges::count(split(protected_names, '\n'), *gone.name) == 0) continue;
    co_return call.fail(1, "Error: \n Problem: problem with installed package " + *gone.name);
  }
  call.print("Dependencies resolved.\n");
  if (changes->added.empty()) {
    call.print("Nothing to do.\nComplete!\n");
    co_return 0;
  }
  for (const auto* rows : {&changes->added, &changes->removed}) {
    if (!rows->empty()) call.print(rows == &changes->added ? "Installing:\n" : "Removing dependent packages:\n");
    for (const Installed& one : *rows) {
      call.print(fmt::format(" {}  noarch  {}  emulated  12 M\n", *one.name, *one.version));
    }
  }
  call.print("\nTransaction Summary\n");
  if (!options.yes) co_return call.fail(1, "Operation aborted.");
  const int status = co_await install(call, std::move(*changes));
  co_return status == 0 ? 0 : call.fail(1, "Error: Transaction failed");
}

int Packages::dnf_module(shell::Call& call) {
  const std::string verb = call.take();
  const std::string argument = call.take();
  const std::vector<std::string_view> parts = split(argument, ':');
  if (distribution_.module != "nvidia" || parts.front() != driver_module) {
    return call.fail(1, "Error: No matching Modules to list");
  }
  if (verb == "reset") {
    module_stream_ = nullptr;
  } else if (verb == "enable" && parts.size() == 2) {
    if (module_stream_ != nullptr && *module_stream_ != parts[1]) {
      return call.fail(1, "Error: It is not possible to switch enabled streams of a module.");
    }
    module_stream_ = intern(parts[1]);
  } else if (verb != "list") {
    return call.reject(1, verb);
  }
  return 0;
}

int Packages::dnf_versionlock(shell::Call& call) {
  const std::string verb = call.take();
  if (verb != "add" && verb != "delete") return call.reject(1, verb);
  for (Installed& one : installed_) {
    const std::string full = fmt::format("{}-{}", *one.name, *one.version);
    if (std::ranges::count(call.arguments, full) > 0) one.is_held = verb == "add";
  }
  return 0;
}

std::string Packages::versionlock_list() const {
  std::string list;
  for (const Installed& one : installed_) {
    if (one.is_held) list += fmt::format("\n# Added lock\n{}-0:{}.*\n", *one.name, *one.version);
  }
  return list;
}

/// Only `-qa`.
shell::Job Packages::rpm(shell::Call& call) {
  const std::string format = call.take_value("--qf --queryformat").value_or(R"(%{NAME}-%{VERSION}-%{RELEASE}\n)");
  if (!call.take_flag("-qa") || call.stray_option()) co_return call.reject(1, join(call.arguments, " "));
  for (const Installed& one : installed_) {
    const auto matches = [&](const std::string& pattern) { return matches_pattern(pattern, *one.name); };
    if (!call.arguments.empty() && std::ranges::none_of(call.arguments, matches)) continue;
    const std::vector<std::string_view> parts = split(*one.version, '-');
    call.print(
        filled_in(format, {{"%{NAME}", *one.name}, {"%{VERSION}", parts.front()}, {"%{RELEASE}", parts.back()}}));
  }
  co_return 0;
}

}  // namespace podwave::emulator
