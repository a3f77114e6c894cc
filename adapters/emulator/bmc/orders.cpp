#include "adapters/emulator/bmc/orders.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "adapters/emulator/bmc/resources.hpp"
#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator::bmc {
namespace {

constexpr std::string_view octets = "application/octet-stream";
constexpr std::string_view apply_time = "@Redfish.OperationApplyTime";

struct Parameters {
  std::vector<std::string> targets;
  std::string apply_time;
  bool is_forced = false;
  bool keeps_settings = true;
};

Reply missing(std::string_view name) {
  return redfish::error(400, "MissingOrMalformedPart", fmt::format("{} is missing or malformed.", name));
}

/// Supermicro's flags for what an update keeps.
std::optional<Reply> read_flags(const Service& service, const boost::json::value& oem, Parameters& parameters) {
  constexpr auto of_bmc = words("PreserveCfg", "PreserveSdr", "PreserveSsl", "BackupBMC");
  constexpr auto of_bios = words("PreserveNVRAM", "PreserveME", "PreserveSMBIOS", "BackupBIOS");
  const auto* const own = oem.is_object() ? oem.get_object().if_contains("Supermicro") : nullptr;
  if (own == nullptr || !own->is_object()) return {};
  for (const auto& [part, flags] : own->get_object()) {
    if ((part != "BMC" && part != "BIOS") || !flags.is_object()) return unknown_property(part);
    const std::size_t count = service.has(Quirk::fewer_preserve_flags) ? 1 : of_bmc.size();
    const auto known = std::span(part == "BMC" ? of_bmc : of_bios).first(count);
    for (const auto& [flag, value] : flags.get_object()) {
      if (std::ranges::count(known, std::string_view(flag)) == 0) return unknown_property(flag);
      if (!value.is_bool()) return wrong_value(flag);
      if (flag == "PreserveCfg") parameters.keeps_settings = value.get_bool();
    }
  }
  return {};
}

std::optional<Reply> read_parameter(const Service& service, std::string_view key, const boost::json::value& value,
                                    Parameters& parameters) {
  const Manner& manner = service.manner();
  if (key == "Targets") {
    if (!value.is_array()) return wrong_value(key);
    for (const boost::json::value& target : value.get_array()) {
      if (!target.is_string()) return wrong_value(key);
      parameters.targets.emplace_back(target.get_string());
    }
  } else if (key == apply_time && !manner.apply_times.empty()) {
    if (!value.is_string()) return wrong_value(key);
    parameters.apply_time = value.get_string();
    if (std::ranges::count(manner.apply_times, parameters.apply_time) == 0) return wrong_value(key);
  } else if (key == "ForceUpdate" && manner.force == Manner::Force::parameter) {
    if (!value.is_bool()) return wrong_value(key);
    parameters.is_forced = value.get_bool();
  } else if (key != "Oem") {
    return unknown_property(key);
  } else if (service.dialect() == Dialect::supermicro) {
    return read_flags(service, value, parameters);
  }
  return {};
}

Result<Parameters, Reply> read_parameters(const Service& service, const boost::json::object& given) {
  const Manner& manner = service.manner();
  Parameters parameters{.apply_time = std::string(manner.apply_times.empty() ? "OnReset" : manner.apply_times.front()),
                        .is_forced = manner.force == Manner::Force::service_option && service.settings().is_forced};
  for (const auto& [key, value] : given) {
    if (auto refusal = read_parameter(service, key, value, parameters)) return *std::move(refusal);
  }
  return parameters;
}

bool is_named_by(const Service& service, std::size_t item, std::string_view target) {
  const Place place = place_of(service.tray().items()[item]);
  if (place == Place::baseboard) {
    const bool is_hgx = service.design().baseboard == Design::Baseboard::hgx;
    return target == below(redfish::inventory_path, is_hgx ? "HGX_0" : "bundle_active");
  }
  const bool takes_entries = service.manner().targets != Manner::Targets::owner;
  const bool takes_system = service.manner().targets == Manner::Targets::any && place == Place::host;
  return target == owner_path(service, place) || (takes_entries && target == entry_path(service, item)) ||
         (takes_system && target == service.system_path());
}

/// The items that an image with these targets may be written to.
Result<std::vector<std::size_t>, Reply> aim(const Service& service, const std::vector<std::string>& targets,
                                            Manner::Targets rule) {
  const std::size_t most = rule == Manner::Targets::none ? 0 : 1;
  if (rule != Manner::Targets::any && targets.size() > most) return wrong_value("Targets");
  if (rule == Manner::Targets::owner && targets.empty()) return missing("Targets");
  const auto items = service.tray().items();
  std::vector<std::size_t> aimed;
  for (std::size_t item = 0; item < items.size() && targets.empty(); ++item) {
    const bool is_hgx =
        service.design().baseboard == Design::Baseboard::hgx && place_of(items[item]) == Place::baseboard;
    if (!is_hgx) aimed.push_back(item);
  }
  for (const std::string& target : targets) {
    const std::size_t before = aimed.size();
    for (std::size_t item = 0; item < items.size(); ++item) {
      if (is_named_by(service, item, target)) aimed.push_back(item);
    }
    if (aimed.size() == before) return redfish::error(400, "InvalidObject", fmt::format("'{}' is no target.", target));
  }
  std::erase_if(aimed,
                [&](std::size_t item) { return items[item].is_in_band && place_of(items[item]) != Place::baseboard; });
  return aimed;
}

const Image* image_for(World& world, const Item& item, const Versions& versions, const Part& file) {
  for (const auto& [pattern, version] : versions) {
    if (matches_pattern(pattern, item.id)) return world.image(version, item.stamp_of(version));
  }
  if (!versions.empty() || !file.package || item.identifier == 0) return nullptr;
  const auto& parts = file.package->components;
  const auto found = std::ranges::find(parts, item.identifier, &Package::Component::identifier);
  return found == parts.end() ? nullptr : world.image(found->version, found->stamp);
}

Result<Order, Reply> order_of(const Service& service, const Part& file, const Parameters& parameters,
                              Manner::Targets rule) {
  if (service.largest_image() != 0 && file.size > service.largest_image()) {
    return redfish::error(413, "PayloadTooLarge", "The payload exceeds the size that the service supports.");
  }
  const auto aimed = aim(service, parameters.targets, rule);
  if (!aimed) return aimed.error();
  const ComputeTray& tray = service.tray();
  const Versions versions = versions_in_image(tray.world().spec(), file.file_name, file.text);
  Order order{
      .file_name = file.file_name, .is_forced = parameters.is_forced, .keeps_settings = parameters.keeps_settings};
  if (parameters.apply_time == "OnReset") order.apply = Order::Apply::on_reset;
  if (parameters.apply_time == "OnStartUpdateRequest") order.apply = Order::Apply::on_request;
  for (const std::size_t item : *aimed) {
    const Image* const image = image_for(tray.world(), tray.items()[item], versions, file);
    if (image == nullptr) continue;
    if (place_of(tray.items()[item]) == Place::baseboard && !service.is_baseboard_up()) {
      return redfish::error(502, "ServiceInUnknownState", "The baseboard does not answer.");
    }
    order.writes.push_back({item, image});
  }
  const bool is_for_linux = service.dialect() == Dialect::dell && file.file_name.ends_with(".BIN");
  if ((versions.empty() && !file.package) || is_for_linux || service.has(Quirk::distrusts_signature)) {
    order.flaw = Task::Result::bad_image;
  }
  return order;
}

}  // namespace

Result<Order, Reply> order_by_form(const Service& service, const Request& request) {
  const Part* const file = request.part("UpdateFile");
  const Part* const given = request.part("UpdateParameters");
  if (file == nullptr || file->content_type != octets) return missing("UpdateFile");
  if (file->file_name.empty() || file->file_name.find('/') != std::string::npos) return missing("The file's name");
  if (given == nullptr || !given->content_type.starts_with("application/json")) return missing("UpdateParameters");
  for (const Part& part : request.parts) {
    if (&part != file && &part != given && !part.name.starts_with("Oem")) return unknown_property(part.name);
  }
  if (service.has(Quirk::wants_oem_part)) {
    const Part* const oem = request.part("OemParameters");
    if (oem == nullptr || !string_at(oem->text, "/ImageType")) return missing("OemParameters");
  }
  boost::json::object object;
  if (!parse_object(given->text, object)) return redfish::malformed();
  const auto parameters = read_parameters(service, object);
  if (!parameters) return parameters.error();
  return order_of(service, *file, *parameters, service.manner().targets);
}

Result<Order, Reply> order_by_body(const Service& service, const Request& request) {
  const Manner::RawPush kind = service.manner().raw_push;
  if (!request.file || request.file->content_type != octets || kind == Manner::RawPush::own_form) {
    return Reply{.status = 400};
  }
  const PushSettings& settings = service.settings();
  if (service.has(Quirk::wants_busy_flag) && !settings.are_targets_busy) {
    return redfish::error(400, "ResourceInStandby", "HttpPushUriTargetsBusy must be set first.");
  }
  Parameters parameters{settings.targets, settings.apply_time, settings.is_forced};
  if (kind == Manner::RawPush::bmc_only) parameters = {{service.manager_path()}, "Immediate"};
  return order_of(service, *request.file, parameters, Manner::Targets::any);
}

Result<Order, Reply> order_by_address(const Service& service, const Request& request) {
  boost::json::object object;
  if (!parse_object(request.body, object)) return redfish::malformed();
  const auto uri = string_at(request.body, "/ImageURI");
  if (!uri) return redfish::error(400, "ActionParameterMissing", "The parameter ImageURI is required.");
  const std::size_t scheme_end = uri->find("://");
  const std::string protocol =
      lower_case(scheme_end == std::string::npos ? string_at(request.body, "/TransferProtocol").value_or("")
                                                 : uri->substr(0, scheme_end));
  if (protocol != "http" && protocol != "https") return wrong_value("TransferProtocol");
  for (const char* const key : {"ImageURI", "TransferProtocol", "Username", "Password"}) object.erase(key);
  const auto parameters = read_parameters(service, object);
  if (!parameters) return parameters.error();

  // No socket is opened: every mirror holds the site's known images, and nothing else.
  const Part file{.file_name = unescaped(last_segment(*uri))};
  auto order = order_of(service, file, *parameters, service.manner().targets);
  if (!order) return order;
  order->is_fetched = true;
  if (!service.tray().world().spec().known_images.contains(file.file_name)) order->flaw = Task::Result::not_fetched;
  return order;
}

}  // namespace podwave::emulator::bmc
