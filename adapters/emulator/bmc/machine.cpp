// Systems, managers and chassis, and the actions that restart them.
#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/bmc/resources.hpp"

namespace podwave::emulator::bmc {
namespace {

using Members = std::vector<Found::Member>;

constexpr std::string_view system_reset = "ComputerSystem.Reset";
constexpr std::string_view manager_reset = "Manager.Reset";
constexpr int no_content = 204;

std::string action_path(std::string_view owner, std::string_view action) {
  return fmt::format("{}/Actions/{}", owner, action);
}

Fields reset_action(const Service& service, std::string_view owner, std::string_view name, const Manner::Words& types) {
  Fields action = Fields().text("target", action_path(owner, name));
  if (service.manner().has_action_info) {
    action.text("@Redfish.ActionInfo", below(owner, "ResetActionInfo"));
  } else {
    action.words("ResetType@Redfish.AllowableValues", types);
  }
  return Fields().object(fmt::format("#{}", name), action);
}

Fields reset_info(std::string_view path, const Manner::Words& types) {
  const Fields parameter = Fields()
                               .text("Name", "ResetType")
                               .flag("Required", true)
                               .text("DataType", "String")
                               .words("AllowableValues", types);
  return Fields::resource(path, "ActionInfo.v1_1_2").list("Parameters", parameter.str());
}

Fields& identify(const Service& service, Fields& fields) {
  const DeviceSpec& spec = service.tray().spec();
  std::string_view model = spec.trait("model");
  if (model.empty()) model = service.design().model.empty() ? service.manner().model : service.design().model;
  const bool is_rebadged = service.has(Quirk::other_server_maker);
  return fields.text("Manufacturer", is_rebadged ? "Dell Inc." : manufacturer_of(spec, service.design()))
      .text("Model", model)
      .text("SerialNumber", service.tray().serial())
      .text("PowerState", service.tray().host().power_state());
}

void add_boot_progress(const Service& service, Fields& system) {
  const Host& host = service.tray().host();
  const auto by_state = [&host](std::string_view off, std::string_view booting, std::string_view running) {
    if (host.is_running()) return running;
    return host.power_state() == "On" ? booting : off;
  };
  const Manner::Progress progress = service.manner().progress;
  if (progress == Manner::Progress::post_state) {
    system.oem("Hpe", Fields().text("PostState", by_state("PowerOff", "InPost", "FinishedPost")));
  } else if (progress != Manner::Progress::none) {
    const std::string_view last =
        progress == Manner::Progress::to_os ? "OSRunning" : "SystemHardwareInitializationComplete";
    system.object("BootProgress", Fields().text("LastState", by_state("None", "MemoryInitializationStarted", last)));
  }
}

Fields health(bool is_critical) {
  const std::string_view word = is_critical ? "Critical" : "OK";
  return Fields().text("Health", word).text("HealthRollup", word).text("State", "Enabled");
}

Members systems(const Service& service) {
  const std::string path = service.system_path();
  const ComputeTray& tray = service.tray();
  Fields system = Fields::resource(path, "ComputerSystem.v1_20_0", "System");
  identify(service, system)
      .text("SystemType", "Physical")
      .text("BiosVersion", version_at(service, Place::host))
      .text("LastResetTime", redfish::timestamp(tray.host().powered_on_at()))
      .object("Status", health(tray.has(Defect::failed_supply)))
      .object("Boot", Fields().text("BootSourceOverrideEnabled", "Disabled"))
      .link("Bios", below(path, "Bios"))
      .link("LogServices", below(path, "LogServices"))
      .object("Links", Fields()
                           .list("ManagedBy", redfish::link(service.manager_path()))
                           .list("Chassis", redfish::link(service.chassis_path())))
      .object("Actions", reset_action(service, path, system_reset, system_resets(service)));
  add_boot_progress(service, system);
  return {{path, system}};
}

Found::Member baseboard(const Service& service) {
  const std::string path = owner_path(service, Place::baseboard);
  const Host& host = service.tray().host();
  return {path, Fields::resource(path, "ComputerSystem.v1_20_0")
                    .text("Manufacturer", service.design().baseboard == Design::Baseboard::amd ? "AMD" : "NVIDIA")
                    .text("PowerState", host.power_state())
                    .object("Status", health(host.gpus().has_lost_one()))};
}

Members managers(const Service& service) {
  const std::string path = service.manager_path();
  Fields links = Fields().list("ManagerForServers", redfish::link(service.system_path()));
  if (const auto own = main_item(service, Place::bmc); own && service.dialect() != Dialect::hpe) {
    links.link("ActiveSoftwareImage", entry_path(service, *own));
  }
  if (service.dialect() == Dialect::dell) links.oem("Dell", Fields().link("Jobs", below(path, dell_jobs)));
  Fields manager = Fields::resource(path, "Manager.v1_14_0", "Manager")
                       .text("ManagerType", "BMC")
                       .text("Model", service.manner().manager_model)
                       .text("FirmwareVersion", version_at(service, Place::bmc))
                       .status()
                       .object("Links", links)
                       .object("Actions", reset_action(service, path, manager_reset, service.manner().manager_resets));
  if (service.manner().has_reset_time) manager.text("LastResetTime", redfish::timestamp(service.up_at()));
  Members all{{path, manager}};
  if (service.is_baseboard_up() && !service.has_baseboard_apart()) {
    // First, so that the order tells nothing.
    const std::string other = below(managers_path, service.design().baseboard_manager);
    all.insert(all.begin(), {other, Fields::resource(other, "Manager.v1_14_0").text("ManagerType", "BMC").status()});
  }
  return all;
}

Members chassis(const Service& service) {
  const std::string path = service.chassis_path();
  Fields box = Fields::resource(path, "Chassis.v1_22_0", "Chassis");
  identify(service, box).text("ChassisType", "RackMount").status();
  for (const std::string_view name : {"Sensors", "PowerSubsystem", "ThermalSubsystem"})
    box.link(name, below(path, name));
  box.object("Links", Fields().list("ComputerSystems", redfish::link(service.system_path())));
  if (service.dialect() == Dialect::dell) {
    const Fields action = Fields().text("target", below(path, extended_reset));
    box.object("Actions", Fields().oem("#DellOemChassis.ExtendedReset", action));
  }
  return {{path, box}};
}

void switch_host(Service& service, std::string_view type) {
  Host& host = service.tray().host();
  const Host::Then then = type == "ForceOff" || type == "GracefulShutdown" ? Host::Then::stay_off : Host::Then::boot;
  if (type == "FullPowerCycle") {
    // The host comes back as it was.
    service.cycle_ac("a full power cycle", !host.is_off());
  } else if (type == "On" || type == "ForceOn") {
    service.power_on();
  } else if (host.is_running() || !type.starts_with("Graceful")) {
    // Only a running operating system hears a graceful request.
    host.power_off(then);
  }
}

Reply reset_system(Service& service, std::string_view type) {
  const bool is_off = service.tray().host().is_off();
  const bool is_needless = type == "On" ? !is_off : is_off && (type == "ForceOff" || type == "GracefulShutdown");
  if (is_needless && service.dialect() == Dialect::dell) {
    return redfish::error(409, "IDRAC.2.8.PSU501",
                          is_off ? "Server is already powered OFF." : "Server is already powered ON.");
  }
  const bool is_ignored = service.once(Quirk::ignores_first_reset);
  if (!is_ignored) switch_host(service, type);
  if (service.manner().handle != Manner::Handle::message) return {.status = no_content};
  return announce(service, service.flasher().note_reset(is_ignored ? Task::Result::failed : Task::Result::done));
}

Reply reset_chassis(Service& service, const Request& request) {
  if (!service.tray().host().is_off()) {
    return redfish::error(409, "ChassisPowerStateOffRequired", "The server must be off for a virtual AC cycle.");
  }
  const std::string final_state = string_at(request.body, "/FinalPowerState").value_or("");
  if (final_state != "On" && final_state != "Off") return wrong_value("FinalPowerState");
  service.cycle_ac("a virtual AC cycle", final_state == "On");
  return {.status = no_content};
}

}  // namespace

std::string owner_path(const Service& service, Place place) {
  if (place == Place::bmc) return service.manager_path();
  if (place == Place::host) return below(service.system_path(), "Bios");
  return fmt::format("{}/Systems/{}", service.baseboard_root(), service.design().baseboard_system);
}

Manner::Words system_resets(const Service& service) {
  Manner::Words types = service.manner().system_resets;
  if (service.has(Quirk::no_full_power_cycle)) std::erase(types, "FullPowerCycle");
  return types;
}

MaybeFound find_machine(const Service& service, std::string_view path) {
  if (service.is_baseboard_up() && path == owner_path(service, Place::baseboard)) return baseboard(service).fields;
  const auto all_systems = [&service] {
    Members all = systems(service);
    if (service.is_baseboard_up() && !service.has_baseboard_apart()) all.push_back(baseboard(service));
    return all;
  };
  if (auto found = find_in(path, systems_path, "ComputerSystem", all_systems)) return found;
  if (auto found = find_in(path, managers_path, "Manager", [&service] { return managers(service); })) return found;
  if (auto found = find_in(path, all_chassis_path, "Chassis", [&service] { return chassis(service); })) return found;
  if (path == owner_path(service, Place::host)) return Fields::resource(path, "Bios.v1_1_0").object("Attributes", {});
  if (!service.manner().has_action_info) return {};
  if (path == below(service.system_path(), "ResetActionInfo")) return reset_info(path, system_resets(service));
  if (path != below(service.manager_path(), "ResetActionInfo")) return {};
  return reset_info(path, service.manner().manager_resets);
}

Reply reset(Service& service, const Request& request) {
  const std::string type = string_at(request.body, "/ResetType").value_or("");
  const auto is_among = [&type](const Manner::Words& types) { return std::ranges::count(types, type) > 0; };
  Reply not_offered = redfish::error(400, "ActionParameterValueNotInList", "This ResetType is not offered.");
  if (request.path == action_path(service.system_path(), system_reset)) {
    return is_among(system_resets(service)) ? reset_system(service, type) : not_offered;
  }
  if (service.dialect() == Dialect::dell && request.path == below(service.chassis_path(), extended_reset)) {
    return type == "PowerCycle" ? reset_chassis(service, request) : not_offered;
  }
  if (request.path != action_path(service.manager_path(), manager_reset)) return redfish::not_found(request.path);
  if (!is_among(service.manner().manager_resets)) return not_offered;
  service.tray().record_restart(name_of(Component::tray_bmc));
  service.go_down();
  return {.status = no_content};
}

}  // namespace podwave::emulator::bmc
