#include "adapters/redfish/server.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/connect.hpp"
#include "adapters/redfish/parts.hpp"

namespace podwave::adapters::redfish {
namespace {

constexpr auto baseboard_systems = words("UBB", "Accelerators", "HGX_Baseboard_0");
constexpr auto baseboard_models = words("MI355X", "MI350X", "MI325X", "MI300X", "AMD", "UBB");

/// A baseboard that is away may be missing from every list.
struct BaseboardMemory {
  std::string path;
};

bool is_baseboard(const Json& system) {
  return std::ranges::count(baseboard_systems, id_of(system)) > 0;
}

bool is_own(const Json& resource) {
  const std::string_view id = id_of(resource);
  return !is_baseboard(resource) && !id.starts_with("HGX_") && id != "AMC" && id != "SMC";
}

Json first_of(const Json& list) {
  const std::vector<Json> items = list.items();
  return items.empty() ? Json{} : items.front();
}

/// The first member of a collection that is the server's own; absent if there is none.
io::Task<Json> find_own(Web& bmc, std::string path) {
  const Json collection = co_await read_if_there(bmc, std::move(path));
  const std::vector<Json> members = collection["Members"].items();
  const auto own = std::ranges::find_if(members, is_own);
  co_return own == members.end() ? Json() : *own;
}

}  // namespace

bool Offer::lists(std::string_view value) const {
  return std::ranges::count(values, value) > 0;
}

io::Task<Offer> read_offer(Web& bmc, Json action, std::string parameter) {
  Offer offer;
  if (action["target"].text().empty()) co_return offer;
  offer.path = bmc.path_of(action["target"].text());
  Json values = action[parameter + "@Redfish.AllowableValues"];
  if (const std::string_view link = action["@Redfish.ActionInfo"].text(); !values && !link.empty()) {
    const Reply info = co_await bmc.get(bmc.path_of(link));
    for (const Json& one : info.body["Parameters"].items()) {
      if (one["Name"].text() == parameter) values = one["AllowableValues"];
    }
  }
  for (const Json& value : values.items()) offer.values.emplace_back(value.text());
  co_return offer;
}

Server::Server(Errand& errand, const Device& its_device, const Profile& its_profile, const StepSpec* step)
    : bmc(connect(errand, its_device, its_profile)),
      device(its_device),
      profile(its_profile),
      settings(its_profile, its_device.role, step) {}

Server::Server(Attempt& attempt) : Server(attempt, attempt.device(), *attempt.action().profile, attempt.action().step) {
  settings = StepSettings{attempt};
}

io::Task<> Server::find_system() {
  const Json link = co_await find_own(bmc, systems_path);
  if (!link) co_return;
  system_path = bmc.path_of(link["@odata.id"].text());
  system = co_await bmc.read(system_path);
}

io::Task<> Server::find_manager() {
  if (const std::string id = settings.text("manager"); !id.empty()) {
    if (!is_made_of(id, "._-")) refuse("the profile's `manager` must be an id, such as BMC_0");
    manager_path = fmt::format("{}/{}", managers_path, id);
  } else {
    Json link = root["Links"]["ManagerProvidingService"];
    if (!link) link = first_of(system["Links"]["ManagedBy"]);
    if (!link) link = co_await find_own(bmc, managers_path);
    if (!link) bmc.errand().give_up("its BMC lists no manager");
    manager_path = bmc.path_of(link["@odata.id"].text());
  }
  manager = co_await bmc.read(manager_path);
}

io::Task<> Server::discover() {
  root = co_await bmc.read(root_path);
  co_await find_system();
  co_await find_manager();
  rules = &rules_for(root, system, manager);
}

io::Task<> Server::refresh() {
  manager = co_await bmc.read(manager_path);
  if (!system_path.empty()) system = co_await bmc.read(system_path);
}

io::Task<Json> Server::read_chassis() {
  Json link = first_of(system["Links"]["Chassis"]);
  if (!link) link = co_await find_own(bmc, chassis_path);
  if (!link) co_return Json();
  co_return co_await read_if_there(bmc, bmc.path_of(link["@odata.id"].text()));
}

bool Server::expects_baseboard() const {
  const auto is_for_baseboard = [](const StepSettings& one) { return part_of(one) == Part::baseboard; };
  return !settings.text("baseboard").empty() ||
         std::ranges::any_of(updated_components(profile, device.role), is_for_baseboard);
}

io::Task<std::string> Server::find_baseboard() {
  if (const std::string path = settings.text("baseboard"); !path.empty()) co_return bmc.path_of(path);
  const Json systems = co_await bmc.glance(systems_path);
  for (const Json& member : systems["Members"].items()) {
    if (is_baseboard(member)) co_return bmc.path_of(member["@odata.id"].text());
  }
  if (rules->baseboard_trees.empty()) co_return "";
  for (const std::string_view model : baseboard_models) {
    std::string path = fmt::format("{}/{}/Systems/UBB", rules->baseboard_trees, model);
    const Json found = co_await bmc.glance(path);
    if (found) co_return path;
  }
  co_return "";
}

io::Task<Json> Server::glance_at_baseboard() {
  std::string& remembered = bmc.peer().memory<BaseboardMemory>().path;
  if (!remembered.empty() && settings.text("baseboard").empty()) {
    baseboard_path_ = remembered;
    const Answer answer = co_await bmc.try_get(baseboard_path_);
    if (!answer || answer->status != 404) co_return answer && answer->ok() ? answer->body : Json();
  }
  const std::string path = co_await find_baseboard();
  if (path.empty()) co_return Json();
  remembered = baseboard_path_ = path;
  co_return co_await bmc.glance(path);
}

std::string Server::baseboard_tasks_path() const {
  const std::string tree = baseboard_path_.substr(0, baseboard_path_.rfind("/Systems/"));
  return contains(tree, "/Oem/") ? tree + "/TaskService/Tasks" : "";
}

}  // namespace podwave::adapters::redfish
