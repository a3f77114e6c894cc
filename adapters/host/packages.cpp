#include "adapters/host/packages.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/jobs.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

constexpr std::string_view install_options = "-y --allow-downgrades --allow-change-held-packages";

struct Package {
  std::string name;
  std::string version;
};

std::vector<Package> packages_of(const Target& target) {
  std::vector<Package> packages;
  for (const std::string& text : target.packages) {
    const auto pieces = split(text, '=');
    // apt reads a leading hyphen as an option, and a trailing one as "remove".
    if (pieces.size() != 2 || !is_made_of(pieces[0], "+-.:") || !is_made_of(pieces[1], "+-.:~") ||
        text.starts_with('-') || text.ends_with('-')) {
      refuse(fmt::format("the package \"{}\" is not written as name=version", printable(text)));
    }
    packages.push_back({std::string{pieces[0]}, std::string{pieces[1]}});
  }
  if (packages.empty()) refuse("the release names no packages for this component");
  return packages;
}

std::string names_of(const std::vector<Package>& packages) {
  std::vector<std::string> names;
  names.reserve(packages.size());
  for (const Package& package : packages) names.push_back(package.name);
  return command_line(names);
}

std::string install_script(const Attempt& attempt, const std::vector<Package>& packages) {
  std::string script;
  const std::string services = attempt.setting("services");
  // A host need not have every one of the services.
  for (const std::string_view service : words_of(services))
    script += fmt::format("systemctl stop {}\n", quote(service));
  // dpkg first finishes whatever an interrupted install left. One stale repository need not stop the install.
  return script + fmt::format(
                      "{0} dpkg --configure -a\n"
                      "{0} apt-get update\n"
                      "{0} apt-get install {3}"
                      " -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-confold {1} && apt-mark hold {2}",
                      "env DEBIAN_FRONTEND=noninteractive LC_ALL=C", command_line(attempt.action().target->packages),
                      names_of(packages), install_options);
}

bool lists_installed(std::string_view listing, const Package& package) {
  const std::string_view name = split(package.name, ':').front();
  return std::ranges::any_of(split(listing, '\n'), [&](std::string_view line) {
    const auto cells = words_of(line);
    return cells.size() > 2 && cells[0] == name && cells[1] == package.version && cells.back() == "installed";
  });
}

/// Lines read "nvidia/580.126.20, 6.8.0-1025-nvidia, aarch64: installed".
bool lists_module(std::string_view listing, std::string_view module, std::string_view kernel, const Target& target) {
  return std::ranges::any_of(split(listing, '\n'), [&](std::string_view line) {
    const auto names = [&](const std::string& version) { return contains(line, version + ','); };
    return line.starts_with(module) && contains(line, fmt::format(" {},", kernel)) && contains(line, ": installed") &&
           std::ranges::any_of(target.expect.front().versions, names);
  });
}

/// What keeps the host from holding the target; empty if nothing does.
io::Task<std::string> shortfall(Attempt& attempt, Shell& shell, const std::vector<Package>& packages) {
  const io::CommandOutput listing =
      co_await shell.run(R"(dpkg-query -W -f '${Package} ${Version} ${Status}\n' )" + names_of(packages));
  for (const Package& package : packages) {
    if (!lists_installed(listing.out, package)) {
      co_return fmt::format("{} {} is not installed", package.name, package.version);
    }
  }
  const std::string module = attempt.setting("dkms");
  if (module.empty()) co_return "";
  const io::CommandOutput modules = co_await shell.run("uname -r && " + shell.as_root("dkms status"));
  if (modules.status != 0) co_return fmt::format("dkms status failed ({})", describe(modules));
  const std::string_view kernel = trim(split(modules.out, '\n').front());
  if (lists_module(modules.out, module, kernel, *attempt.action().target)) co_return "";
  co_return fmt::format("DKMS has not installed that version of {} for kernel {}", module, kernel);
}

}  // namespace

io::Task<Success> install_packages(Attempt& attempt) {
  const Target& target = *attempt.action().target;
  const std::vector<Package> packages = packages_of(target);
  JobRunner runner{attempt};
  auto result = co_await runner.earlier_result();
  if (!result) {
    const std::string lacking = co_await shortfall(attempt, runner.shell(), packages);
    if (lacking.empty()) co_return noted("already installed");
    result = co_await runner.run("install " + join(target.packages), install_script(attempt, packages));
  }
  if (result->status != 0) {
    const std::string message = fmt::format("apt failed ({})", describe(*result));
    if (contains(result->err, "E: Unable to locate package") || contains(result->err, "E: Version '")) reject(message);
    fail(message);
  }
  const std::string lacking = co_await shortfall(attempt, runner.shell(), packages);
  if (!lacking.empty()) fail(lacking);
  co_return Success();
}

io::Task<> simulate_install(Shell& shell, const Target& target) {
  packages_of(target);
  const std::string command =
      fmt::format("env LC_ALL=C apt-get -s install {} {}", install_options, command_line(target.packages));
  const io::CommandOutput output = co_await shell.run(shell.as_root(command));
  if (output.status == 0) co_return;
  reject(fmt::format("apt cannot install the release's packages ({}); if its lists are old, run `apt-get update` there",
                     describe(output)));
}

}  // namespace podwave::adapters::host
