// Reading: the root, collections with their pages and $expand, and the errors that all resources share.
#include "adapters/emulator/bmc/resources.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator::bmc {
namespace {

constexpr std::size_t page_size = 50;

Fields service_root(const Service& service) {
  const Manner& manner = service.manner();
  Fields root = Fields()
                    .text("@odata.id", root_path)
                    .text("@odata.type", "#ServiceRoot.v1_15_0.ServiceRoot")
                    .text("Id", "RootService")
                    .text("Name", "Root Service")
                    .text("RedfishVersion", "1.15.0");
  if (!manner.vendor.empty()) root.text("Vendor", manner.vendor);
  if (!manner.product.empty()) root.text("Product", manner.product);
  if (!manner.oem.empty()) root.oem(manner.oem, {});
  const Fields expand = Fields()
                            .flag("ExpandAll", false)
                            .flag("Levels", manner.can_expand)
                            .flag("Links", false)
                            .flag("NoLinks", manner.can_expand)
                            .json("MaxLevels", "1");
  root.object("ProtocolFeaturesSupported", Fields().object("ExpandQuery", expand));
  for (const std::string_view name : {"Systems", "Managers", "Chassis", "UpdateService", "SessionService"}) {
    root.link(name, below(root_path, name));
  }
  if (service.dialect() != Dialect::old_openbmc) root.link("Tasks", below(root_path, "TaskService"));
  return root.object("Links", Fields().link("Sessions", redfish::sessions_path));
}

bool is_expand(std::string_view parameter) {
  return parameter == "$expand=." || parameter == "$expand=.($levels=1)";
}

Reply page_of(const Service& service, const Request& request, const Found& found) {
  const bool is_inventory = request.path == redfish::inventory_path;
  Fields page = Fields()
                    .text("@odata.id", request.path)
                    .text("@odata.type", fmt::format("#{0}Collection.{0}Collection", found.type))
                    .text("Name", fmt::format("{} Collection", found.type));
  if (is_inventory && service.has(Quirk::no_members)) return {.body = page.str()};

  const auto skip = to_number<std::size_t>(request.parameter("$skip").value_or("0"));
  if (!skip) return redfish::error(400, "QueryParameterValueTypeError", "$skip must be a number.");
  const bool is_broken = is_inventory && service.has(Quirk::members_and_error);
  const std::size_t count = is_broken ? found.members.size() / 2 : found.members.size();
  const std::size_t first = std::min(*skip, count);
  const std::size_t end = std::min(first + page_size, count);
  const bool expands = request.parameter("$expand").has_value();
  std::string members;
  for (const auto& [path, fields] : std::span(found.members).subspan(first, end - first)) {
    add_item(members, expands || found.type == "LogEntry" ? fields.str() : redfish::link(path));
  }
  page.json("Members@odata.count", std::to_string(count)).list("Members", members);
  if (end < count) {
    page.text("Members@odata.nextLink", fmt::format("{}?{}$skip={}", request.path, expands ? "$expand=.&" : "",
                                                    service.has(Quirk::pages_loop) ? first : end));
  }
  if (is_broken) page.object("error", Fields().text("code", "Base.1.4.0.InternalError").text("message", "It failed."));
  return {.body = page.str()};
}

}  // namespace

MaybeFound find_in(std::string_view path, std::string_view home, std::string_view type,
                   const std::function<std::vector<Found::Member>()>& list) {
  if (path == home) return Found(type, list());
  if (parent_path(path) != home) return {};
  const std::vector<Found::Member> members = list();
  const auto found = std::ranges::find(members, path, &Found::Member::path);
  return found == members.end() ? MaybeFound() : Found(found->fields);
}

Reply read(Service& service, const Request& request) {
  for (const std::string_view parameter : split(request.query, '&')) {
    const bool is_known = parameter.starts_with("$skip=") || (service.manner().can_expand && is_expand(parameter));
    if (parameter.starts_with('$') && !is_known) {
      return redfish::error(501, "QueryParameterUnsupported", "The query parameter is not supported.");
    }
  }
  if (request.path == "/redfish") return {.body = R"({"v1":"/redfish/v1/"})"};
  if (request.path == root_path) return {.body = service_root(service).str()};
  const bool is_of_inventory = request.after(redfish::inventory_path).has_value();
  if (is_of_inventory && service.has(Quirk::no_licence)) return unlicensed();
  if (auto reply = read_monitor(service, request.path)) return *std::move(reply);

  for (const auto find : {find_tasks, find_update_service, find_inventory, find_machine, find_sensors}) {
    MaybeFound found = find(service, request.path);
    if (!found) continue;
    if (!found->type.empty()) return page_of(service, request, *found);
    Reply reply{.body = std::move(found->body)};
    if (request.path == update_service_path) reply.headers.emplace_back("etag", etag_of_update_service(service));
    return reply;
  }
  Reply missing = redfish::not_found(request.path);
  if (is_of_inventory && service.dialect() == Dialect::openbmc) missing.status = 400;
  return missing;
}

Reply unknown_property(std::string_view name) {
  constexpr std::string_view id = "Base.1.18.1.PropertyUnknown";
  const std::string text = fmt::format("The property {} is not known here.", name);
  const Fields message = Fields().text("MessageId", id).text("Message", text).list("MessageArgs", json_string(name));
  const Fields error = Fields().text("code", id).text("message", text).list("@Message.ExtendedInfo", message.str());
  return {400, Fields().object("error", error).str()};
}

Reply wrong_value(std::string_view name) {
  return redfish::error(400, "PropertyValueNotInList", fmt::format("The value of {} is not acceptable.", name));
}

Reply unlicensed() {
  return redfish::error(403, "SMC.1.0.OemLicenseNotPassed",
                        "Not licensed to perform this request. The following licenses SUM DCMS OOB were needed");
}

}  // namespace podwave::emulator::bmc
