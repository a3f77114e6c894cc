#include "adapters/emulator/nvidia/firmware.hpp"

#include <fmt/core.h>

#include "adapters/emulator/lab_release.hpp"

namespace podwave::emulator {
namespace {

using enum Component;

void add_tray_items(Items& items, Model model) {
  const bool gb200 = model == Model::gb200_nvl72;
  const auto by_model = [gb200](const Releases& of_gb200, const Releases& of_gb300) {
    return gb200 ? of_gb200 : of_gb300;
  };
  const Releases controller = by_model({"GB200Nvl-24.12-8", "GB200Nvl-25.06-A"}, {"GB3-2503-04.0", "GB200Nvl-25.08-B"});
  const Releases erot{"01.03.0262.0000_n04", "01.04.0031.0000_n04"};
  const auto two = numbers(2);
  const auto four = numbers(4);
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
}

void add_switch_items(Items& items, Model model) {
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
}

/// The board that a component's packages are made for, as their names spell it: "GB200-P4975".
std::string_view board_of(Model model, Component component) {
  const bool gb200 = model == Model::gb200_nvl72;
  if (component == tray_bmc) return gb200 ? "GB200-P4972" : "GB300-P4058";
  if (component == tray_hmc) return gb200 ? "GB200-P4975" : "GB300-P4059";
  return "GB200-P4978";
}

bool is_made_for(const Package& package, Model model, Component component) {
  const auto mentions = [&](std::string_view word) { return package.version.find(word) != std::string::npos; };
  const std::string_view board = board_of(model, component);
  return mentions(board.substr(board.find('-') + 1)) || (component == tray_bmc && mentions("DGX-GBX00")) ||
         (component == tray_hmc && mentions("HGX-GBX00"));
}

void add_package(LabRelease& release, Component component, std::uint64_t full_size) {
  const Generation generation = release.generation;
  Package package;
  package.version =
      fmt::format("{}_{}_{}_custom", board_of(release.model, component), component == switch_bios ? "0006" : "0004",
                  generation == Generation::old_release ? "250310.1.0" : "260127.1.0");
  for (const Item* item : release.changed_items(component)) {
    const std::string name = item->identifier == 0xFF00 ? "ERoT" : item->pattern.substr(0, item->pattern.find("_*"));
    package.components.push_back({item->identifier, stamp_of(generation), item->version(generation), name});
  }
  const std::uint64_t bytes = release.bytes_for(full_size);
  release.add(component, LabRelease::File{fmt::format("nvfw_{}_prod-signed.fwpkg", package.version),
                                          package_header(package, bytes), bytes});
}

void add_tray_images(LabRelease& release) {
  for (const Component component : {tray_bmc, tray_hmc}) add_package(release, component, benchmark::tray_package_bytes);
}

void add_switch_images(LabRelease& release) {
  const auto version_of = [&](Component component) { return release.versions_of(component).front().second; };
  for (const Component component : {switch_bmc, switch_bios})
    add_package(release, component, benchmark::switch_package_bytes);
  release.add_opaque(switch_cpld, version_of(switch_cpld) + ".vme", benchmark::switch_package_bytes);
  release.add_opaque(switch_os, "nvos-amd64-" + version_of(switch_os) + ".bin", benchmark::switch_os_bytes);
}

}  // namespace

Fitting nvidia_tray_firmware(Model model) {
  return {[model](Items& items, const DeviceSpec& /*device*/) { add_tray_items(items, model); }, add_tray_images};
}

Fitting nvidia_switch_firmware(Model model) {
  return {[model](Items& items, const DeviceSpec& /*device*/) { add_switch_items(items, model); }, add_switch_images};
}

const Package::Component* image_for(const Package& package, Model model, const Item& item) {
  if (!is_made_for(package, model, item.component)) return nullptr;
  const auto found = std::ranges::find_if(package.components, [&](const Package::Component& image) {
    // Of the parts that packages update, only CPLDs show no identifier.
    return item.identifier != 0 ? image.identifier == item.identifier : image.name.find("CPLD") != std::string::npos;
  });
  return found == package.components.end() ? nullptr : &*found;
}

}  // namespace podwave::emulator
