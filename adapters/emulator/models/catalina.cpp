#include "adapters/emulator/models/nvl72.hpp"

namespace podwave::emulator::models {

Blueprint gb200_catalina() {
  GpuModel gpu = gb200_nvl72().gpu;
  gpu.per_tray = 2;
  Blueprint blueprint = nvl_rack(Model::gb200_catalina, gpu);
  blueprint.racks = 2;
  return blueprint;
}

}  // namespace podwave::emulator::models
