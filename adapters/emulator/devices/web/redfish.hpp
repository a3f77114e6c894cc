#pragma once

#include <functional>

#include "adapters/emulator/devices/web/web.hpp"
#include "plans/base/time.hpp"

// What all emulated Redfish services have in common.
namespace podwave::emulator::redfish {

constexpr std::string_view inventory_path = "/redfish/v1/UpdateService/FirmwareInventory";
constexpr std::string_view tasks_path = "/redfish/v1/TaskService/Tasks";
/// A member of a resource.
constexpr std::string_view healthy = R"("Status":{"Health":"OK","State":"Enabled"})";

/// `members` is the inside of a JSON object. The resource's id is the end of its path.
std::string resource(std::string_view path, std::string_view type, std::string_view members);
std::string link(std::string_view path);
/// A member of the resource at `path` that links to the one called `name` below it.
std::string child(std::string_view path, std::string_view name);
/// `members` is the inside of a JSON array. `more` follows it, and begins with a comma.
std::string collection(std::string_view path, std::size_t count, std::string_view members, std::string_view more = {});
std::string timestamp(Instant when);

/// An error of the Base registry, or of another if `key` is a whole message id.
Reply error(int status, std::string_view key, std::string_view message);

/// A service's resources, by path.
struct Tree {
  std::string_view product;
  std::string_view vendor;
  bool can_expand = false;
  /// The ids in a collection. Empty if the path is none.
  std::function<std::optional<std::vector<std::string>>(std::string_view path)> members;
  /// Any other resource but the root.
  std::function<std::optional<std::string>(std::string_view path)> resource;
};

/// Answers a GET, with the login, the root and `$expand` dealt with.
Reply get(const Tree& tree, const Request& request);
Reply unauthorised();
Reply not_allowed();
Reply malformed();
Reply not_found(std::string_view path);

}  // namespace podwave::emulator::redfish
