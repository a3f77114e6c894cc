#include "adapters/operations.hpp"

#include "adapters/host/arrival.hpp"
#include "adapters/host/inventory.hpp"
#include "adapters/host/modules.hpp"
#include "adapters/host/package_checks.hpp"
#include "adapters/host/packages.hpp"
#include "adapters/host/site_components.hpp"

namespace podwave::adapters::host {

namespace {

/// The package manager is found on each host, and DKMS may come with the packages.
std::vector<std::string> package_tools(const Prospect& prospect) {
  if (prospect.target->is_external) return {};
  if (prospect.setting("services").empty()) return {"flock", "setsid"};
  return {"flock", "setsid", "systemctl"};
}

}  // namespace

OperationTable offered_operations() {
  using enum OperationInfo::Kind;
  const std::vector<std::string> of_packages{"services", "dkms", "family", "matched", "stream", "repository"};
  const std::vector<std::string> of_commands{"version", "install", "activate", "runs_on", "image_from"};
  return {
      {"host.inventory", {.info = {.kind = probe, .settings = of_packages, .uses_os = true}, .probe = probe_host}},
      {"packages.install",
       {.info = {.kind = component_step, .settings = of_packages, .uses_os = true},
        .run = install_packages,
        .more_tools = package_tools,
        .check = check_packages}},
      {"packages.modules", {{.kind = component_step, .settings = of_packages, .uses_os = true}, build_modules}},
      {"host.await_driver", {{.kind = device_step, .uses_os = true}, await_driver}},

      {"command.version", {.info = {.kind = probe, .settings = of_commands}, .probe = probe_by_command}},
      {"command.install",
       {.info = {.kind = component_step, .settings = of_commands},
        .run = install_by_command,
        .more_tools = command_tools,
        .check = check_commands}},
      {"command.activate", {{.kind = component_step, .settings = of_commands}, activate_by_command}},
  };
}

}  // namespace podwave::adapters::host
