#include "adapters/operations.hpp"

#include "adapters/sonic/activation.hpp"
#include "adapters/sonic/fabric_manager.hpp"
#include "adapters/sonic/install.hpp"
#include "adapters/sonic/inventory.hpp"
#include "adapters/sonic/ports.hpp"

namespace podwave::adapters::sonic {

OperationTable offered_operations() {
  using enum OperationInfo::Kind;
  std::vector<std::string> activation_settings = FabricManager::settings();
  activation_settings.emplace_back("settle");
  return {
      {"sonic.inventory",
       {.info = {.kind = probe, .settings = FabricManager::settings(), .uses_os = true}, .probe = probe_tray}},
      {"sonic.copy",
       {.info = {.kind = component_step, .settings = {"image_from"}, .uses_os = true},
        .run = copy_image,
        .tools = "sha256sum chown",
        .check = check_copy}},
      {"sonic.install",
       {.info = {.kind = component_step, .settings = {"package_migration", "image_from"}, .uses_os = true},
        .run = install_image,
        .tools = "flock setsid timeout sonic-installer show"}},
      {"sonic.activate",
       {.info = {.kind = component_step, .settings = activation_settings, .uses_os = true},
        .run = activate_image,
        .tools = "flock setsid sonic-installer show reboot",
        .check = check_quorum}},
      {"sonic.ports",
       {.info =
            {.kind = measurement, .settings = {"ports_wait"}, .gates = {Gate::health, Gate::links}, .uses_os = true},
        .run = measure_ports}},
      {"sonic.fabric_ready", {{.kind = pod_step}, await_fabric}},
  };
}

}  // namespace podwave::adapters::sonic
