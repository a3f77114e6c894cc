#include "adapters/redfish/inventory.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/redfish/bmc_restart.hpp"
#include "adapters/redfish/connect.hpp"
#include "adapters/redfish/firmware.hpp"
#include "adapters/redfish/power_cycle.hpp"
#include "adapters/redfish/recipe.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

/// What is known already stays.
void note_identity(const Json& resource, Observation& found) {
  if (found.serial.empty()) found.serial = known_version(resource["SerialNumber"].text()).value_or("");
  for (const std::string_view key : words("Manufacturer", "Model")) {
    if (const auto text = known_version(resource[key].text())) found.traits.try_emplace(lower_case(key), *text);
  }
}

/// `Chassis_0`, or else the first. Not every device has one.
io::Task<Json> read_main_chassis(Web& bmc) {
  Reply reply = co_await bmc.get(fmt::format("{}/Chassis_0", chassis_path));
  if (!reply.ok()) {
    const Reply listing = co_await bmc.get(chassis_path);
    const std::vector<Json> members = listing.body["Members"].items();
    if (members.empty()) co_return Json();
    const std::string first = bmc.path_of(members.front()["@odata.id"].text());
    reply = co_await bmc.get(first);
  }
  co_return reply.body;
}

void require_whole(const Firmware& firmware) {
  if (!firmware.gap.empty()) fail(firmware.gap);
  if (firmware.entries.empty()) fail("its BMC lists no firmware");
}

/// Two requests, for devices that other adapters update: a fleet has tens of thousands of them.
io::Task<> read_briefly(Probing probing) {
  Web bmc = connect(probing.errand, probing.device, probing.profile);
  Collection entries = co_await read_collection(bmc, firmware_inventory_path);
  const Firmware firmware(std::move(entries));
  add_firmware(firmware, probing.found);
  const Json chassis = co_await read_main_chassis(bmc);
  note_identity(chassis, probing.found);
  require_whole(firmware);
}

const StepSpec* step_with(const Probing& probing, std::string_view operation) {
  const auto& steps = probing.profile.steps;
  const auto found = std::ranges::find_if(
      steps, [&](const StepSpec& step) { return step.role == probing.device.role && step.op == operation; });
  return found == steps.end() ? nullptr : &*found;
}

/// By part, why an image of it could not be made to run.
io::Task<std::map<Part, std::string>> survey_activation(Probing probing, Server& server) {
  std::map<Part, std::string> obstacles;
  const bool restarts_itself = restart_rule(server) == BmcRestart::itself;
  if (!server.manager["Actions"]["#Manager.Reset"] && !restarts_itself) {
    obstacles[Part::bmc] = "its BMC offers no Manager.Reset, which would start a new image";
  }
  if (server.system["Actions"]["#ComputerSystem.Reset"]) {
    probing.found.traits["activation"] = "reset";
  } else {
    obstacles[Part::bios] = "its BMC offers no ComputerSystem.Reset, which would start a new image";
  }
  if (const StepSpec* step = step_with(probing, "redfish.power_cycle")) {
    const StepSettings settings(probing.profile, probing.device.role, step);
    const Result<PowerCycle, std::string> cycle = co_await choose_power_cycle(server, settings);
    probing.found.traits["activation"] = cycle ? name_of(cycle->kind) : "none";
    if (!cycle) obstacles[Part::baseboard] = cycle.error();
  }
  co_return obstacles;
}

io::Task<> read_server(Probing probing, std::vector<StepSettings> components) {
  Observation& found = probing.found;
  Server server(probing.errand, probing.device, probing.profile);
  co_await server.discover();
  note_identity(server.system, found);
  if (found.serial.empty() || !found.traits.contains("manufacturer") || !found.traits.contains("model")) {
    const Json chassis = co_await read_main_chassis(server.bmc);
    note_identity(chassis, found);
  }

  const UpdateService service = co_await read_update_service(server);
  Collection entries;
  if (service.obstacle.empty() || service.resource.ok()) {
    entries = co_await read_collection_or_gap(server.bmc, firmware_inventory_path);
  }
  const bool lacks_licence = tells_of_licence(entries.gap);
  const Firmware firmware(std::move(entries), server.manager, server.system);
  add_firmware(firmware, found);

  const std::map<Part, std::string> inactive = co_await survey_activation(probing, server);
  std::vector<std::string> pushes;
  for (const StepSettings& settings : components) {
    const std::string& name = settings.component->name;
    const Result<Recipe, std::string> recipe = make_recipe(server, service, firmware, settings);
    if (lacks_licence) found.obstacles[name] = firmware.gap;
    if (!recipe) {
      found.obstacles[name] = recipe.error();
      continue;
    }
    if (std::ranges::count(pushes, name_of(recipe->push)) == 0) pushes.emplace_back(name_of(recipe->push));
    if (inactive.contains(recipe->part)) found.obstacles[name] = inactive.at(recipe->part);
  }
  found.traits["push"] = pushes.empty() ? "none" : join(pushes);
  if (service.resource.ok()) require_whole(firmware);
}

}  // namespace

io::Task<> probe_inventory(Probing probing) {
  std::vector<StepSettings> components = updated_components(probing.profile, probing.device.role);
  return components.empty() ? read_briefly(probing) : read_server(probing, std::move(components));
}

}  // namespace podwave::adapters::redfish
