#include "adapters/emulator/models/nvl72.hpp"

#include "adapters/emulator/devices/linux/drivers.hpp"
#include "adapters/emulator/devices/linux/kernel.hpp"
#include "adapters/emulator/devices/linux/mpirun.hpp"
#include "adapters/emulator/devices/mellanox/mellanox_cards.hpp"
#include "adapters/emulator/devices/shelves/power_shelf.hpp"
#include "adapters/emulator/nvidia/firmware.hpp"
#include "adapters/emulator/nvidia/nvlink_domain.hpp"
#include "adapters/emulator/nvidia/switch_tray.hpp"
#include "adapters/emulator/nvidia/tools.hpp"
#include "adapters/emulator/nvidia/tray_bmc.hpp"

namespace podwave::emulator::models {

Blueprint nvl_rack(Model model, const GpuModel& gpu) {
  return {.trays = {18, {nvidia_tray_firmware(model), nvidia_driver(), linux_kernel(), nvidia_tools(), mpi_tests()}},
          .switches = {9, {nvidia_switch_firmware(model)}},
          .gpu = gpu,
          .make_bmc = [](ComputeTray& tray) { return std::make_unique<NvidiaBmc>(tray); },
          .make_switch = [](Pod& pod, const DeviceSpec& spec) { return std::make_unique<SwitchTray>(pod, spec); },
          .make_fabric = [](Pod& pod) { return std::make_unique<NvlinkDomain>(pod); }};
}

namespace {

Blueprint nvl72(Model model, const GpuModel& gpu) {
  Blueprint blueprint = nvl_rack(model, gpu);
  blueprint.trays.fittings.push_back(mellanox_cards(model == Model::gb200_nvl72 ? 7 : 8, 4, 1));
  add_power_shelves(blueprint, 8);
  return blueprint;
}

}  // namespace

Blueprint gb200_nvl72() {
  return nvl72(Model::gb200_nvl72, {"NVIDIA GB200", "2941", 4, 1200, 1199, 150, 18, 53.125, 840});
}

Blueprint gb300_nvl72() {
  return nvl72(Model::gb300_nvl72, {"NVIDIA GB300", "31C2", 4, 1400, 1399, 150, 18, 53.125, 840});
}

}  // namespace podwave::emulator::models
