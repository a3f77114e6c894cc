#include "adapters/emulator/devices/web/redfish.hpp"

#include <fmt/core.h>

#include "adapters/emulator/devices/web/urls.hpp"
#include "plans/base/concat.hpp"

namespace podwave::emulator::redfish {
namespace {

std::string service_root(const Tree& tree) {
  return fmt::format(
      R"({{"@odata.id":"/redfish/v1","@odata.type":"#ServiceRoot.v1_15_0.ServiceRoot","Id":"RootService",)"
      R"("Name":"Root Service","RedfishVersion":"1.17.0","Product":"{0}","Vendor":"{1}","ProtocolFeaturesSupported":)"
      R"({{"ExpandQuery":{{"ExpandAll":false,"Levels":{2},"Links":false,"MaxLevels":1,"NoLinks":{2}}}}},)"
      R"("Chassis":{{"@odata.id":"/redfish/v1/Chassis"}},"Managers":{{"@odata.id":"/redfish/v1/Managers"}},)"
      R"("Systems":{{"@odata.id":"/redfish/v1/Systems"}},"Tasks":{{"@odata.id":"/redfish/v1/TaskService"}},)"
      R"("SessionService":{{"@odata.id":"/redfish/v1/SessionService"}},)"
      R"("Links":{{"Sessions":{{"@odata.id":"/redfish/v1/SessionService/Sessions"}}}},)"
      R"("UpdateService":{{"@odata.id":"/redfish/v1/UpdateService"}}}})",
      tree.product, tree.vendor, tree.can_expand);
}

std::string listing(const Tree& tree, std::string_view path, const std::vector<std::string>& ids, bool expand) {
  std::string members;
  std::string member = concat(path, "/");
  for (const std::string& id : ids) {
    member.replace(path.size() + 1, std::string::npos, id);
    add_item(members, expand ? tree.resource(member).value() : link(member));
  }
  return collection(path, ids.size(), members);
}

}  // namespace

std::string resource(std::string_view path, std::string_view type, std::string_view members) {
  const std::string_view id = last_segment(path);
  return concat(R"({"@odata.id":")", path, R"(","@odata.type":"#)", type, ".", type.substr(0, type.find('.')),
                R"(","Id":")", id, R"(","Name":")", id, R"(",)", members, "}");
}

std::string link(std::string_view path) {
  return concat(R"({"@odata.id":")", path, R"("})");
}

std::string child(std::string_view path, std::string_view name) {
  return concat("\"", name, R"(":{"@odata.id":")", path, "/", name, R"("})");
}

std::string collection(std::string_view path, std::size_t count, std::string_view members, std::string_view more) {
  return concat(R"({"@odata.id":")", path, R"(","Name":"Collection","Members@odata.count":)", std::to_string(count),
                R"(,"Members":[)", members, "]", more, "}");
}

std::string timestamp(Instant when) {
  std::string text = format_instant(when);
  text.pop_back();
  return text + "+00:00";
}

Reply error(int status, std::string_view key, std::string_view message) {
  return {status,
          fmt::format(R"({{"error":{{"code":"{0}{1}","message":{2},"@Message.ExtendedInfo":)"
                      R"([{{"MessageId":"{0}{1}","Message":{2},"MessageSeverity":"Critical"}}]}}}})",
                      key.find('.') == std::string_view::npos ? "Base.1.18.1." : "", key, json_string(message))};
}

Reply unauthorised() {
  return error(401, "ResourceAtUriUnauthorized", "The user name or the password is not valid.");
}

Reply not_allowed() {
  return error(405, "OperationNotAllowed", "The method is not allowed.");
}

Reply malformed() {
  return error(400, "MalformedJSON", "The request body is not a JSON object.");
}

Reply not_found(std::string_view path) {
  return error(404, "ResourceNotFound", fmt::format("There is no resource at '{}'.", path));
}

Reply get(const Tree& tree, const Request& request) {
  if (request.path == "/redfish") return {.body = R"({"v1":"/redfish/v1/"})"};
  if (request.path == "/redfish/v1") return {.body = service_root(tree)};
  if (!request.is_logged_in) return unauthorised();
  const bool expand = tree.can_expand && (request.query == "$expand=." || request.query == "$expand=.($levels=1)");
  if (!expand && request.query.find('$') != std::string::npos) {
    return error(501, "QueryParameterUnsupported", "The query parameter is not supported.");
  }
  // A log always lists its entries whole.
  const bool is_log = request.path.ends_with("/Entries");
  if (const auto ids = tree.members(request.path)) return {.body = listing(tree, request.path, *ids, expand || is_log)};
  if (auto body = tree.resource(request.path)) return {.body = std::move(*body)};
  if (request.path != "/redfish/v1/TaskService") return not_found(request.path);
  return {.body = resource(request.path, "TaskService.v1_1_4",
                           R"("ServiceEnabled":true,"Tasks":{"@odata.id":"/redfish/v1/TaskService/Tasks"})")};
}

}  // namespace podwave::emulator::redfish
