#include "adapters/emulator/nvidia/firmware.hpp"

#include <fmt/core.h>

#include "adapters/emulator/lab_release.hpp"

namespace podwave::emulator {
namespace {

using enum Component;

constexpr std::uint16_t erot_identifier = 0xFF00;

void add_blackwell_tray_items(Items& items, Model model) {
  const bool gb200 = model != Model::gb300_nvl72;
  const auto by_model = [gb200](const Releases& of_gb200, const Releases& of_gb300) {
    return gb200 ? of_gb200 : of_gb300;
  };
  const Releases bmc = by_model({"GB200Nvl-24.12-8", "GB200Nvl-25.06-A", "GB200Nvl-24.10-L", "GB200Nvl-24.08-L"},
                                {"GB3-2503-04.0", "GB200Nvl-25.08-B", "GB3-2502-03.0", "GB3-2501-02.0"});
  const Releases erot{"01.03.0262.0000_n04", "01.04.0031.0000_n04"};
  const auto two = numbers(2);
  const auto gpus = numbers(blueprint_of(model).gpu.per_tray);
  items.add("FW_BMC_0", tray_bmc, 0x0010, bmc);
  // A new one would need an AUX cycle, and the lab's BMC package is to need only a restart.
  items.add("FW_ERoT_BMC_0", tray_bmc, erot_identifier, {erot.new_version});
  items.add("FW_CPLD_*", none, 0, by_model({"0x00 0x0b 0x03 0x04"}, {"0x00 0x0c 0x06 0x04"}), numbers(4));
  items.add("HGX_FW_BMC_0", tray_hmc, 0x0010, {bmc.old_version, bmc.new_version, bmc.older_version});
  items.add("HGX_FW_GPU_*", tray_hmc, 0xC000,
            by_model({"97.00.6C.00.03", "97.00.B9.00.99", "97.00.5A.00.01"},
                     {"97.10.3E.00.05", "97.10.4A.00.1F", "97.10.2C.00.02"}),
            gpus);
  items.add("HGX_FW_CPU_*", tray_hmc, 0x0038, by_model({"02.03.13", "02.04.14"}, {"3.0.4_dot", "02.05.06_alt"}), two);
  items.add("HGX_FW_FPGA_*", tray_hmc, 0x0050, by_model({"1.1C", "1.60"}, {"0.30", "1.60"}), two);
  items.add("HGX_FW_ERoT_*", tray_hmc, erot_identifier, erot, {"BMC_0", "CPU_0", "CPU_1", "FPGA_0", "FPGA_1"});
  items.add("HGX_FW_CPLD_0", tray_hmc, 0, {"0.22"});
  items.add("HGX_InfoROM_GPU_*", none, 0xC010, by_model({"G548.0201.00.03"}, {"G540.0211.00.05"}), gpus);
  items.add(gb200 ? "CX7_0" : "CX8_0", none, 0x0001, by_model({"28.47.2526"}, {"40.47.2526"}));
  items.add("UEFI", none, 0, {"buildbrain-gcid-38635631"});
}

/// The versions that NVIDIA's guide shows are the old release, except where its package has an older one.
void add_rubin_tray_items(Items& items) {
  const Releases erot{"02.00.0016.0000_n05"};
  const auto two = numbers(2);
  const auto gpus = numbers(blueprint_of(Model::vr_nvl72).gpu.per_tray);
  items.add("FW_BMC_0", tray_bmc, 0x0010, {"VR-2512-07.00", "VR-2512-07.01"});
  items.add("FW_ERoT_BMC_0", tray_bmc, erot_identifier, erot);
  items.add("FW_CX_*", none, 0, {"82.48.0756"}, numbers(8));
  items.add("FW_IO_Board_SMA_*", none, 0, {"0027.01.0116.1002"}, numbers(4));
  items.add("HGX_FW_BMC_0", tray_hmc, 0x0010, {"VR-2512-6.A", "VR-2512-7.A"});
  items.add("HGX_FW_ERoT_BMC_0", tray_hmc, erot_identifier, erot);
  // One by one, since a pattern would take in the GPUs' SMAs.
  for (const std::string& gpu : gpus)
    items.add("HGX_FW_GPU_" + gpu, tray_hmc, 0xC000, {"99.00.01.53.27", "99.00.01.53.2B"});
  items.add("HGX_FW_GPU_SMA_*", tray_hmc, 0, {"0023.01.0125.0001"}, two);
  items.add("HGX_FW_ProcessorModule_SMA_*", tray_hmc, 0, {"0026.01.0131.1000", "0026.01.0139.0013"}, two);
  items.add("HGX_SBIOS_FW_*", tray_hmc, 0x0038, {"00.02.00.10"}, two);
  items.add("HGX_SBIOS_FMC_*", tray_hmc, 0, {"00.02.00.10"}, two);
  items.add("HGX_FW_CPLD_*", none, 0, {"0.22"}, two);
  items.add("HGX_FW_ProcessorModule_CPLD_*", none, 0, {"0048.46.0050.0050"}, two);
  items.add("HGX_InfoROM_GPU_*", none, 0xC010, {"G558.0200.00.01"}, gpus);
}

/// By its BMC's names, which are taken to be those of GB200's.
void add_rubin_switch_items(Items& items) {
  items.add("MGX_FW_BMC_0", switch_firmware, 0x0010, {"88.0002.2000", "88.0060.0077"});
  items.add("MGX_FW_CPU_0", switch_firmware, 0x00DA, {"0ACTV_00.01.026", "0ACTV_00.01.028"});
  items.add("MGX_FW_ERoT_*", switch_firmware, erot_identifier, {"02.00.0016.0000_n05"}, {"BMC_0", "CPU_0"});
  items.add("NVOS", switch_os, 0, {"25.03.0100", "25.03.0200"});
  items.add("MGX_FW_NVSwitch_*", switch_os, 0, {"41_2018_0200", "41_2018_0254"}, numbers(2));
}

void add_blackwell_switch_items(Items& items, Model model) {
  items.add("BMC", switch_bmc, 0x0010, {"88.0002.1301", "88.0002.1336"});
  items.add("BIOS", switch_bios, 0x0038, {"0ACTV_00.01.020", "0ACTV_00.01.022"});
  items.add("CPLD1", switch_cpld, 0, {"CPLD000370_REV0500", "CPLD000370_REV0600"});
  items.add("CPLD2", switch_cpld, 0, {"CPLD000377_REV0600", "CPLD000377_REV0800"});
  items.add("CPLD3", switch_cpld, 0, {"CPLD000373_REV0500", "CPLD000373_REV0800"});
  if (model != Model::gb300_nvl72) items.add("CPLD4", switch_cpld, 0, {"CPLD000390_REV0300"});
  items.add("NVOS", switch_os, 0, {"25.02.2445", "25.02.2553", "25.02.2344"});
  items.add("ASIC", switch_os, 0, {"35.2014.1652", "35.2014.1660", "35.2014.1610"});
  items.add("FPGA", none, 0, {"0.1A"});
  items.add("EROT*", none, 0, {"01.04.0026.0000_n04"}, {"", "-ASIC1", "-ASIC2", "-BMC", "-CPU", "-FPGA"});
}

/// The board that a component's packages are made for, as their names spell it: "GB200-P4975".
std::string_view board_of(Model model, Component component) {
  if (model == Model::vr_nvl72) {
    if (component == switch_firmware) return "VR-NVL72-N6100-LD";
    return component == tray_bmc ? "VR-NVL72-P4110-BMC" : "VR-NVL72-P4109-HMC";
  }
  const bool gb200 = model != Model::gb300_nvl72;
  if (component == tray_bmc) return gb200 ? "GB200-P4972" : "GB300-P4058";
  if (component == tray_hmc) return gb200 ? "GB200-P4975" : "GB300-P4059";
  return "GB200-P4978";
}

bool is_made_for(const Package& package, Model model, Component component) {
  const auto mentions = [&](std::string_view word) { return package.version.find(word) != std::string::npos; };
  const std::string_view board = board_of(model, component);
  if (model == Model::vr_nvl72) return mentions(board);
  return mentions(board.substr(board.find('-') + 1)) || (component == tray_bmc && mentions("DGX-GBX00")) ||
         (component == tray_hmc && mentions("HGX-GBX00"));
}

std::string_view number_of(Model model, Component component) {
  if (model == Model::vr_nvl72) return "0001";
  return component == switch_bios ? "0006" : "0004";
}

/// What a package calls a part that shows no identifier.
std::string_view word_for(const Item& item) {
  constexpr auto kinds = words("ProcessorModule_SMA", "GPU_SMA", "FMC", "CPLD");
  const auto* const found =
      std::ranges::find_if(kinds, [&](std::string_view kind) { return item.id.find(kind) != std::string::npos; });
  return found == kinds.end() ? std::string_view(item.id) : *found;
}

void add_package(LabRelease& release, Component component, std::uint64_t full_size) {
  constexpr auto dates = words("250115.1.0", "250212.1.0", "250310.1.0", "260127.1.0");
  Package package;
  package.version =
      fmt::format("{}_{}_{}_custom", board_of(release.model, component), number_of(release.model, component),
                  dates.at(static_cast<std::size_t>(release.generation_of(component))));
  for (const Item* item : release.changed_items(component)) {
    const std::string name =
        item->identifier == erot_identifier ? "ERoT" : item->pattern.substr(0, item->pattern.find("_*"));
    const std::string& version = item->version(release.generation);
    package.components.push_back({item->identifier, item->stamp_of(version), version, name});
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
  if (release.model == Model::vr_nvl72) {
    add_package(release, switch_firmware, benchmark::switch_package_bytes);
  } else {
    add_package(release, switch_bmc, benchmark::switch_package_bytes);
    add_package(release, switch_bios, benchmark::switch_package_bytes);
    release.add_opaque(switch_cpld, version_of(switch_cpld) + ".vme", benchmark::switch_package_bytes);
  }
  release.add_opaque(switch_os, "nvos-amd64-" + version_of(switch_os) + ".bin", benchmark::switch_os_bytes);
}

}  // namespace

Fitting nvidia_tray_firmware(Model model) {
  return {[model](Items& items, const DeviceSpec& /*device*/) {
            model == Model::vr_nvl72 ? add_rubin_tray_items(items) : add_blackwell_tray_items(items, model);
          },
          add_tray_images};
}

Fitting nvidia_switch_firmware(Model model) {
  return {[model](Items& items, const DeviceSpec& /*device*/) {
            model == Model::vr_nvl72 ? add_rubin_switch_items(items) : add_blackwell_switch_items(items, model);
          },
          add_switch_images};
}

const Package::Component* image_for(const Package& package, Model model, const Item& item) {
  if (!is_made_for(package, model, item.component)) return nullptr;
  const auto found = std::ranges::find_if(package.components, [&](const Package::Component& image) {
    return item.identifier != 0 ? image.identifier == item.identifier
                                : image.name.find(word_for(item)) != std::string::npos;
  });
  return found == package.components.end() ? nullptr : &*found;
}

}  // namespace podwave::emulator
