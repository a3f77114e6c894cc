#include "adapters/emulator/amd/instinct.hpp"
#include "adapters/emulator/amd/network.hpp"
#include "adapters/emulator/bmc/standard.hpp"
#include "adapters/emulator/devices/device.hpp"
#include "adapters/emulator/devices/fabric.hpp"
#include "adapters/emulator/devices/linux/drivers.hpp"
#include "adapters/emulator/devices/linux/kernel.hpp"
#include "adapters/emulator/devices/linux/mpirun.hpp"

namespace podwave::emulator::models {

/// AMD has published neither its bundles' numbers nor the GPUs' watts. They and the bandwidth are our own.
Blueprint helios() {
  return {.trays = {18,
                    {instinct_bundle("MI455X", {"01.26.02.01", "01.26.03.04", "01.26.01.03", "01.26.00.02"}),
                     instinct_tools(), amdgpu_driver(), linux_kernel(), mpi_tests(GpuRuntime::hip), vulcano_cards()}},
          .switches = {6, {sonic_image()}},
          .gpu = {"AMD Instinct MI455X", "75c1", 4, 2000, 1998, 300, 36, 50, 840},
          .host_boot = std::chrono::minutes{6},
          .make_bmc = bmc::standard_bmc({.dialect = bmc::Dialect::aggregator,
                                         .model = "Helios compute tray",
                                         .is_liquid_cooled = true,
                                         .baseboard = bmc::Design::Baseboard::amd,
                                         .baseboard_system = "Accelerators"}),
          .make_switch = make_sonic_switch,
          .make_fabric = make_ifoe_fabric};
}

}  // namespace podwave::emulator::models
