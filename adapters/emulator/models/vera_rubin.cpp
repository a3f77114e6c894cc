#include "adapters/emulator/devices/mellanox/mellanox_cards.hpp"
#include "adapters/emulator/devices/shelves/power_shelf.hpp"
#include "adapters/emulator/models/nvl72.hpp"

namespace podwave::emulator::models {

Blueprint vr_nvl72() {
  // Our own model. Each figure is above the profile's, which must serve whatever the real ones are.
  Blueprint blueprint = nvl_rack(Model::vr_nvl72, {"NVIDIA Rubin", "0000", 4, 2300, 2299, 200, 36, 56.25, 1600});
  blueprint.has_switch_bmcs = true;
  blueprint.trays.fittings.push_back(mellanox_cards(9, 8, 0));
  add_power_shelves(blueprint, 4, ShelfMaker::liteon_rubin);
  return blueprint;
}

}  // namespace podwave::emulator::models
