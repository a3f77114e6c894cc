#include "adapters/redfish/delivery.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "adapters/access/mirror.hpp"

namespace podwave::adapters::redfish {
namespace {

namespace json = boost::json;

constexpr auto busy_flags = words("HttpPushUriTargetsBusy", "HttpPushUriOptionsBusy");

/// As a JSON merge patch does: null removes a key.
void lay_over(json::object& base, const json::object& over) {
  for (const auto& [key, value] : over) {
    if (value.is_null()) {
      base.erase(key);
    } else if (json::value& place = base[key]; place.is_object() && value.is_object()) {
      lay_over(place.get_object(), value.get_object());
    } else {
      place = value;
    }
  }
}

json::array array_of(const std::vector<std::string>& texts) {
  json::array array;
  for (const std::string& text : texts) array.emplace_back(text);
  return array;
}

std::string text_of(const json::object& object) {
  return object.empty() ? "" : json::serialize(object);
}

std::string parameters_of(const Recipe& recipe, const std::filesystem::path& file, bool is_forced) {
  json::object parameters;
  if (recipe.push == Push::simple_update) {
    parameters["ImageURI"] = url_on_mirror(recipe.mirror, file);
    parameters["TransferProtocol"] = protocol_of(recipe.mirror);
  }
  if (recipe.targets) parameters["Targets"] = array_of(*recipe.targets);
  if (recipe.apply_time != ApplyTime::none) parameters["@Redfish.OperationApplyTime"] = name_of(recipe.apply_time);
  if (is_forced && recipe.force == VendorRules::Force::parameter) parameters["ForceUpdate"] = true;
  for (const Json& more : {recipe.preserve, recipe.parameters}) {
    if (more) lay_over(parameters, json::parse(more.serialized()).as_object());
  }
  return json::serialize(parameters);
}

}  // namespace

SharedOptions shared_options(const Recipe& recipe, const Json& service, bool is_forced) {
  json::object claim;
  json::object apply_time;
  json::object options;
  json::object release;
  const Json present = service["HttpPushUriOptions"];
  if (recipe.push == Push::http_push) {
    for (const std::string_view flag : busy_flags) {
      if (!service[flag]) continue;
      claim[flag] = true;
      release[flag] = false;
    }
    if (service["HttpPushUriTargets"]) {
      options["HttpPushUriTargets"] = array_of(recipe.targets.value_or(std::vector<std::string>{}));
      release["HttpPushUriTargets"] = json::array{};
    }
    // It is not put back: an image that waits might follow the change.
    const std::string_view wanted = name_of(recipe.apply_time);
    if (recipe.apply_time != ApplyTime::none && present["HttpPushUriApplyTime"]["ApplyTime"].text() != wanted) {
      apply_time["HttpPushUriOptions"].emplace_object()["HttpPushUriApplyTime"].emplace_object()["ApplyTime"] = wanted;
    }
  }
  const bool forces_by_property =
      recipe.push == Push::http_push || recipe.force == VendorRules::Force::service_property;
  if (forces_by_property && present["ForceUpdate"].flag() == !is_forced) {
    options["HttpPushUriOptions"].emplace_object()["ForceUpdate"] = is_forced;
    release["HttpPushUriOptions"].emplace_object()["ForceUpdate"] = !is_forced;
  }
  return {text_of(claim), text_of(apply_time), text_of(options), text_of(release)};
}

bool is_claimed(const Json& service) {
  return std::ranges::any_of(busy_flags, [&](std::string_view flag) { return service[flag].flag() == true; });
}

io::Task<std::string> claim_service(Web& bmc, std::string claim, Reply read) {
  if (claim.empty()) co_return "";
  const Answer answer = co_await bmc.patch(update_service_path, std::move(claim), std::move(read));
  co_return trouble_in(answer);
}

io::Task<std::string> change_service(Web& bmc, std::string change) {
  if (change.empty()) co_return "";
  for (int sends = 1;; ++sends) {
    Reply read = co_await bmc.get(update_service_path);
    const Answer answer = co_await bmc.patch(update_service_path, change, std::move(read));
    if ((answer && answer->status != 412) || sends == most_sends) co_return trouble_in(answer);
  }
}

io::Task<Answer> deliver(Web& bmc, const Recipe& recipe, std::filesystem::path file, bool is_forced,
                         std::optional<Bandwidth> rate) {
  if (recipe.push == Push::http_push) return bmc.push(recipe.path, std::move(file), rate);
  std::string parameters = parameters_of(recipe, file, is_forced);
  if (recipe.push == Push::simple_update) return bmc.send(io::Method::post, recipe.path, std::move(parameters));
  std::vector<io::FormPart> form{{"UpdateParameters", "application/json", std::move(parameters)}};
  if (recipe.oem_parameters) form.push_back({"OemParameters", "application/json", recipe.oem_parameters.serialized()});
  form.push_back({"UpdateFile", "application/octet-stream", std::move(file)});
  return bmc.upload(recipe.path, std::move(form), rate);
}

}  // namespace podwave::adapters::redfish
