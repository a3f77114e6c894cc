#include "adapters/redfish/recipe.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "adapters/access/image_size.hpp"
#include "adapters/access/mirror.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/redfish/sensors.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

/// OpenBMC counts a form's framing against its limit.
constexpr std::uintmax_t form_framing = 1024;

const std::string& mirror_of(const Server& server) {
  return server.bmc.errand().peers().fleet()[server.device.pod].mirror;
}

Json object_setting(const StepSettings& settings, std::string_view key) {
  const std::string text = settings.text(key);
  Json value = Json::parse(text);
  if (!text.empty() && !value.is_object()) refuse(fmt::format("the profile's `{}` must be a JSON object", key));
  return value;
}

class RecipeBuilder {
 public:
  RecipeBuilder(const Server& server, const UpdateService& service, const Firmware& firmware,
                const StepSettings& settings)
      : server_(server),
        rules_(*server.rules),
        service_(service.resource.body),
        simple_update_(service.simple_update),
        firmware_(firmware),
        settings_(settings),
        part_(part_of(settings)) {}

  [[nodiscard]] Result<Recipe, std::string> recipe(bool shuns_mirror) const {
    const std::optional<Push> wanted = settings_.choice<Push>("push");
    Result<Recipe, std::string> usual = first_offered(wanted);
    const bool can_push = usual && usual->push != Push::simple_update;
    const bool prefers_mirror = is_mirror(settings_.text(source_setting)) && !wanted;
    if (!prefers_mirror || (shuns_mirror && can_push) || !lack_of(Push::simple_update, false).empty()) return usual;
    Result<Recipe, std::string> fetching = recipe_for(Push::simple_update);
    if (!fetching) return usual;
    fetching->can_push_instead = can_push;
    return fetching;
  }

 private:
  [[nodiscard]] Result<Recipe, std::string> first_offered(std::optional<Push> wanted) const {
    std::vector<std::string> lacks;
    for (const Push push : {Push::multipart, Push::http_push, Push::simple_update}) {
      if (wanted && wanted != push) continue;
      std::string lack = lack_of(push, wanted.has_value());
      if (lack.empty()) return recipe_for(push);
      lacks.push_back(std::move(lack));
    }
    return "its BMC " + join(lacks, "; it ");
  }

  [[nodiscard]] std::string_view link_for(Push push) const {
    if (push == Push::simple_update) return service_["Actions"]["#UpdateService.SimpleUpdate"]["target"].text();
    return service_[push == Push::multipart ? "MultipartHttpPushUri" : "HttpPushUri"].text();
  }

  [[nodiscard]] std::string lack_of(Push push, bool is_insisted_on) const {
    constexpr auto names = words("multipart push", "HttpPushUri", "SimpleUpdate");
    if (link_for(push).empty()) return fmt::format("offers no {}", names.at(static_cast<std::size_t>(push)));
    if (push == Push::http_push && !rules_.private_push.empty()) {
      return fmt::format("has {} behind its HttpPushUri, which podwave does not speak", rules_.private_push);
    }
    if (push == Push::http_push && rules_.pushes_only_bmc && part_ != Part::bmc && !is_insisted_on) {
      return "takes only its own image at its HttpPushUri";
    }
    if (push != Push::simple_update) return "";
    if (mirror_of(server_).empty()) return "could fetch the image if the fleet file gave its pod a `mirror`";
    const std::string protocol = protocol_of(mirror_of(server_));
    if (simple_update_.allows(protocol)) return "";
    return fmt::format("fetches by {}, and the mirror is {}", printable(join(simple_update_.values), 100), protocol);
  }

  [[nodiscard]] Result<Recipe, std::string> recipe_for(Push push) const {
    Recipe recipe{.part = part_,
                  .push = push,
                  .path = server_.bmc.path_of(link_for(push)),
                  .apply_time = apply_time(push),
                  .forcing = settings_.choice<Forcing>("force"),
                  .force = rules_.force,
                  .preserve = preserve_flags(),
                  .parameters = object_setting(settings_, "parameters"),
                  .oem_parameters = object_setting(settings_, "oem_parameters"),
                  .mirror = mirror_of(server_)};
    // A baseboard's bundle is passed on to a controller with rules of its own.
    if (recipe.force == VendorRules::Force::none && (recipe.forcing == Forcing::always || part_ == Part::baseboard)) {
      recipe.force = VendorRules::Force::parameter;
    }
    recipe.targets = targets(recipe);
    if (part_ == Part::bmc) recipe.restart = restart(recipe);
    const bool must_spare_host = part_ == Part::bmc || settings_.component->disrupts == Disruption::none;
    if (must_spare_host && recipe.apply_time == ApplyTime::immediate && rules_.immediate_restarts_host) {
      return std::string{"with the apply time Immediate its BMC may restart the host, which this component must not"};
    }
    if (recipe.apply_time == ApplyTime::on_start_request && !service_["Actions"]["#UpdateService.StartUpdate"]) {
      return std::string{"its BMC offers no StartUpdate, which the apply time OnStartUpdateRequest needs"};
    }
    return recipe;
  }

  [[nodiscard]] ApplyTime apply_time(Push push) const {
    if (const auto chosen = settings_.choice<ApplyTime>("apply_time")) return *chosen;
    Json listed = service_["MultipartHttpPushUri@Redfish.OperationApplyTimeSupport"]["SupportedValues"];
    if (push == Push::http_push) {
      const Json options = service_["HttpPushUriOptions"]["HttpPushUriApplyTime"];
      if (!options) return ApplyTime::none;
      listed = options["ApplyTime@Redfish.AllowableValues"];
    } else if (push == Push::simple_update) {
      listed =
          service_["Actions"]["#UpdateService.SimpleUpdate"]["@Redfish.OperationApplyTimeSupport"]["SupportedValues"];
      if (!listed) return ApplyTime::none;
    }
    const bool is_own = part_ == Part::bmc || part_ == Part::bios;
    const ApplyTime usual = is_own || rules_.apply_time == ApplyTime::none ? rules_.apply_time : ApplyTime::on_reset;
    const std::vector<std::string_view> offered = listed.strings();
    if (offered.empty()) return usual;
    for (const ApplyTime time : {usual, ApplyTime::on_reset, ApplyTime::on_start_request, ApplyTime::immediate}) {
      if (std::ranges::count(offered, name_of(time)) > 0) return time;
    }
    return ApplyTime::none;
  }

  [[nodiscard]] std::vector<std::string> own_entry() const {
    const auto found = firmware_.running_entries.find(settings_.component->inventory_id);
    if (found != firmware_.running_entries.end()) return {server_.bmc.path_of(found->second["@odata.id"].text())};
    if (settings_.component->inventory_id != bundle_entry) return {};
    return {fmt::format("{}/{}", firmware_inventory_path, bundle_entry)};
  }

  [[nodiscard]] std::optional<std::vector<std::string>> targets(const Recipe& recipe) const {
    using enum VendorRules::Targets;
    std::vector<std::string> paths;
    const std::string given = settings_.text("targets");
    if (given != "none") {
      for (const std::string_view path : words_of(given)) {
        if (!path.starts_with('/')) refuse("the profile's `targets` must be `none`, or paths such as /redfish/v1/...");
        paths.push_back(server_.bmc.path_of(path));
      }
    }
    if (given.empty()) paths = usual_targets(recipe);
    if (paths.empty() && (rules_.targets == left_out || recipe.push != Push::multipart)) return std::nullopt;
    return paths;
  }

  [[nodiscard]] std::vector<std::string> usual_targets(const Recipe& recipe) const {
    using enum VendorRules::Targets;
    const bool is_named = rules_.targets == related || rules_.targets == entry;
    if (recipe.push == Push::http_push && (is_named || rules_.maker.empty())) return own_entry();
    // Where an image takes effect at once, the target keeps a file for another part from restarting the host.
    const bool is_pinned = recipe.apply_time == ApplyTime::immediate && rules_.maker.empty();
    if (part_ == Part::bmc && (is_named || is_pinned)) return {server_.manager_path};
    if (part_ == Part::bios && rules_.targets == related) return {server_.system_path + "/Bios"};
    const bool is_bundle = settings_.component->inventory_id == bundle_entry && !rules_.immediate_restarts_host;
    return is_named || is_bundle ? own_entry() : std::vector<std::string>{};
  }

  [[nodiscard]] std::optional<BmcRestart> restart(const Recipe& recipe) const {
    if (const auto chosen = settings_.choice<BmcRestart>("bmc_restarts")) return chosen;
    if (rules_.restart) return rules_.restart;
    const bool is_obeyed = recipe.push != Push::http_push || !rules_.pushes_only_bmc;
    return is_obeyed && recipe.apply_time == ApplyTime::on_reset ? std::optional{BmcRestart::on_request} : std::nullopt;
  }

  [[nodiscard]] Json preserve_flags() const {
    if (rules_.preserve_key.empty() || (part_ != Part::bmc && part_ != Part::bios)) return {};
    std::vector<std::string> flags;
    for (const std::string_view key : words("preserve", "discard")) {
      const std::string names = settings_.text(key);
      for (const std::string_view name : words_of(names)) {
        flags.push_back(fmt::format("{}:{}", json_string(name), key == "preserve"));
      }
    }
    if (flags.empty()) return {};
    return Json::parse(fmt::format(R"({{"Oem":{{"{}":{{"{}":{{{}}}}}}}}})", rules_.preserve_key,
                                   part_ == Part::bmc ? bmc_entry : bios_entry, join(flags, ",")));
  }

  const Server& server_;
  const VendorRules& rules_;
  Json service_;
  const Offer& simple_update_;
  const Firmware& firmware_;
  const StepSettings& settings_;
  Part part_;
};

}  // namespace

std::string protocol_of(std::string_view url) {
  std::string scheme{url.substr(0, url.find(':'))};
  for (char& letter : scheme) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return scheme;
}

io::Task<UpdateService> read_update_service(Server& server) {
  UpdateService service;
  service.resource = co_await server.bmc.get(update_service_path);
  const Reply& reply = service.resource;
  if (tells_of_licence(reply.complaint)) {
    service.obstacle = "its BMC lacks the licence for updates: " + reply.complaint;
    co_return service;
  }
  const Json body = server.bmc.document_of(reply, update_service_path);
  if (body["ServiceEnabled"].flag() == false) service.obstacle = "its BMC's update service is switched off";
  if (!mirror_of(server).empty()) {
    service.simple_update =
        co_await read_offer(server.bmc, body["Actions"]["#UpdateService.SimpleUpdate"], "TransferProtocol");
  }
  co_return service;
}

Result<Recipe, std::string> make_recipe(const Server& server, const UpdateService& service, const Firmware& firmware,
                                        const StepSettings& settings, bool shuns_mirror) {
  if (!service.obstacle.empty()) return service.obstacle;
  return RecipeBuilder{server, service, firmware, settings}.recipe(shuns_mirror);
}

void require_fit(const Server& server, const UpdateService& service, const Firmware& firmware, const Recipe& recipe,
                 const Component& component, const std::filesystem::path& file) {
  const std::string_view foreign = server.rules->foreign_package;
  if (!foreign.empty() && lower_case(file.extension().string()) == foreign) {
    reject(fmt::format("{} is a package for Linux, which its BMC does not take: use the one for Windows (.exe)",
                       file.string()));
  }
  const std::uintmax_t size = size_of_image(file);
  const std::uintmax_t framing = recipe.push == Push::multipart ? form_framing : 0;
  const auto limit = service.resource.body["MaxImageSizeBytes"].integer();
  if (limit && *limit > 0 && size + framing > static_cast<std::uintmax_t>(*limit)) {
    reject(fmt::format("{} has {} bytes, and its BMC takes at most {}{}", file.string(), size, *limit,
                       framing > 0 ? " with the form around them" : ""));
  }
  const auto entry = firmware.running_entries.find(component.inventory_id);
  if (entry != firmware.running_entries.end() && !server.rules->protects_everything &&
      is_write_protected(entry->second).value_or(false)) {
    refuse(fmt::format("{} is write-protected", component.inventory_id));
  }
}

}  // namespace podwave::adapters::redfish
