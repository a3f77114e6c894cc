#include "adapters/operations.hpp"

#include "adapters/pensando/cards.hpp"
#include "adapters/pensando/firmware.hpp"

namespace podwave::adapters::pensando {

OperationTable offered_operations() {
  using enum OperationInfo::Kind;
  return {
      {"nicctl.inventory", {.info = {.kind = probe, .uses_os = true}, .probe = probe_cards}},
      {update_operation,
       {.info = {.kind = component_step, .settings = {"products", "activation", "image_from"}, .uses_os = true},
        .run = update_cards,
        .tools = "flock setsid timeout sha256sum chown nicctl",
        .check = check_update}},
      {"nicctl.reset", {{.kind = device_step, .settings = {"cards_wait"}, .uses_os = true}, reset_cards}},
      {"nicctl.state",
       {{.kind = measurement, .settings = {"ports_wait"}, .gates = {Gate::before, Gate::health}, .uses_os = true},
        measure_cards}},
  };
}

}  // namespace podwave::adapters::pensando
