#include "adapters/operations.hpp"

#include "adapters/loads/bandwidth.hpp"
#include "adapters/nvidia/aux_cycle.hpp"
#include "adapters/nvidia/domain.hpp"
#include "adapters/nvidia/fabric_manager.hpp"
#include "adapters/nvidia/gpus.hpp"
#include "adapters/nvidia/nvue.hpp"
#include "adapters/nvidia/package_file.hpp"
#include "adapters/nvidia/stress.hpp"
#include "adapters/nvidia/switch_images.hpp"
#include "adapters/nvidia/switch_restart.hpp"
#include "adapters/nvidia/tray_firmware.hpp"
#include "adapters/nvidia/tray_power.hpp"
#include "adapters/nvidia/tray_uploads.hpp"
#include "adapters/nvidia/update_method.hpp"
#include "adapters/redfish/connect.hpp"

namespace podwave::adapters::nvidia {

namespace {

constexpr std::string_view diagnostic_tools = "flock setsid timeout dcgmi nvidia-smi dmesg";

/// One item for each image that may be sent, the way back included.
template <class Item, class Make>
std::vector<Item> for_each_image(std::span<const Prospect> prospects, Make make) {
  std::vector<Item> items;
  for (const Prospect& prospect : prospects) {
    for (const Target* target : {prospect.target, prospect.way_back}) {
      if (target != nullptr && target->image) items.push_back(make(prospect, *target->image));
    }
  }
  return items;
}

io::Task<> check_packages(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                          std::vector<std::string>& problems) {
  const auto packages = for_each_image<TrayPackage>(prospects, [](const Prospect& prospect, const Image& image) {
    return TrayPackage{prospect.setting("targets"), image.file};
  });
  Web bmc = redfish::connect(errand, device, *prospects.front().profile);
  co_await check_tray_uploads(bmc, packages, problems);
}

io::Task<> check_room(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                      std::vector<std::string>& /*problems*/) {
  const auto images = for_each_image<SwitchImage>(prospects, [](const Prospect& prospect, const Image& image) {
    return SwitchImage{prospect.setting("firmware"), &image};
  });
  co_await require_room(errand, device, images);
}

io::Task<Success> check_package(Attempt& attempt) {
  require_no_recovery_package(attempt.image().file);
  co_return Success();
}

io::Task<> check_package_files(Errand& /*errand*/, const Device& /*device*/, std::span<const Prospect> prospects,
                               std::vector<std::string>& /*problems*/) {
  const auto files = for_each_image<std::filesystem::path>(
      prospects, [](const Prospect& /*prospect*/, const Image& image) { return image.file; });
  for (const std::filesystem::path& file : files) require_no_recovery_package(file);
  co_return;
}

}  // namespace

OperationTable offered_operations() {
  using enum OperationInfo::Kind;
  return {

      {"nvue.inventory", {.info = {.kind = probe, .uses_os = true}, .probe = probe_switch}},
      {"nvue.os_version", {.info = {.kind = probe, .uses_os = true}, .probe = probe_switch_os}},
      {"nvidia.update_method", {.info = {.kind = probe, .uses_bmc = true}, .probe = probe_update_method}},
      {"nvidia.domain", {.info = {.kind = probe, .uses_os = true}, .probe = probe_domain, .is_extra = true}},

      {"nvidia.check_package", {.info = {.kind = component_step}, .run = check_package, .check = check_package_files}},
      {"nvidia.stage", {{.kind = component_step, .settings = {"targets"}, .uses_bmc = true}, stage_package}},
      {"nvidia.install",
       {.info = {.kind = component_step, .settings = {"targets"}, .uses_bmc = true},
        .run = install_package,
        .check = check_packages}},
      {"host.shutdown",
       {.info = {.kind = device_step, .settings = {"grace"}, .uses_bmc = true, .uses_os = true},
        .run = shut_down_host,
        .tools = "flock"}},
      {"nvidia.aux_cycle", {{.kind = device_step, .uses_bmc = true}, cycle_aux_power}},
      {"nvidia.boot",
       {.info = {.kind = device_step, .settings = {"fabric_wait"}, .uses_bmc = true, .uses_os = true},
        .run = boot_host,
        .tools = "nvidia-smi"}},
      {"nvidia.await_gpus",
       {.info = {.kind = device_step, .settings = {"fabric_wait"}, .uses_os = true},
        .run = await_gpus,
        .tools = "nvidia-smi"}},

      {"nvidia.gpu_state",
       {.info =
            {.kind = measurement, .settings = {"host_memory"}, .gates = {Gate::before, Gate::health}, .uses_os = true},
        .run = measure_gpu_state,
        .tools = "nvidia-smi dmesg"}},
      {"nvidia.health",
       {.info = {.kind = measurement, .settings = {"dcgm", "host_memory"}, .gates = {Gate::health}, .uses_os = true},
        .run = measure_health,
        .tools = diagnostic_tools}},
      {"nvidia.fabric_manager",
       {.info = {.kind = measurement, .settings = {"fabric_wait"}, .gates = {Gate::health}, .uses_os = true},
        .run = measure_fabric_manager,
        .tools = "systemctl nv-fabricmanager"}},
      {"nvidia.links",
       {.info = {.kind = measurement, .gates = {Gate::links}, .uses_os = true},
        .run = measure_links,
        .tools = "nvidia-smi"}},
      {"nvidia.bandwidth", loads::bandwidth_operation()},
      {"nvidia.stress",
       {.info = {.kind = measurement,
                 .settings = {"unread_limit"},
                 .gates = {Gate::stress},
                 .uses_bmc = true,
                 .uses_os = true},
        .run = measure_stress,
        .tools = diagnostic_tools}},

      {"nvue.copy",
       {.info = {.kind = component_step, .settings = {"firmware", "image_from"}, .uses_os = true},
        .run = copy_to_switch,
        .check = check_room}},
      {"nvue.install", {{.kind = component_step, .settings = {"firmware"}, .uses_os = true}, install_on_switch}},
      {"nvue.restart", {{.kind = device_step, .uses_os = true}, restart_switch}},
      {"nvidia.switch_power_cycle", {{.kind = device_step, .uses_bmc = true, .uses_os = true}, power_cycle_switch}},
      {"nvue.fabric_ready", {{.kind = pod_step}, await_fabric}},
  };
}

}  // namespace podwave::adapters::nvidia
