#include "adapters/operations.hpp"

#include "adapters/host/packages.hpp"
#include "adapters/nvidia/bandwidth.hpp"
#include "adapters/nvidia/gpus.hpp"
#include "adapters/nvidia/nvue.hpp"
#include "adapters/nvidia/stress.hpp"
#include "adapters/nvidia/switch_images.hpp"
#include "adapters/nvidia/switch_restart.hpp"
#include "adapters/nvidia/tray_firmware.hpp"
#include "adapters/nvidia/tray_power.hpp"
#include "adapters/redfish/hazards.hpp"
#include "adapters/redfish/inventory.hpp"
#include "adapters/schedulers/scheduler.hpp"
#include "adapters/site/hooks.hpp"
#include "adapters/survey.hpp"

namespace podwave {
namespace adapters {
namespace {

using Table = std::map<std::string_view, Operation>;

Table make_table() {
  using enum OperationInfo::Kind;
  return {
      {"redfish.inventory", {.info = {.kind = probe, .uses_bmc = true}, .probe = redfish::probe_inventory}},
      {"nvidia.driver_version", {.info = {.kind = probe, .uses_os = true}, .probe = nvidia::probe_driver}},
      {"nvue.inventory", {.info = {.kind = probe, .uses_os = true}, .probe = nvidia::probe_switch}},
      {operations::inventory, {{.kind = measurement, .gates = {Gate::versions}}, take_inventory}},

      {operations::drain, {{.kind = pod_step}, drain_nodes}},
      {operations::await_empty, {{.kind = pod_step}, await_empty_nodes}},
      {operations::resume, {{.kind = pod_step}, resume_nodes}},
      {operations::hook, {{.kind = pod_step, .settings = {"hook"}}, run_hook}},

      {"nvidia.stage", {{.kind = component_step, .settings = {"targets"}, .uses_bmc = true}, nvidia::stage_package}},
      {"nvidia.install",
       {{.kind = component_step, .settings = {"targets"}, .uses_bmc = true}, nvidia::install_package}},
      {"packages.install",
       {{.kind = component_step, .settings = {"services", "dkms"}, .uses_os = true}, host::install_packages}},
      {"host.shutdown",
       {{.kind = device_step, .settings = {"grace"}, .uses_bmc = true, .uses_os = true}, nvidia::shut_down_host}},
      {"nvidia.aux_cycle", {{.kind = device_step, .uses_bmc = true}, nvidia::cycle_aux_power}},
      {"nvidia.boot",
       {{.kind = device_step, .settings = {"fabric_wait"}, .uses_bmc = true, .uses_os = true}, nvidia::boot_host}},

      {"redfish.hazards", {{.kind = pod_measurement, .gates = {Gate::before}}, redfish::measure_hazards}},
      {"nvidia.gpu_state",
       {{.kind = measurement, .settings = {"host_memory"}, .gates = {Gate::before, Gate::health}, .uses_os = true},
        nvidia::measure_gpu_state}},
      {"nvidia.health",
       {{.kind = measurement, .settings = {"dcgm", "host_memory"}, .gates = {Gate::health}, .uses_os = true},
        nvidia::measure_health}},
      {"nvidia.links", {{.kind = measurement, .gates = {Gate::links}, .uses_os = true}, nvidia::measure_links}},
      {"nvidia.bandwidth",
       {{.kind = pod_measurement, .settings = {"launcher", "test"}, .gates = {Gate::links, Gate::performance}},
        nvidia::measure_bandwidth}},
      {"nvidia.stress",
       {{.kind = measurement, .settings = {"unread_limit"}, .gates = {Gate::stress}, .uses_bmc = true, .uses_os = true},
        nvidia::measure_stress}},

      {"nvue.copy", {{.kind = component_step, .settings = {"firmware"}, .uses_os = true}, nvidia::copy_to_switch}},
      {"nvue.install",
       {{.kind = component_step, .settings = {"firmware"}, .uses_os = true}, nvidia::install_on_switch}},
      {"nvue.restart", {{.kind = device_step, .uses_os = true}, nvidia::restart_switch}},
      {"nvue.fabric_ready", {{.kind = pod_step}, nvidia::await_fabric}},
  };
}

const Table& table() {
  static const Table all = make_table();
  return all;
}

}  // namespace

const Operation* find_operation(std::string_view name) {
  const auto found = table().find(name);
  return found == table().end() ? nullptr : &found->second;
}

}  // namespace adapters

const Operations& known_operations() {
  static const Operations known = [] {
    Operations infos;
    for (const auto& [name, operation] : adapters::table()) infos.emplace(name, operation.info);
    return infos;
  }();
  return known;
}

}  // namespace podwave
