#include "adapters/operations.hpp"

#include "adapters/redfish/hazards.hpp"
#include "adapters/redfish/inventory.hpp"

namespace podwave::adapters::redfish {

OperationTable offered_operations() {
  using enum OperationInfo::Kind;
  return {

      {"redfish.inventory", {.info = {.kind = probe, .uses_bmc = true}, .probe = probe_inventory}},
      {"redfish.hazards", {{.kind = pod_measurement, .gates = {Gate::before}}, measure_hazards}},
  };
}

}  // namespace podwave::adapters::redfish
