#include "adapters/operations.hpp"

#include "adapters/redfish/bmc_restart.hpp"
#include "adapters/redfish/hazards.hpp"
#include "adapters/redfish/health.hpp"
#include "adapters/redfish/host_steps.hpp"
#include "adapters/redfish/inventory.hpp"
#include "adapters/redfish/power_cycle.hpp"
#include "adapters/redfish/update.hpp"

namespace podwave::adapters::redfish {

OperationTable offered_operations() {
  using enum OperationInfo::Kind;
  return {
      {"redfish.inventory",
       {.info = {.kind = probe, .settings = {"login"}, .uses_bmc = true}, .probe = probe_inventory}},
      {update_operation,
       {.info = {.kind = component_step,
                 .settings = {"part", "push", "targets", "apply_time", "force", "parameters", "oem_parameters",
                              "preserve", "discard", "bmc_restarts", "baseboard", "image_from"},
                 .uses_bmc = true},
        .run = update_firmware,
        .check = check_updates}},
      {"redfish.restart_bmc", {{.kind = device_step, .settings = {"manager"}, .uses_bmc = true}, restart_bmc}},
      {"redfish.shutdown",
       {.info = {.kind = device_step, .settings = {"grace"}, .uses_bmc = true}, .run = shut_down, .tools = "flock"}},
      {"redfish.power_on", {{.kind = device_step, .settings = {"version_wait"}, .uses_bmc = true}, power_on}},
      {"redfish.power_cycle",
       {{.kind = device_step,
         .settings = {"activation", "hold", "grace", "baseboard", "version_wait"},
         .uses_bmc = true},
        cycle_power}},
      {"redfish.health",
       {{.kind = measurement, .settings = {"baseboard"}, .gates = {Gate::before, Gate::health}, .uses_bmc = true},
        measure_health}},
      {"redfish.hazards", {{.kind = pod_measurement, .gates = {Gate::before}}, measure_hazards}},
  };
}

}  // namespace podwave::adapters::redfish
