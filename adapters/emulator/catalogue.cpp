#include "adapters/emulator/catalogue.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace podwave::emulator {
namespace {

using enum Component;

struct Releases {
  std::string_view old_version;
  std::string_view new_version = old_version;
};

class Items {
 public:
  /// The `*` of `pattern` stands for each of `twins`.
  void add(const std::string& pattern, Component component, std::uint16_t identifier, Releases releases,
           std::initializer_list<const char*> twins = {""}) {
    for (const char* twin : twins) {
      list.push_back({pattern.substr(0, pattern.find('*')) + twin, pattern, component, identifier, releases.old_version,
                      releases.new_version});
    }
  }

  std::vector<Item> list;
};

std::vector<Item> compute_items(Model model) {
  const bool gb200 = model == Model::gb200_nvl72;
  const auto by_model = [gb200](Releases of_gb200, Releases of_gb300) { return gb200 ? of_gb200 : of_gb300; };
  const Releases controller = by_model({"GB200Nvl-24.12-8", "GB200Nvl-25.06-A"}, {"GB3-2503-04.0", "GB200Nvl-25.08-B"});
  const Releases erot{"01.03.0262.0000_n04", "01.04.0031.0000_n04"};
  const auto two = {"0", "1"};
  const auto four = {"0", "1", "2", "3"};
  Items items;
  items.add("FW_BMC_0", tray_bmc, 0x0010, controller);
  items.add("FW_ERoT_BMC_0", tray_bmc, 0xFF00, erot);
  items.add("FW_CPLD_*", none, 0, by_model({"0x00 0x0b 0x03 0x04"}, {"0x00 0x0c 0x06 0x04"}), four);
  items.add("HGX_FW_BMC_0", tray_hmc, 0x0010, controller);
  items.add("HGX_FW_GPU_*", tray_hmc, 0xC000,
            by_model({"97.00.6C.00.03", "97.00.B9.00.99"}, {"97.10.3E.00.05", "97.10.4A.00.1F"}), four);
  items.add("HGX_FW_CPU_*", tray_hmc, 0x0038, by_model({"02.03.13", "02.04.14"}, {"3.0.4_dot", "02.05.06_alt"}), two);
  items.add("HGX_FW_FPGA_*", tray_hmc, 0x0050, by_model({"1.1C", "1.60"}, {"0.30", "1.60"}), two);
  items.add("HGX_FW_ERoT_*", tray_hmc, 0xFF00, erot, {"BMC_0", "CPU_0", "CPU_1", "FPGA_0", "FPGA_1"});
  items.add("HGX_FW_CPLD_0", tray_hmc, 0, {"0.22"});
  items.add("HGX_InfoROM_GPU_*", none, 0xC010, by_model({"G548.0201.00.03"}, {"G540.0211.00.05"}), four);
  items.add(gb200 ? "CX7_0" : "CX8_0", none, 0x0001, by_model({"28.47.2526"}, {"40.47.2526"}));
  items.add("UEFI", none, 0, {"buildbrain-gcid-38635631"});
  items.add("driver", driver, 0, {"580.105.08", "580.126.20"});
  return items.list;
}

std::vector<Item> switch_items(Model model) {
  Items items;
  items.add("BMC", switch_bmc, 0x0010, {"88.0002.1301", "88.0002.1336"});
  items.add("BIOS", switch_bios, 0x0038, {"0ACTV_00.01.020", "0ACTV_00.01.022"});
  items.add("CPLD1", switch_cpld, 0, {"CPLD000370_REV0500", "CPLD000370_REV0600"});
  items.add("CPLD2", switch_cpld, 0, {"CPLD000377_REV0600", "CPLD000377_REV0800"});
  items.add("CPLD3", switch_cpld, 0, {"CPLD000373_REV0500", "CPLD000373_REV0800"});
  if (model == Model::gb200_nvl72) items.add("CPLD4", switch_cpld, 0, {"CPLD000390_REV0300"});
  items.add("NVOS", switch_os, 0, {"25.02.2445", "25.02.2553"});
  items.add("ASIC", switch_os, 0, {"35.2014.1652", "35.2014.1660"});
  items.add("FPGA", none, 0, {"0.1A"});
  items.add("EROT*", none, 0, {"01.04.0026.0000_n04"}, {"", "-ASIC1", "-ASIC2", "-BMC", "-CPU", "-FPGA"});
  return items.list;
}

std::vector<Item> shelf_items() {
  Items items;
  items.add("FW_PMC_*", none, 0, {"3.2.4"}, {"primary", "alt"});
  items.add("FW_PSU_*", none, 0, {"01050105"}, {"1", "2", "3", "4", "5", "6"});
  return items.list;
}

bool is_made_for(const Package& package, Model model, Component component) {
  const auto mentions = [&](std::string_view word) { return package.version.find(word) != std::string::npos; };
  const std::string_view board = board_of(model, component);
  return mentions(board.substr(board.find('-') + 1)) || (component == tray_bmc && mentions("DGX-GBX00")) ||
         (component == tray_hmc && mentions("HGX-GBX00"));
}

}  // namespace

std::span<const Item> items_of(Model model, DeviceKind kind) {
  const auto rack = [](Model of) { return std::array{compute_items(of), switch_items(of), shelf_items()}; };
  static const std::array racks{rack(Model::gb200_nvl72), rack(Model::gb300_nvl72)};
  return racks.at(static_cast<std::size_t>(model)).at(static_cast<std::size_t>(kind));
}

std::string_view board_of(Model model, Component component) {
  const bool gb200 = model == Model::gb200_nvl72;
  if (component == tray_bmc) return gb200 ? "GB200-P4972" : "GB300-P4058";
  if (component == tray_hmc) return gb200 ? "GB200-P4975" : "GB300-P4059";
  return "GB200-P4978";
}

const Package::Component* image_for(const Package& package, Model model, const Item& item) {
  if (!is_made_for(package, model, item.component)) return nullptr;
  const auto found = std::ranges::find_if(package.components, [&](const Package::Component& image) {
    // Of the parts that packages update, only CPLDs show no identifier.
    return item.identifier != 0 ? image.identifier == item.identifier : image.name.find("CPLD") != std::string::npos;
  });
  return found == package.components.end() ? nullptr : &*found;
}

std::vector<std::string> driver_packages(std::string_view version) {
  const std::string_view branch = version.substr(0, version.find('.'));
  return {fmt::format("nvidia-driver-{}-open={}-1ubuntu1", branch, version),
          fmt::format("nvidia-dkms-{}-open={}-1ubuntu1", branch, version), fmt::format("nvidia-imex={}-1", version),
          fmt::format("libnvidia-nscq={}-1", version)};
}

const GpuModel& gpu_of(Model model) {
  static constexpr GpuModel gb200{"NVIDIA GB200", "2941", 1200, 1199, 150};
  static constexpr GpuModel gb300{"NVIDIA GB300", "31C2", 1400, 1399, 150};
  return model == Model::gb200_nvl72 ? gb200 : gb300;
}

}  // namespace podwave::emulator
