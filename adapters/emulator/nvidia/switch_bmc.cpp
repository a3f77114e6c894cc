#include "adapters/emulator/nvidia/switch_bmc.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/web/redfish.hpp"
#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/nvidia/switch_tray.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;
using Ids = std::vector<std::string>;
using MaybeBody = std::optional<std::string>;

// Our own model: how long it is silent, and for how long it then turns logins down, with 403 at the end.
constexpr Duration silence = 3min;
constexpr Duration without_accounts = 2min;
constexpr Duration slow_without_accounts = 13min;
constexpr Duration without_roles = 1min;

constexpr std::string_view system_path = "/redfish/v1/Systems/System_0";
constexpr std::string_view reset_path = "/redfish/v1/Systems/System_0/Actions/ComputerSystem.Reset";
constexpr std::string_view bmc_chassis_path = "/redfish/v1/Chassis/MGX_BMC_0";
constexpr std::string_view switch_thermal_path = "/redfish/v1/Chassis/MGX_BMC_0/ThermalSubsystem";
constexpr std::string_view switch_detection_path = "/redfish/v1/Chassis/MGX_BMC_0/ThermalSubsystem/LeakDetection";
constexpr std::string_view switch_detectors_path =
    "/redfish/v1/Chassis/MGX_BMC_0/ThermalSubsystem/LeakDetection/LeakDetectors";
constexpr auto switch_detectors = words("leakage1", "leakage_aggr");

struct Names {
  std::string_view nvos;
  std::string_view bmc;
};
constexpr std::array names{Names{"BMC", "MGX_FW_BMC_0"},           Names{"BIOS", "MGX_FW_CPU_0"},
                           Names{"EROT-BMC", "MGX_FW_ERoT_BMC_0"}, Names{"EROT-CPU", "MGX_FW_ERoT_CPU_0"},
                           Names{"FPGA", "MGX_FW_FPGA_0"},         Names{"ASIC", "MGX_FW_NVSwitch_0"}};

bool is_bmc_name(std::string_view id) {
  return id.starts_with("MGX_");
}

std::optional<Ids> members_of(const SwitchTray& tray, std::string_view path) {
  if (path == "/redfish/v1/Systems") return Ids{"System_0"};
  if (path == "/redfish/v1/Managers") return Ids{"BMC_0"};
  if (path == "/redfish/v1/Chassis") return Ids{"MGX_BMC_0"};
  if (path == redfish::tasks_path) return Ids();
  if (path == switch_detectors_path) return Ids(switch_detectors.begin(), switch_detectors.end());
  if (path != redfish::inventory_path) return {};
  Ids ids;
  for (const Item& item : tray.items()) {
    if (!bmc_name_of(item.id).empty()) ids.emplace_back(bmc_name_of(item.id));
  }
  return ids;
}

MaybeBody resource_of(const SwitchTray& tray, std::string_view path, Instant up_since) {
  const std::string_view parent = parent_path(path);
  const std::string_view id = last_segment(path);
  const auto healthy_one = [&](std::string_view type, std::string_view members) {
    return redfish::resource(path, type, fmt::format("{},{}", redfish::healthy, members));
  };
  for (std::size_t item = 0; parent == redfish::inventory_path && item < tray.items().size(); ++item) {
    if (bmc_name_of(tray.items()[item].id) != id) continue;
    return healthy_one("SoftwareInventory.v1_4_0",
                       R"("Updateable":true,"Version":)" + json_string(tray.running(item).version));
  }
  if (parent == switch_detectors_path && std::ranges::count(switch_detectors, id) > 0) {
    return redfish::resource(
        path, "LeakDetector.v1_1_0",
        fmt::format(
            R"("DetectorState":"{0}","LeakDetectorType":"Moisture","Status":{{"Health":"{0}","State":"Enabled"}})",
            tray.has(Defect::leak) ? "Critical" : "OK"));
  }
  const std::string started = fmt::format(R"("LastResetTime":"{}")", redfish::timestamp(up_since));
  if (path == system_path) {
    return healthy_one(
        "ComputerSystem.v1_22_0",
        fmt::format(
            R"("PowerState":"On","BootProgress":{{"LastState":"None"}},{},"Actions":{{"#ComputerSystem.Reset":{{"target":"{}"}}}})",
            started, reset_path));
  }
  if (path == "/redfish/v1/Managers/BMC_0") return healthy_one("Manager.v1_15_0", started);
  if (path == "/redfish/v1/UpdateService")
    return healthy_one("UpdateService.v1_11_0", redfish::child(path, "FirmwareInventory"));
  if (path == bmc_chassis_path) {
    return healthy_one("Chassis.v1_22_0",
                       fmt::format(R"("ChassisType":"Component","Manufacturer":"NVIDIA","SerialNumber":"{}",{})",
                                   tray.serial(), redfish::child(path, "ThermalSubsystem")));
  }
  if (path == switch_thermal_path) return healthy_one("ThermalSubsystem.v1_3_0", redfish::child(path, "LeakDetection"));
  if (path == switch_detection_path) return healthy_one("LeakDetection.v1_0_0", redfish::child(path, "LeakDetectors"));
  return {};
}

}  // namespace

std::string_view nvos_name_of(std::string_view id) {
  if (!is_bmc_name(id)) return id == "NVOS" ? std::string_view() : id;
  const auto* const found = std::ranges::find(names, id, &Names::bmc);
  return found == names.end() ? std::string_view() : found->nvos;
}

std::string_view bmc_name_of(std::string_view id) {
  if (is_bmc_name(id)) return id;
  const auto* const found = std::ranges::find(names, id, &Names::nvos);
  return found == names.end() ? std::string_view() : found->bmc;
}

SwitchBmc::SwitchBmc(SwitchTray& tray) : tray_(tray), up_at_(tray.up_since()), takes_logins_at_(up_at_) {}

void SwitchBmc::lose_power() {
  up_at_ = tray_.now() + silence;
  takes_logins_at_ = up_at_ + (tray_.has(NvosQuirk::slow_bmc) ? slow_without_accounts : without_accounts);
}

bool SwitchBmc::is_listening() const {
  return tray_.now() >= up_at_;
}

Reply SwitchBmc::reset(const Request& request) {
  if (request.path != reset_path) return redfish::not_found(request.path);
  // What the other kinds of reset would activate is not known.
  if (string_at(request.body, "/ResetType") != "PowerCycle") {
    return redfish::error(400, "ActionParameterValueNotInList", "The value of ResetType is not acceptable.");
  }
  if (!once_.strikes(tray_.spec().oddities, NvosQuirk::deaf_bmc_once)) tray_.restart();
  return {.status = 204};
}

std::optional<Reply> SwitchBmc::answer(const Request& request) {
  const Duration until_logins = takes_logins_at_ - tray_.now();
  if (until_logins > without_roles) return redfish::unauthorised();
  if (until_logins > 0s) return redfish::error(403, "InsufficientPrivilege", "The account has no such privilege.");
  if (request.is_get()) {
    return redfish::get({.product = "P3809",
                         .vendor = "NVIDIA",
                         .members = [this](std::string_view path) { return members_of(tray_, path); },
                         .resource = [this](std::string_view path) { return resource_of(tray_, path, up_at_); }},
                        request);
  }
  if (!request.is_logged_in) return redfish::unauthorised();
  return request.method == "POST" ? reset(request) : redfish::not_allowed();
}

}  // namespace podwave::emulator
