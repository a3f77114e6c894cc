// What a compute tray's BMC can be told over Redfish.

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "adapters/emulator/devices/web/redfish.hpp"
#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/nvidia/tray_bmc.hpp"

namespace podwave::emulator {
namespace {

constexpr int no_content = 204;
constexpr int too_many_requests = 429;
constexpr int bad_gateway = 502;

Reply not_in_list(std::string_view key, std::string_view name) {
  return redfish::error(400, key, fmt::format("The value of {} is not in the list of acceptable values.", name));
}

Reply bad_reset_type() {
  return not_in_list("ActionParameterValueNotInList", "ResetType");
}

Reply wrong_type(std::string_view name) {
  return redfish::error(400, "PropertyValueTypeError", fmt::format("The value of {} is of the wrong type.", name));
}

Reply reset_system(ComputeTray& tray, const std::string& type) {
  Host& host = tray.host();
  if (NvidiaBmc::of(tray).is_deaf()) return {.status = no_content};
  if (type == "On" || type == "ForceOn") {
    host.power_on();
  } else if (type == "ForceOff" || type == "ForceRestart" || type == "PowerCycle") {
    host.power_off(type == "ForceOff" ? Host::Then::stay_off : Host::Then::boot);
  } else if (type == "GracefulShutdown" || type == "GracefulRestart") {
    // Only a running operating system hears the request.
    if (host.is_running()) host.power_off(type == "GracefulShutdown" ? Host::Then::stay_off : Host::Then::boot);
  } else {
    return bad_reset_type();
  }
  return {.status = no_content};
}

Reply reset_aux(ComputeTray& tray, const std::string& type) {
  if (type != "AuxPowerCycle") return bad_reset_type();
  if (!tray.host().is_off()) {
    return redfish::error(400, "ChassisPowerStateOffRequired",
                          "The Chassis with Id 'BMC_0' requires to be powered off to perform this request.");
  }
  if (!NvidiaBmc::of(tray).is_deaf()) tray.cycle_power("an AUX power cycle");
  return {.status = no_content};
}

Reply reset_manager(ComputeTray& tray, Controller& controller, const std::string& type) {
  if (!controller.is_up()) return {.status = bad_gateway};
  if (type != "GracefulRestart" && type != "ForceRestart") return bad_reset_type();
  NvidiaBmc::of(tray).reset(controller);
  return {.status = no_content};
}

struct Routed {
  Controller* controller;
  UpdateOrder order;
};

/// Only the targets decide which controller gets the package.
std::optional<Reply> route(ComputeTray& tray, const boost::json::value& targets, Routed& routed) {
  if (!targets.is_array()) return wrong_type("Targets");
  for (const boost::json::value& target : targets.get_array()) {
    if (!target.is_string()) return wrong_type("Targets");
    const std::string_view path = target.get_string();
    const std::string_view id = last_segment(path);
    const auto item = tray.position_of(id);
    Controller& controller = NvidiaBmc::of(tray).controller_of(id);
    const bool is_part =
        item && parent_path(path) == redfish::inventory_path && tray.items()[*item].component == controller.component();
    const bool is_mixed = &target != targets.get_array().begin() && &controller != routed.controller;
    if (is_mixed || (!is_part && path != "/redfish/v1/Chassis/HGX_Chassis_0")) {
      return redfish::error(400, "InvalidObject", fmt::format("The object at '{}' is invalid.", path));
    }
    routed.controller = &controller;
    if (is_part) routed.order.targets.push_back(*item);
  }
  return {};
}

std::optional<Reply> read_parameters(ComputeTray& tray, const std::string& text, Routed& routed) {
  boost::json::object parameters;
  if (!parse_object(text, parameters)) return redfish::malformed();
  for (const auto& [key, value] : parameters) {
    if (key == "Targets") {
      if (auto refusal = route(tray, value, routed)) return refusal;
    } else if (key == "ForceUpdate") {
      if (!value.is_bool()) return wrong_type(key);
      routed.order.is_forced = value.get_bool();
    } else if (key == "@Redfish.OperationApplyTime") {
      if (value != "Immediate") return not_in_list("PropertyValueNotInList", key);
    } else if (key == "Oem") {
      const auto option = string_at(text, "/Oem/Nvidia/UpdateOption");
      routed.order.is_stage_only = option == "StageOnly";
      if (option != "StageAndActivate" && (option != "StageOnly" || tray.has(TrayQuirk::old_bmc))) {
        return not_in_list("PropertyValueNotInList", "UpdateOption");
      }
    } else {
      return redfish::error(400, "PropertyUnknown", fmt::format("The property {} is unknown.", std::string_view(key)));
    }
  }
  if (parameters.contains("Targets")) return {};
  return redfish::error(400, "PropertyMissing", "The property Targets is required.");
}

}  // namespace

Reply command_tray(ComputeTray& tray, const Request& request) {
  const auto is_at = [&](std::string_view rest) { return request.after("/redfish/v1/") == rest; };
  const std::string type = string_at(request.body, "/ResetType").value_or("");
  if (is_at("Systems/System_0/Actions/ComputerSystem.Reset")) return reset_system(tray, type);
  if (is_at("Chassis/BMC_0/Actions/Oem/NvidiaChassis.AuxPowerReset") && !tray.has(TrayQuirk::no_aux_reset)) {
    return reset_aux(tray, type);
  }
  if (is_at("Managers/BMC_0/Actions/Manager.Reset")) return reset_manager(tray, NvidiaBmc::of(tray).bmc(), type);
  if (is_at("Managers/HGX_BMC_0/Actions/Manager.Reset")) return reset_manager(tray, NvidiaBmc::of(tray).hmc(), type);
  return redfish::not_found(request.path);
}

Reply push_update(ComputeTray& tray, const Request& request) {
  const Part* file = request.part("UpdateFile");
  const Part* parameters = request.part("UpdateParameters");
  if (file != nullptr && file->size > largest_image) {
    return redfish::error(413, "PayloadTooLarge", "The payload exceeds the size that the service supports.");
  }
  if (request.ran_out_of_memory) {
    return redfish::error(400, "InsufficientStorage", "There is not enough memory to hold the upload.");
  }
  if (file == nullptr || parameters == nullptr) {
    return redfish::error(400, "ActionParameterMissing",
                          fmt::format("The part {} is required.", file == nullptr ? "UpdateFile" : "UpdateParameters"));
  }
  if (tray.has(TrayQuirk::dell_bmc) || tray.has(TrayQuirk::lenovo_bmc)) {
    return redfish::error(400, "ActionParameterMissing", "The part OemParameters is required.");
  }
  if (file->content_type != "application/octet-stream") {
    return redfish::error(415, "HeaderInvalid", "The media type of UpdateFile is not supported.");
  }
  Routed routed{&NvidiaBmc::of(tray).bmc(), {.package = file->package ? &*file->package : nullptr}};
  routed.order.is_debug_signed = file->file_name.find("dbg-signed") != std::string::npos;
  if (auto refusal = read_parameters(tray, parameters->text, routed)) return *refusal;

  Controller& controller = *routed.controller;
  if (!controller.is_up()) return {.status = bad_gateway};
  if (controller.component() == Component::tray_hmc && NvidiaBmc::of(tray).strikes_once(TrayQuirk::busy_relay)) {
    return {.status = too_many_requests};
  }
  if (controller.is_writing()) {
    tray.count(Violation::Kind::overlapping_flash,
               fmt::format("an update was sent while {} was being written", name_of(controller.component())));
  }
  if (controller.is_updating()) return redfish::error(400, "Update.1.0.UpdateInProgress", "An update is in progress.");
  const std::string path = task_path(controller, controller.update(routed.order));
  // The relay to the HMC copies no header.
  return {202, redfish::resource(path, "Task.v1_4_3", R"("TaskState":"Running","TaskStatus":"OK")"),
          &controller == &NvidiaBmc::of(tray).bmc() ? path + "/Monitor" : ""};
}

}  // namespace podwave::emulator
