#include "adapters/emulator/amd/instinct.hpp"
#include "adapters/emulator/amd/network.hpp"
#include "adapters/emulator/bmc/standard.hpp"
#include "adapters/emulator/devices/linux/drivers.hpp"
#include "adapters/emulator/devices/linux/kernel.hpp"
#include "adapters/emulator/devices/linux/mpirun.hpp"

namespace podwave::emulator::models {
namespace {

/// Each activates the bundle in its own way.
void choose_maker(DeviceSpec& device, std::size_t pod) {
  constexpr std::array dialects{bmc::Dialect::aggregator, bmc::Dialect::supermicro, bmc::Dialect::dell};
  device.oddities.add(dialects.at(pod % dialects.size()));
}

}  // namespace

Blueprint mi355x_ubb() {
  return {.trays = {1,
                    {instinct_bundle("MI350_355H", {"01.25.17.07", "01.26.00.02", "01.25.16.03", "01.25.13.01"}),
                     instinct_tools(), amdgpu_driver(), linux_kernel(), mpi_tests(GpuRuntime::hip), pollara_cards()}},
          .gpu = {"AMD Instinct MI355X", "75a3", 8, 1400, 1398, 240, 7, 76, 380},
          .host_boot = std::chrono::minutes{6},
          .make_bmc = bmc::standard_bmc({.dialect = bmc::Dialect::aggregator,
                                         .model = "MI355X server",
                                         .is_liquid_cooled = true,
                                         .baseboard = bmc::Design::Baseboard::amd}),
          .vary_in_lab = choose_maker};
}

}  // namespace podwave::emulator::models
