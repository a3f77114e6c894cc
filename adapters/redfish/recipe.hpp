#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "adapters/redfish/firmware.hpp"
#include "adapters/redfish/parts.hpp"
#include "adapters/redfish/server.hpp"

// How one image is brought onto one server: what its BMC offers, then its maker's rules, then the profile's settings.
namespace podwave::adapters::redfish {

struct UpdateService {
  Reply resource;
  /// With its transfer protocols; read only where the pod has a mirror.
  Offer simple_update;
  /// Why it takes no update at all.
  std::string obstacle;
};
io::Task<UpdateService> read_update_service(Server& server);

enum class Push { multipart, http_push, simple_update };
constexpr auto enum_names(Push /*tag*/) {
  return words("multipart", "http-push", "simple-update");
}

enum class Forcing { always, never };
constexpr auto enum_names(Forcing /*tag*/) {
  return words("always", "never");
}

struct Recipe {
  Part part{};
  Push push{};
  std::string path;
  /// Nothing: they are not mentioned.
  std::optional<std::vector<std::string>> targets;
  ApplyTime apply_time{};
  /// Nothing: only for a downgrade.
  std::optional<Forcing> forcing;
  VendorRules::Force force{};
  /// Nothing for an image that is not the BMC's, or if only the BMC can tell.
  std::optional<BmcRestart> restart;
  /// Objects, or absent. The first two are laid over the update's parameters in this order.
  Json preserve;
  Json parameters;
  Json oem_parameters;
  /// For SimpleUpdate.
  std::string mirror;
  /// The mirror is only preferred: the BMC would take a push too.
  bool can_push_instead = false;
};

/// Or why there is none. Refuses a bad setting. With `shuns_mirror` it is a push wherever the BMC takes one.
Result<Recipe, std::string> make_recipe(const Server& server, const UpdateService& service, const Firmware& firmware,
                                        const StepSettings& settings, bool shuns_mirror = false);

/// Throws Failed if the BMC is known not to take this file for that component.
void require_fit(const Server& server, const UpdateService& service, const Firmware& firmware, const Recipe& recipe,
                 const Component& component, const std::filesystem::path& file);

/// "HTTPS" for a URL that begins with "https:".
std::string protocol_of(std::string_view url);

}  // namespace podwave::adapters::redfish
