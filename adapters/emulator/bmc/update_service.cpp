// The UpdateService resource, and the settings that a client changes on it under an ETag.
#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "adapters/emulator/bmc/resources.hpp"

namespace podwave::emulator::bmc {
namespace {

constexpr std::string_view simple_update_info = "/redfish/v1/UpdateService/SimpleUpdateActionInfo";
constexpr auto protocols = words("HTTP", "HTTPS");

Fields apply_time_support(const Manner& manner) {
  return Fields().words("SupportedValues", manner.apply_times);
}

Fields actions(const Service& service) {
  const Manner& manner = service.manner();
  Fields all;
  if (!service.simple_uri().empty()) {
    Fields simple = Fields().text("target", service.simple_uri());
    if (manner.has_action_info) {
      simple.text("@Redfish.ActionInfo", simple_update_info);
    } else {
      simple.words("TransferProtocol@Redfish.AllowableValues", protocols);
    }
    if (manner.lists_apply_times) simple.object("@Redfish.OperationApplyTimeSupport", apply_time_support(manner));
    all.object("#UpdateService.SimpleUpdate", simple);
  }
  if (std::ranges::count(manner.apply_times, "OnStartUpdateRequest") > 0) {
    all.object("#UpdateService.StartUpdate", Fields().text("target", start_update_path));
  }
  return all;
}

void add_push_settings(const Service& service, Fields& fields) {
  const Manner& manner = service.manner();
  const PushSettings& settings = service.settings();
  if (manner.has_push_options) {
    Fields apply = Fields().text("ApplyTime", settings.apply_time);
    if (manner.lists_apply_times) apply.words("ApplyTime@Redfish.AllowableValues", manner.apply_times);
    Fields options = Fields().object("HttpPushUriApplyTime", apply);
    if (manner.force != Manner::Force::needless) options.flag("ForceUpdate", settings.is_forced);
    fields.object("HttpPushUriOptions", options);
  }
  if (!manner.has_push_targets) return;
  const Manner::Words targets(settings.targets.begin(), settings.targets.end());
  fields.words("HttpPushUriTargets", targets)
      .flag("HttpPushUriTargetsBusy", settings.are_targets_busy)
      .flag("HttpPushUriOptionsBusy", settings.are_options_busy);
}

/// For the makers that tell of an update's progress here.
void add_progress(const Service& service, Fields& fields) {
  const auto& tasks = service.flasher().tasks();
  const auto last =
      std::find_if(tasks.rbegin(), tasks.rend(), [](const Task& task) { return task.kind == Task::Kind::update; });
  const auto by_stage = [&](std::string_view none, std::string_view fetching, std::string_view writing,
                            std::string_view done, std::string_view failed) {
    if (last == tasks.rend()) return none;
    if (last->stage == Task::Stage::writing) return writing;
    if (last->stage < Task::Stage::writing) return fetching;
    return last->result == Task::Result::done ? done : failed;
  };
  if (service.manner().oem == "Hpe") {
    fields.oem("Hpe", Fields().text("State", by_stage("Idle", "Uploading", "Updating", "Complete", "Error")));
  } else if (service.manner().oem == "Ami" && service.has(Quirk::no_task)) {
    const Fields status = Fields().text("UpdateStatus", by_stage("", "Downloading", "Flashing", "Completed", "Failed"));
    fields.oem("AMIUpdateService", Fields().object("UpdateInformation", status));
  }
}

/// What If-Match must hold, which is not always what the ETag said.
std::string wanted_tag(const Service& service) {
  const int number = 1000 + service.settings().changes;
  if (service.has(Quirk::etag_wanted_bare)) return std::to_string(number);
  if (service.has(Quirk::etag_empty)) return {};
  const bool is_strong = service.has(Quirk::etag_wanted_strong) || service.has(Quirk::etag_has_gzip);
  return fmt::format(R"({}"{}")", is_strong ? "" : "W/", number);
}

std::optional<Reply> set_flag(std::string_view name, const boost::json::value& value, bool& flag) {
  if (!value.is_bool()) return wrong_value(name);
  flag = value.get_bool();
  return {};
}

std::optional<Reply> set_options(const Manner& manner, const boost::json::value& options, PushSettings& settings) {
  if (!options.is_object()) return wrong_value("HttpPushUriOptions");
  for (const auto& [key, value] : options.get_object()) {
    if (key == "ForceUpdate" && manner.force != Manner::Force::needless) {
      if (auto refusal = set_flag(key, value, settings.is_forced)) return refusal;
      continue;
    }
    if (key != "HttpPushUriApplyTime") return unknown_property(key);
    const auto* const time = value.is_object() ? value.get_object().if_contains("ApplyTime") : nullptr;
    if (time == nullptr || !time->is_string()) return wrong_value(key);
    const std::string_view word = time->get_string();
    if (word != settings.apply_time && std::ranges::count(manner.apply_times, word) == 0) return wrong_value(key);
    settings.apply_time = word;
  }
  return {};
}

std::optional<Reply> set(const Manner& manner, std::string_view key, const boost::json::value& value,
                         PushSettings& settings) {
  if (key == "HttpPushUriOptions" && manner.has_push_options) return set_options(manner, value, settings);
  if (!manner.has_push_targets) return unknown_property(key);
  if (key == "HttpPushUriTargetsBusy") return set_flag(key, value, settings.are_targets_busy);
  if (key == "HttpPushUriOptionsBusy") return set_flag(key, value, settings.are_options_busy);
  if (key != "HttpPushUriTargets") return unknown_property(key);
  if (!value.is_array()) return wrong_value(key);
  settings.targets.clear();
  for (const boost::json::value& target : value.get_array()) {
    if (!target.is_string()) return wrong_value(key);
    settings.targets.emplace_back(target.get_string());
  }
  return {};
}

}  // namespace

MaybeFound find_update_service(const Service& service, std::string_view path) {
  const Manner& manner = service.manner();
  if (path == simple_update_info && manner.has_action_info) {
    const Fields uri = Fields().text("Name", "ImageURI").flag("Required", true);
    const Fields protocol = Fields().text("Name", "TransferProtocol").words("AllowableValues", protocols);
    return Fields::resource(path, "ActionInfo.v1_1_2").list("Parameters", uri.str() + ',' + protocol.str());
  }
  if (path != update_service_path) return {};
  Fields fields =
      Fields::resource(path, manner.update_schema, "Update Service")
          .flag("ServiceEnabled", !service.has(Quirk::updates_disabled))
          .status()
          .link("FirmwareInventory", redfish::inventory_path)
          .json("MaxImageSizeBytes", service.largest_image() == 0 ? "null" : std::to_string(service.largest_image()))
          .object("Actions", actions(service));
  if (!service.multipart_uri().empty()) fields.text("MultipartHttpPushUri", service.multipart_uri());
  if (!service.raw_uri().empty()) fields.text("HttpPushUri", service.raw_uri());
  add_push_settings(service, fields);
  add_progress(service, fields);
  return fields;
}

std::string etag_of_update_service(const Service& service) {
  const int number = 1000 + service.settings().changes;
  if (service.has(Quirk::etag_empty)) return R"("")";
  if (service.has(Quirk::etag_has_gzip)) return fmt::format(R"("{}-gzip")", number);
  return fmt::format(R"({}"{}")", service.has(Quirk::etag_wanted_bare) ? "" : "W/", number);
}

Reply patch_update_service(Service& service, const Request& request) {
  const std::string_view tag = request.header("if-match");
  if (tag != wanted_tag(service) && tag != "*") {
    if (tag.empty()) return redfish::error(428, "PreconditionRequired", "The request needs an If-Match header.");
    return redfish::error(412, "PreconditionFailed", "The ETag does not match.");
  }
  boost::json::object changes;
  if (!parse_object(request.body, changes)) return redfish::malformed();
  PushSettings settings = service.settings();
  for (const auto& [key, value] : changes) {
    if (auto refusal = set(service.manner(), key, value, settings)) return *std::move(refusal);
  }
  ++settings.changes;
  service.settings() = std::move(settings);
  return {.status = 204};
}

}  // namespace podwave::emulator::bmc
