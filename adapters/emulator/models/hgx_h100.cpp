#include <fmt/core.h>

#include "adapters/emulator/bmc/standard.hpp"
#include "adapters/emulator/devices/fabric.hpp"
#include "adapters/emulator/devices/linux/drivers.hpp"
#include "adapters/emulator/devices/linux/kernel.hpp"
#include "adapters/emulator/devices/linux/mpirun.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "adapters/emulator/nvidia/fabric_manager.hpp"
#include "adapters/emulator/nvidia/tools.hpp"

namespace podwave::emulator::models {
namespace {

using enum Component;

constexpr GpuModel h100{"NVIDIA H100 80GB HBM3", "2330", 8, 700, 700, 70, 18, 26.562, 470};

/// The old release is that of a real DGX H100, and the new one is made up. What only an AC cycle would activate stays.
void add_items(Items& items, const DeviceSpec& /*device*/) {
  const auto gpus = numbers(h100.per_tray, 1);
  items.add("HostBMC_0", motherboard, 0, {"23.11.21", "24.09.17"});
  items.add("HostBIOS_0", motherboard, 0, {"01.01.03", "01.05.03"});
  items.add("CPLDMB_0", none, 0, {"0.2.1.8"});
  items.add("PSU_*", none, 0, {"0204.0201.0202"}, numbers(6));
  items.add("HGX_FW_BMC_0", tray_hmc, 0, {"HGX-22.10-1-rc57", "HGX-22.10-1-rc67"});
  items.add("HGX_FW_GPU_SXM_*", tray_hmc, 0, {"96.00.89.00.01", "96.00.A5.00.01"}, gpus);
  items.add("HGX_FW_NVSwitch_*", tray_hmc, 0, {"96.10.4A.00.01", "96.10.57.00.01"}, numbers(4));
  items.add("HGX_FW_FPGA_0", tray_hmc, 0, {"2.37", "2.53"});
  items.add("HGX_FW_ERoT_*", none, 0, {"00.02.0150.0000_n00"}, {"BMC_0", "FPGA_0"});
  items.add("HGX_FW_ERoT_GPU_SXM_*", none, 0, {"00.02.0150.0000_n00"}, gpus);
}

void add_images(LabRelease& release) {
  const char* date = release.generation == Generation::new_release ? "241004.1.0" : "231215.1.0";
  release.add_opaque(motherboard, fmt::format("nvfw_DGX_{}.fwpkg", date), benchmark::tray_package_bytes);
  release.add_opaque(tray_hmc, fmt::format("nvfw_HGX_DGXH100_{}.fwpkg", date), benchmark::tray_package_bytes);
}

}  // namespace

Blueprint hgx_h100() {
  const Fitting firmware{add_items, add_images};
  const Fitting driver = nvidia_driver(Architecture::x86_64, {"libnvidia-nscq", "nvidia-fabricmanager"});
  return {.trays = {1, {firmware, driver, linux_kernel(), fabric_manager(), nvidia_tools(), mpi_tests()}},
          .gpu = h100,
          .make_bmc = bmc::standard_bmc({.dialect = bmc::Dialect::dgx,
                                         .baseboard = bmc::Design::Baseboard::hgx,
                                         .baseboard_system = "HGX_Baseboard_0",
                                         .baseboard_manager = "HGX_BMC_0",
                                         .baseboard_start = std::chrono::minutes{2}}),
          .make_fabric = baseboard_fabric};
}

}  // namespace podwave::emulator::models
