#include "adapters/host/modules.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/host/jobs.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

/// Distributions have "nvidia-srv" and "nvidia-open" for the module "nvidia".
bool is_named(const Build& build, std::string_view module) {
  return build.module == module || build.module.starts_with(fmt::format("{}-", module));
}

/// The module "6.19.0" is "6.19.0-2307534.24.04" to DKMS, and its package is "1:6.19.0.31200000-2307534.24.04".
bool is_build_of(const Build& build, const WantedModule& module) {
  const std::size_t hyphen = std::min(build.version.find('-'), build.version.size());
  const std::string number = build.version.substr(hyphen);
  const auto has_number = [&](const Package& package) { return package.version.ends_with(number); };
  return is_named(build, module.name) && std::ranges::count(module.versions, build.version.substr(0, hyphen)) > 0 &&
         (module.packages.empty() || std::ranges::any_of(module.packages, has_number));
}

bool is_known_to_dkms(const System& system, const WantedModule& module) {
  return std::ranges::any_of(
      system.builds, [&](const Build& build) { return build.module == module.name || is_build_of(build, module); });
}

/// For a module that comes ready built.
io::Task<bool> has_module_file(Shell& shell, const std::string& kernel, const WantedModule& module) {
  const std::string command = fmt::format("modinfo -k {} -F version {}", quote(kernel), quote(module.name));
  const io::CommandOutput file = co_await shell.run(shell.as_root(command));
  co_return file.status == 0 && std::ranges::count(module.versions, trim(file.out)) > 0;
}

/// The version that is loaded. On the way back from a kernel that loaded none, it is what DKMS has.
WantedModule present_module(const System& system, const std::string& name) {
  if (const auto loaded = system.loaded.find(name); loaded != system.loaded.end()) return {name, {loaded->second}};
  WantedModule module{name};
  for (const Build& build : system.builds) {
    const std::string version = build.version.substr(0, build.version.find('-'));
    if (build.module == name && std::ranges::count(module.versions, version) == 0) module.versions.push_back(version);
  }
  return module;
}

io::Task<std::string> present_modules_shortfall(Shell& shell, const System& system, const Question& question) {
  for (const std::string& name : question.modules) {
    const WantedModule module = present_module(system, name);
    if (!is_known_to_dkms(system, module)) {
      // Whoever loaded a module that the host does not have will do so again.
      const bool is_the_hosts = co_await has_module_file(shell, system.kernel, module);
      if (!is_the_hosts) continue;
    }
    std::string lacking = co_await module_shortfall(shell, system, module);
    if (!lacking.empty()) co_return lacking;
  }
  co_return "";
}

}  // namespace

io::Task<std::string> module_shortfall(Shell& shell, const System& system, const WantedModule& module) {
  const std::string& kernel = system.boot.next_kernel();
  if (kernel.empty()) refuse("GRUB's default entry names no vmlinuz-VERSION, so the kernel that will boot is unknown");
  const std::string wanted =
      fmt::format("{} {} for kernel {}, which will boot", module.name, join(module.versions, " or "), kernel);
  if (!is_known_to_dkms(system, module)) {
    const bool has_file = co_await has_module_file(shell, kernel, module);
    if (has_file) co_return "";
    co_return "neither DKMS nor a package has installed " + wanted;
  }
  const bool is_built = std::ranges::any_of(system.builds, [&](const Build& build) {
    return build.is_installed && build.kernel == kernel && is_build_of(build, module);
  });
  if (is_built) co_return "";
  co_return "DKMS has not installed " + wanted;
}

std::string build_modules_line(std::string_view kernel) {
  return fmt::format("dkms autoinstall -k {} >&2\n", quote(kernel));
}

io::Task<Success> build_modules(Attempt& attempt) {
  if (attempt.action().target->is_external) co_return noted("left to the site");
  Question question{.about_next_boot = true};
  for (const PackageSettings& driver : drivers_of(*attempt.action().profile, attempt.device().role)) {
    question.modules.push_back(driver.module);
  }
  JobRunner runner{attempt};
  auto result = co_await runner.earlier_result();
  for (;;) {
    const System system = co_await read_system(runner.shell(), question);
    const std::string lacking = co_await present_modules_shortfall(runner.shell(), system, question);
    if (lacking.empty() && result) co_return Success();
    if (lacking.empty()) co_return noted("already built");
    if (result) fail(fmt::format("{} ({})", lacking, describe(*result)));
    const std::string& kernel = system.boot.next_kernel();
    result = co_await runner.run("build the modules for kernel " + kernel, build_modules_line(kernel));
  }
}

}  // namespace podwave::adapters::host
