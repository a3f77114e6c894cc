#include "adapters/emulator/devices/power_shelf.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/redfish.hpp"

namespace podwave::emulator {
namespace {

constexpr std::string_view subsystem_path = "/redfish/v1/Chassis/powershelf/PowerSubsystem";
constexpr std::string_view supplies_path = "/redfish/v1/Chassis/powershelf/PowerSubsystem/PowerSupplies";
constexpr auto supplies = words("0", "1", "2", "3", "4", "5");
constexpr std::string_view failing_supply = supplies[3];

std::optional<std::vector<std::string>> members_of(const PowerShelf& shelf, std::string_view path) {
  std::vector<std::string> ids;
  if (path == redfish::inventory_path) {
    for (const Item& item : shelf.items()) ids.push_back(item.id);
  } else if (path == "/redfish/v1/Chassis") {
    ids.emplace_back("powershelf");
  } else if (path == supplies_path) {
    ids.assign(supplies.begin(), supplies.end());
  } else if (path == "/redfish/v1/Managers") {
    ids.emplace_back("PMC_0");
  } else if (path != "/redfish/v1/Systems" && path != "/redfish/v1/TaskService/Tasks") {
    return {};
  }
  return ids;
}

std::optional<std::string> resource_of(const PowerShelf& shelf, std::string_view path) {
  if (path == "/redfish/v1/UpdateService") {
    return redfish::resource(path, "UpdateService.v1_11_0",
                             R"("ServiceEnabled":false,"FirmwareInventory":)" + redfish::link(redfish::inventory_path));
  }
  if (path == "/redfish/v1/Chassis/powershelf") {
    return redfish::resource(path, "Chassis.v1_22_0",
                             fmt::format(R"("ChassisType":"Shelf","PowerState":"On","SerialNumber":"{}",{})",
                                         shelf.serial(), redfish::child(path, "PowerSubsystem")));
  }
  if (path == subsystem_path) {
    return redfish::resource(path, "PowerSubsystem.v1_1_0", redfish::child(path, "PowerSupplies"));
  }
  if (path == "/redfish/v1/Managers/PMC_0") {
    return redfish::resource(path, "Manager.v1_14_0", R"("FirmwareVersion":)" + json_string(shelf.running(0).version));
  }
  const std::size_t slash = path.rfind('/');
  const std::string_view id = path.substr(slash + 1);
  if (path.substr(0, slash) == supplies_path && std::ranges::count(supplies, id) > 0) {
    const bool has_failed = id == failing_supply && shelf.has(Defect::failed_supply);
    return redfish::resource(
        path, "PowerSupply.v1_5_0",
        has_failed ? R"("LineInputStatus":"Normal","Status":{"Health":"Critical","State":"UnavailableOffline"})"
                   : R"("LineInputStatus":"Normal","Status":{"Health":"OK","State":"Enabled"})");
  }
  const auto item = shelf.position_of(id);
  if (!item || path.substr(0, slash) != redfish::inventory_path) return {};
  return redfish::resource(path, "SoftwareInventory.v1_4_0",
                           R"("Status":{"Health":"OK","State":"Enabled"},"Updateable":false,"Version":)" +
                               json_string(shelf.running(*item).version));
}

}  // namespace

std::optional<Reply> PowerShelf::answer(const Request& request) {
  if (!request.is_get()) {
    if (!request.is_logged_in) return redfish::unauthorised();
    return redfish::error(405, "OperationNotAllowed", "An emulated power shelf can only be read.");
  }
  return redfish::get({.product = "Power shelf",
                       .vendor = "Delta",
                       .members = [this](std::string_view path) { return members_of(*this, path); },
                       .resource = [this](std::string_view path) { return resource_of(*this, path); }},
                      request);
}

void add_power_shelves(Blueprint& blueprint, int per_rack) {
  const auto add_items = [](Items& items, const DeviceSpec& /*device*/) {
    items.add("FW_PMC_*", Component::none, 0, {"3.2.4"}, {"primary", "alt"});
    items.add("FW_PSU_*", Component::none, 0, {"01050105"}, numbers(6, 1));
  };
  blueprint.shelves = {per_rack, {{.items = add_items}}};
  blueprint.make_shelf = [](Pod& pod, const DeviceSpec& spec) { return std::make_unique<PowerShelf>(pod, spec); };
}

}  // namespace podwave::emulator
