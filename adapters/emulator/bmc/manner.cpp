#include "adapters/emulator/bmc/manner.hpp"

#include "plans/base/text.hpp"

namespace podwave::emulator::bmc {
namespace {

using namespace std::chrono_literals;
using enum Quirk;

Manner openbmc() {
  return {.manufacturer = "Fabrikam",
          .model = "Mt. Stock",
          .manager_model = "OpenBmc",
          .system = "system",
          .manager = "bmc",
          .chassis = "chassis",
          .bmc_versions{"2.15.0-dev-686-g100c36de90", "2.16.0-dev-212-g7f3a91c04d"},
          .bios_versions{"2.04.20230207", "2.10.20240112"},
          .image_suffix = ".static.mtd.tar",
          .update_schema = "UpdateService.v1_11_1",
          .multipart_uri = "/redfish/v1/UpdateService/update-multipart",
          .raw_uri = "/redfish/v1/UpdateService/update",
          .simple_uri = "",
          .raw_push = Manner::RawPush::bmc_only,
          .has_push_targets = false,
          .largest_image = 419430400,
          .targets = Manner::Targets::at_most_one,
          .force = Manner::Force::needless,
          .apply_times{"OnReset", "Immediate"},
          .lists_apply_times = false,
          .first_task = 0,
          .reset_needed = "",
          .has_action_info = true,
          .can_expand = false,
          .sessions{.most = 200},
          .quirks{monitor_hides_outcome}};
}

Manner old_openbmc() {
  Manner manner = openbmc();
  manner.manufacturer = "Northwind";
  manner.bmc_versions = {"2.7.0-dev-512-g9c1de07aa", "2.8.0-dev-101-g3be5a7f21"};
  manner.update_schema = "UpdateService.v1_4_0";
  manner.multipart_uri = "";
  manner.raw_uri = "/redfish/v1/UpdateService";
  manner.largest_image = 0;
  manner.has_reset_time = false;
  manner.quirks = {no_task};
  return manner;
}

Manner dell() {
  return {.vendor = "Dell",
          .product = "Integrated Dell Remote Access Controller",
          .oem = "Dell",
          .manufacturer = "Dell Inc.",
          .model = "PowerEdge R750",
          .manager_model = "15G Monolithic",
          .system = "System.Embedded.1",
          .manager = "iDRAC.Embedded.1",
          .chassis = "System.Embedded.1",
          .bmc_versions{"7.00.30.00", "7.10.50.00"},
          .bios_versions{"1.8.2", "1.13.2"},
          .image_suffix = ".EXE",
          .update_schema = "UpdateService.v1_9_0",
          .multipart_uri = "/redfish/v1/UpdateService/MultipartUpload",
          .raw_uri = "/redfish/v1/UpdateService/FirmwareInventory",
          .raw_push = Manner::RawPush::own_form,
          .has_push_options = false,
          .has_push_targets = false,
          .targets = Manner::Targets::none,
          .force = Manner::Force::needless,
          .handle = Manner::Handle::location,
          .keeps_tasks = true,
          .reset_needed = "IDRAC.2.8.JCP001",
          .system_resets{"On", "ForceOff", "ForceRestart", "GracefulRestart", "GracefulShutdown", "PowerCycle"},
          .manager_resets{"GracefulRestart"},
          .progress = Manner::Progress::none,
          .sessions{.most = 8, .full = "IDRAC.2.8.RAC0218"},
          .quirks{restarts_itself, waits_scheduled, task_starts_new}};
}

Manner hpe() {
  return {.vendor = "HPE",
          .product = "ProLiant DL385 Gen10 Plus v2",
          .oem = "Hpe",
          .manufacturer = "HPE",
          .model = "ProLiant DL385 Gen10 Plus v2",
          .manager_model = "iLO 5",
          .system = "1",
          .manager = "1",
          .chassis = "1",
          .bmc_versions{"iLO 5 v2.72", "iLO 5 v3.04"},
          .bios_versions{"A42 v2.60 (08/11/2022)", "A42 v2.90 (10/27/2023)"},
          .image_suffix = ".fwpkg",
          .update_schema = "UpdateService.v1_2_1",
          .multipart_uri = "",
          .raw_uri = "/cgi-bin/uploadFile",
          .raw_push = Manner::RawPush::own_form,
          .has_push_options = false,
          .has_push_targets = false,
          .targets = Manner::Targets::none,
          .force = Manner::Force::needless,
          .apply_times{},
          .lists_apply_times = false,
          .handle = Manner::Handle::link,
          .reset_needed = "iLO.2.15.SystemResetRequired",
          .has_reset_time = false,
          .progress = Manner::Progress::post_state,
          .sessions{.most = 10, .idle_timeout = 30s},
          .quirks{restarts_itself}};
}

Manner supermicro() {
  return {.oem = "Supermicro",
          .manufacturer = "Supermicro",
          .model = "SYS-821GE-TNHR",
          .manager_model = "ASPEED",
          .system = "1",
          .manager = "1",
          .chassis = "1",
          .bmc_versions{"11.01.01", "11.02.06"},
          .bios_versions{"BIOS Date: 08/04/2023 Ver 1.4", "BIOS Date: 03/20/2024 Ver 2.1"},
          .update_schema = "UpdateService.v1_8_4",
          .raw_uri = "",
          .has_push_options = false,
          .has_push_targets = false,
          .targets = Manner::Targets::owner,
          .force = Manner::Force::needless,
          .lists_apply_times = false,
          .resets_when_immediate = false,
          .only_verifies = true,
          .handle = Manner::Handle::accepted,
          .monitors = "/redfish/v1/TaskMonitor/fa37Jn",
          .manager_resets{"GracefulRestart"},
          .has_action_info = true,
          .progress = Manner::Progress::to_hardware,
          .sessions{.most = 16, .idle_timeout = 300s},
          .quirks{restarts_itself, blank_messages}};
}

/// One that has no multipart push.
Manner lenovo() {
  return {.vendor = "Lenovo",
          .manufacturer = "Lenovo",
          .model = "ThinkSystem SR650",
          .manager_model = "Lenovo XClarity Controller",
          .system = "1",
          .manager = "1",
          .chassis = "1",
          .bmc_versions{"TGBT42S 2.83 2023-07-05", "TGBT50C 4.11 2024-03-19"},
          .bios_versions{"AFE122E-1.50", "AFE128B-2.11"},
          .image_suffix = ".uxz",
          .update_schema = "UpdateService.v1_8_0",
          .multipart_uri = "",
          .raw_uri = "/fwupdate",
          .targets = Manner::Targets::none,
          .force = Manner::Force::needless,
          .apply_times{"Immediate", "OnReset"},
          .resets_when_immediate = false,
          .monitors = "/redfish/v1/TaskService/c5e1a0b2-",
          .has_reset_time = false,
          .sessions{.most = 16, .idle_timeout = 300s},
          .quirks{wants_busy_flag, monitor_deletes_task}};
}

Manner ami() {
  return {.vendor = "AMI",
          .product = "AMI Redfish Server",
          .oem = "Ami",
          .manufacturer = "Tailspin",
          .model = "T2",
          .manager_model = "77171220",
          .system = "Self",
          .chassis = "Self",
          .bmc_versions{"23.11.21", "24.09.17"},
          .bios_versions{"01.01.03", "01.05.03"},
          .image_suffix = ".hpm",
          .update_schema = "UpdateService.v1_11_0",
          .raw_uri = "",
          .simple_uri = "/redfish/v1/UpdateService/Actions/SimpleUpdate",
          .has_push_targets = false,
          .largest_image = 419627008,
          .force = Manner::Force::service_option,
          .apply_times{},
          .lists_apply_times = false,
          .resets_when_immediate = false,
          .handle = Manner::Handle::message,
          .keeps_tasks = true,
          .reset_needed = "",
          .system_resets{"ForceOff", "ForceRestart", "GracefulShutdown", "On"},
          .manager_resets{"ForceRestart"},
          .has_action_info = true,
          .has_reset_time = false,
          .progress = Manner::Progress::none,
          .sessions{.most = 10, .idle_timeout = 30s},
          .quirks{failure_is_ok}};
}

Manner dgx() {
  Manner manner = ami();
  manner.manufacturer = "NVIDIA";
  manner.model = "DGXH100";
  manner.system = manner.chassis = "DGX";
  return manner;
}

/// A BMC that shows a baseboard's resources and tasks among its own.
Manner aggregator() {
  Manner manner{.manufacturer = "Litware", .model = "G8", .system = "1", .manager = "1", .chassis = "1"};
  manner.apply_times = {"Immediate", "OnReset"};
  manner.system_resets.emplace_back("FullPowerCycle");
  return manner;
}

}  // namespace

const Manner& manner_of(Dialect dialect) {
  static const std::array manners{Manner{},     openbmc(), old_openbmc(), dell(), hpe(),
                                  supermicro(), lenovo(),  ami(),         dgx(),  aggregator()};
  static_assert(manners.size() == enum_names(Dialect{}).size());
  return manners.at(static_cast<std::size_t>(dialect));
}

Dialect dialect_of(const DeviceSpec& device, const Design& design) {
  if (const auto chosen = device.oddities.choice<Dialect>()) return *chosen;
  if (design.baseboard == Design::Baseboard::amd) {
    const std::string_view activation = device.trait("activation");
    if (activation == "dc-cycle") return Dialect::supermicro;
    if (activation == "extended-reset") return Dialect::dell;
  }
  if (design.baseboard != Design::Baseboard::none) return design.dialect;
  const std::string maker = lower_case(device.trait("manufacturer"));
  for (const std::string_view name : enum_names(Dialect{})) {
    const Dialect dialect = parse_enum<Dialect>(name).value();
    if (maker.starts_with(lower_case(split(manner_of(dialect).manufacturer, ' ').front()))) return dialect;
  }
  return design.dialect;
}

std::string_view manufacturer_of(const DeviceSpec& device, const Design& design) {
  if (const std::string_view scanned = device.trait("manufacturer"); !scanned.empty()) return scanned;
  return manner_of(dialect_of(device, design)).manufacturer;
}

}  // namespace podwave::emulator::bmc
