#include "adapters/emulator/devices/mellanox/mellanox_cards.hpp"
#include "adapters/emulator/models/nvl72.hpp"

namespace podwave::emulator::models {

Blueprint gb200_catalina() {
  GpuModel gpu = gb200_nvl72().gpu;
  gpu.per_tray = 2;
  Blueprint blueprint = nvl_rack(Model::gb200_catalina, gpu);
  blueprint.racks = 2;
  blueprint.trays.fittings.push_back(mellanox_cards(7, 2, 0));
  return blueprint;
}

}  // namespace podwave::emulator::models
