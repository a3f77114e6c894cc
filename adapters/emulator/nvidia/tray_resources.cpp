// What a compute tray's BMC shows over Redfish.
#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/devices/web/redfish.hpp"
#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/nvidia/tray_bmc.hpp"
#include "plans/base/concat.hpp"

namespace podwave::emulator {
namespace {

using Ids = std::vector<std::string>;
using MaybeBody = std::optional<std::string>;

constexpr std::string_view chassis_path = "/redfish/v1/Chassis";
constexpr std::string_view managers_path = "/redfish/v1/Managers";
constexpr std::string_view systems_path = "/redfish/v1/Systems";

constexpr auto board_ids = words("BMC_0", "Chassis_0", "HGX_BMC_0", "HGX_Chassis_0", "PDB_0");
constexpr auto manager_ids = words("BMC_0", "HGX_BMC_0");
constexpr auto system_ids = words("System_0", "HGX_Baseboard_0");

std::string_view product_of(const ComputeTray& tray) {
  if (tray.pod().model() == Model::vr_nvl72) return "VR NVL72";
  return tray.pod().model() == Model::gb300_nvl72 ? "GB300 NVL" : "GB200 NVL";
}

std::string_view maker_of(const ComputeTray& tray) {
  if (tray.has(TrayQuirk::dell_bmc)) return "Dell Inc.";
  if (tray.has(TrayQuirk::lenovo_bmc)) return "Lenovo";
  if (tray.has(TrayQuirk::supermicro_bmc)) return "Supermicro";
  const std::string_view scanned = tray.spec().trait("manufacturer");
  return scanned.empty() ? "NVIDIA" : scanned;
}

bool is_chassis(const ComputeTray& tray, std::string_view id) {
  const std::size_t at = id.find("ERoT_");
  if (at == std::string_view::npos) return std::ranges::count(board_ids, id) > 0;
  return tray.position_of(concat(id.substr(0, at), "FW_", id.substr(at))).has_value();
}

/// The boards, and a chassis for each ERoT.
Ids chassis_ids(const ComputeTray& tray) {
  Ids ids(board_ids.begin(), board_ids.end());
  for (const Item& item : tray.items()) {
    const std::size_t at = item.id.find("FW_ERoT_");
    if (at != std::string::npos) ids.push_back(std::string(item.id).erase(at, std::string_view("FW_").size()));
  }
  std::ranges::sort(ids);
  return ids;
}

std::string shown_version(const ComputeTray& tray, std::size_t position) {
  const std::string& version = tray.running(position).version;
  if (!tray.has(TrayQuirk::hex_versions) || !tray.items()[position].id.starts_with("HGX_FW_FPGA")) return version;
  std::string hex;
  for (const char letter : version) hex += fmt::format("{:02x}", static_cast<unsigned char>(letter));
  return hex;
}

std::string action(std::string_view path, std::string_view name, std::string_view info, std::string_view folder = "") {
  return concat("\"#", name, R"(":{"target":")", path, "/Actions/", folder, name, R"(","@Redfish.ActionInfo":")", path,
                "/", info, R"("})");
}

std::string slot_members(const Image& image, std::string_view id, std::string_view state) {
  return concat(R"({"SlotId":)", id, R"(,"FirmwareState":")", state, R"(","Version":)", json_string(image.version),
                "}");
}

std::string inventory_entry(ComputeTray& tray, std::string_view path, std::size_t position) {
  const Item& item = tray.items()[position];
  const bool is_updateable = item.component != Component::none;
  const bool is_dead =
      tray.host().gpus().has_lost_one() && item.id == fmt::format("HGX_FW_GPU_{}", tray.host().gpus().count());
  std::string members = concat(R"("Version":)", json_string(shown_version(tray, position)), R"(,"Updateable":)",
                               is_updateable ? "true," : "false,",
                               is_dead ? R"("Status":{"Health":"Critical","State":"Absent"})" : redfish::healthy);
  if (item.identifier != 0) append(members, R"(,"SoftwareId":"0x)", fmt::format("{:04X}", item.identifier), "\"");
  if (is_updateable) append(members, R"(,"WriteProtected":)", tray.has(Defect::write_protect) ? "true" : "false");
  if (is_updateable && !tray.has(TrayQuirk::old_bmc)) {
    const Slot spare = NvidiaBmc::of(tray).controller_of(item.id).spare_slot(position);
    static const Image erased;
    append(members, R"(,"Oem":{"Nvidia":{"StageOnlyUpdateOptionSupported":true,"ActiveFirmwareSlot":)",
           slot_members(tray.running(position), "0", "Activated"), R"(,"InactiveFirmwareSlot":)",
           slot_members(spare.state == Slot::State::failed ? erased : *spare.image, "1", name_of(spare.state)), "}}");
  }
  return redfish::resource(path, "SoftwareInventory.v1_4_0", members);
}

std::string chassis(ComputeTray& tray, std::string_view path, std::string_view id) {
  std::string members(redfish::healthy);
  if (id == "Chassis_0") {
    const std::string_view scanned_model = tray.spec().trait("model");
    members += fmt::format(R"(,"ChassisType":"Shelf",{},{},"Model":{},"SerialNumber":"{}","PowerState":"{}",)"
                           R"("Oem":{{"Nvidia":{{"HardwareWriteProtectEnable":{}}}}})",
                           redfish::child(path, "Sensors"), redfish::child(path, "ThermalSubsystem"),
                           json_string(scanned_model.empty() ? product_of(tray) : scanned_model), tray.serial(),
                           tray.host().power_state(), tray.has(Defect::write_protect));
    members += fmt::format(R"(,"Manufacturer":{})", json_string(maker_of(tray)));
  } else if (id == "PDB_0") {
    members += R"(,"ChassisType":"Component",)" + redfish::child(path, "Sensors");
  } else if (id == "BMC_0" && !tray.has(TrayQuirk::no_aux_reset)) {
    members += fmt::format(R"(,"Actions":{{"Oem":{{{}}}}})",
                           action(path, "NvidiaChassis.AuxPowerReset", "Oem/Nvidia/AuxPowerResetActionInfo", "Oem/"));
  } else if (id.find("ERoT") != std::string_view::npos) {
    members += fmt::format(R"(,"Oem":{{"Nvidia":{{"AutomaticBackgroundCopyEnabled":{},"BackgroundCopyStatus":"{}"}}}})",
                           !tray.has(TrayQuirk::manual_copy), NvidiaBmc::of(tray).controller_of(id).copy_status());
  }
  return redfish::resource(path, "Chassis.v1_22_0", members);
}

std::string manager(ComputeTray& tray, std::string_view path, std::string_view id) {
  const Controller& controller = NvidiaBmc::of(tray).controller_of(id);
  return redfish::resource(
      path, "Manager.v1_14_0",
      fmt::format(R"({},"FirmwareVersion":{},"DateTime":"{}","LastResetTime":"{}","Actions":{{{}}})", redfish::healthy,
                  json_string(tray.version_of(fmt::format("{}FW_BMC_0", controller.prefix()))),
                  redfish::timestamp(tray.now()), redfish::timestamp(controller.up_since()),
                  action(path, "Manager.Reset", "ResetActionInfo")));
}

std::string system(ComputeTray& tray, std::string_view path, std::string_view id) {
  const Host& host = tray.host();
  std::string members = concat(redfish::healthy, R"(,"PowerState":")", host.power_state(), "\"");
  if (id == "System_0") {
    append(members, R"(,"Boot":{"BootSourceOverrideEnabled":"Disabled"},"BootProgress":{"LastState":")",
           host.boot_progress(), R"("},"LastResetTime":")", redfish::timestamp(host.powered_on_at()), R"(",)",
           redfish::child(path, "LogServices"), R"(,"Actions":{)",
           action(path, "ComputerSystem.Reset", "ResetActionInfo"), "}");
  }
  return redfish::resource(path, "ComputerSystem.v1_22_0", members);
}

MaybeBody action_info(std::string_view path) {
  std::string_view allowed;
  if (path == "/redfish/v1/Systems/System_0/ResetActionInfo") {
    allowed = R"("On","ForceOn","ForceOff","GracefulShutdown","GracefulRestart","ForceRestart","PowerCycle")";
  } else if (path == "/redfish/v1/Chassis/BMC_0/Oem/Nvidia/AuxPowerResetActionInfo") {
    allowed = R"("AuxPowerCycle")";
  } else if (path == "/redfish/v1/Managers/BMC_0/ResetActionInfo" ||
             path == "/redfish/v1/Managers/HGX_BMC_0/ResetActionInfo") {
    allowed = R"("GracefulRestart","ForceRestart")";
  } else {
    return {};
  }
  return redfish::resource(
      path, "ActionInfo.v1_2_0",
      fmt::format(R"("Parameters":[{{"Name":"ResetType","Required":true,"DataType":"String","AllowableValues":[{}]}}])",
                  allowed));
}

std::string update_service(const ComputeTray& tray, std::string_view path) {
  const bool is_ami = tray.has(TrayQuirk::dell_bmc) || tray.has(TrayQuirk::lenovo_bmc);
  return redfish::resource(
      path, "UpdateService.v1_11_0",
      fmt::format(R"("Actions":{{"Oem":{{}}}},)"
                  R"("ServiceEnabled":true,"FirmwareInventory":{},"MaxImageSizeBytes":{},"MultipartHttpPushUri":"{}",)"
                  R"("MultipartHttpPushUri@Redfish.OperationApplyTimeSupport":{{"SupportedValues":["Immediate"]}},)"
                  R"("Oem":{{{}"Nvidia":{{"MultipartHttpPushUriOptions":)"
                  R"({{"UpdateOptionSupport":["StageAndActivate"{}]}}}}}})",
                  redfish::link(redfish::inventory_path), largest_image, push_path,
                  is_ami ? R"("AMIUpdateService":{"PreserveConfiguration":{"Authentication":false}},)" : "",
                  tray.has(TrayQuirk::old_bmc) ? "" : R"(,"StageOnly")"));
}

UpdateTask* find_task(Controller& controller, std::string_view path) {
  const auto found = std::ranges::find_if(controller.tasks(), [&](const UpdateTask& task) {
    return !task.has_vanished && task_path(controller, task) == path;
  });
  return found == controller.tasks().end() ? nullptr : &*found;
}

MaybeBody resource_of(ComputeTray& tray, std::string_view path) {
  const std::string_view parent = parent_path(path);
  const std::string_view id = last_segment(path);
  const auto is_among = [id](const auto& ids) { return std::ranges::count(ids, id) > 0; };
  Controller& controller = NvidiaBmc::of(tray).controller_of(id);
  if (!controller.is_up() || controller.hides(id)) return {};
  if (parent == redfish::inventory_path) {
    const auto position = tray.position_of(id);
    if (!position || tray.items()[*position].is_in_band) return {};
    return inventory_entry(tray, path, *position);
  }
  if (parent == redfish::tasks_path) {
    const UpdateTask* task = find_task(controller, path);
    return task == nullptr ? MaybeBody() : task_resource(tray, controller, *task);
  }
  if (parent == chassis_path && is_chassis(tray, id)) return chassis(tray, path, id);
  if (parent == managers_path && is_among(manager_ids)) return manager(tray, path, id);
  if (parent == systems_path && is_among(system_ids)) return system(tray, path, id);
  if (path == "/redfish/v1/UpdateService") return update_service(tray, path);
  if (MaybeBody body = sensor_resource(tray, path)) return body;
  return action_info(path);
}

std::optional<Ids> members_of(ComputeTray& tray, std::string_view path) {
  Ids ids;
  if (path == redfish::inventory_path) {
    for (const Item& item : tray.items()) {
      if (!item.is_in_band) ids.push_back(item.id);
    }
  } else if (path == redfish::tasks_path) {
    for (Controller* controller : {&NvidiaBmc::of(tray).bmc(), &NvidiaBmc::of(tray).hmc()}) {
      for (const UpdateTask& task : controller->tasks()) {
        if (!task.has_vanished) ids.push_back(task_path(*controller, task).substr(redfish::tasks_path.size() + 1));
      }
    }
  } else if (path == chassis_path) {
    ids = chassis_ids(tray);
  } else if (path == managers_path) {
    ids.assign(manager_ids.begin(), manager_ids.end());
  } else if (path == systems_path) {
    ids.assign(system_ids.begin(), system_ids.end());
  } else {
    return sensor_members(tray, path);
  }
  std::erase_if(ids, [&](const std::string& id) {
    const Controller& controller = NvidiaBmc::of(tray).controller_of(id);
    return !controller.is_up() || controller.hides(id);
  });
  return ids;
}

/// It tells nothing of the outcome: 202 while the task runs, then one 204, then 404.
Reply task_monitor(ComputeTray& tray, const Request& request) {
  UpdateTask* task = find_task(NvidiaBmc::of(tray).bmc(), parent_path(request.path));
  if (task == nullptr || task->was_monitor_read) return redfish::not_found(request.path);
  task->was_monitor_read = task->has_ended;
  return {.status = task->has_ended ? 204 : 202};
}

}  // namespace

Reply read_tray(ComputeTray& tray, const Request& request) {
  if (request.is_logged_in && request.path.ends_with("/Monitor")) return task_monitor(tray, request);
  return redfish::get({.product = product_of(tray),
                       .vendor = "NVIDIA",
                       .can_expand = true,
                       .members = [&tray](std::string_view path) { return members_of(tray, path); },
                       .resource = [&tray](std::string_view path) { return resource_of(tray, path); }},
                      request);
}

}  // namespace podwave::emulator
