#include "adapters/redfish/sensor_map.hpp"

#include <algorithm>

#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/sensors.hpp"

namespace podwave::adapters::redfish {
namespace {

using SourceKind = SensorSource::Kind;

/// Absent if there is no such link, or it leads nowhere.
io::Task<Json> follow(Web& bmc, Json from, std::string_view name) {
  const std::string_view link = from[name]["@odata.id"].text();
  if (link.empty()) co_return Json();
  const Json found = co_await read_if_there(bmc, bmc.path_of(link));
  co_return found;
}

bool add_source(const Web& bmc, SensorMap& map, SourceKind kind, const Json& link, bool is_collection = true) {
  if (link["@odata.id"].text().empty()) return false;
  map.sources.push_back({.kind = kind, .path = bmc.path_of(link["@odata.id"].text()), .is_collection = is_collection});
  return true;
}

/// As opposed to a board or a chip. OpenBMC gives each of those a power and a thermal subsystem too, with nothing in
/// it.
bool is_enclosure(const Json& chassis) {
  const std::string_view type = chassis["ChassisType"].text();
  return type != "Component" && type != "Module" && type != "Card";
}

io::Task<bool> add_leak_detectors(Web& bmc, SensorMap& map, const std::vector<Json>& chassis) {
  bool has_found = false;
  for (const Json& one : chassis) {
    const Json thermal = co_await follow(bmc, one, "ThermalSubsystem");
    const Json detection = co_await follow(bmc, thermal, "LeakDetection");
    if (add_source(bmc, map, SourceKind::leak_detectors, detection["LeakDetectors"])) has_found = true;
  }
  co_return has_found;
}

io::Task<> add_supplies(Web& bmc, SensorMap& map, const std::vector<Json>& chassis) {
  for (const Json& one : chassis) {
    const Json power = co_await follow(bmc, one, "PowerSubsystem");
    if (!add_source(bmc, map, SourceKind::supplies, power["PowerSupplies"])) {
      add_source(bmc, map, SourceKind::supplies, one["Power"], false);
    }
  }
}

std::vector<std::string> links_of(const std::vector<Json>& resources) {
  std::vector<std::string> links;
  links.reserve(resources.size());
  for (const Json& resource : resources) links.emplace_back(resource["@odata.id"].text());
  std::ranges::sort(links);
  return links;
}

}  // namespace

io::Task<SensorMap> discover_sensors(Web& bmc) {
  const Collection chassis = co_await read_collection(bmc, chassis_path);
  if (!chassis.gap.empty()) bmc.errand().give_up(chassis.gap);
  SensorMap map{.chassis = links_of(chassis.members)};
  std::vector<Json> enclosures;
  std::vector<Json> parts;
  for (const Json& one : chassis.members) (is_enclosure(one) ? enclosures : parts).push_back(one);

  const bool enclosures_have_detectors = co_await add_leak_detectors(bmc, map, enclosures);
  if (!enclosures_have_detectors) co_await add_leak_detectors(bmc, map, parts);
  const std::vector<Json>& powered = enclosures.empty() ? parts : enclosures;
  co_await add_supplies(bmc, map, powered);
  for (const Json& one : chassis.members) {
    if (!add_source(bmc, map, SourceKind::sensors, one["Sensors"]) && (is_enclosure(one) || enclosures.empty())) {
      add_source(bmc, map, SourceKind::sensors, one["Thermal"], false);
      add_source(bmc, map, SourceKind::sensors, one["Power"], false);
    }
    if (is_write_protected(one).has_value()) map.guarded_chassis.push_back(bmc.path_of(one["@odata.id"].text()));
  }
  co_return map;
}

io::Task<bool> is_current(Web& bmc, const SensorMap& map) {
  const Collection chassis = co_await list_collection(bmc, chassis_path);
  co_return chassis.gap.empty() && links_of(chassis.members) == map.chassis;
}

io::Task<std::vector<Json>> find_logs(Web& bmc, std::string owners_path, std::vector<std::string> ids) {
  std::vector<Json> logs;
  const Collection owners = co_await read_collection_if_there(bmc, std::move(owners_path));
  if (!owners.gap.empty()) bmc.errand().give_up(owners.gap);
  for (const Json& owner : owners.members) {
    const Json services = co_await follow(bmc, owner, "LogServices");
    for (const Json& service : services["Members"].items()) {
      if (std::ranges::count(ids, id_of(service)) == 0) continue;
      Json log = co_await read_if_there(bmc, bmc.path_of(service["@odata.id"].text()));
      if (log) logs.push_back(std::move(log));
    }
  }
  co_return logs;
}

}  // namespace podwave::adapters::redfish
