#include "adapters/nvidia/update_method.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/nvidia/tray.hpp"
#include "adapters/redfish/collection.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

struct Maker {
  std::string_view name;
  std::string_view needs;
};
/// From the sequences that NVIDIA's rack manager has for their trays.
constexpr std::array other_makers{
    Maker{"Dell", "an OemParameters part, and settings that keep its accounts over an update"},
    Maker{"Lenovo", "an OemParameters part, and an image of its own for the BMC"},
    Maker{"Supermicro", "a power cycle after each package, and images of its own for the BIOS and the BMC"}};

/// Empty if nothing stands in the way.
std::string obstacle_to_upload(const Json& service, const Traits& traits) {
  const auto manufacturer = traits.find("manufacturer");
  const std::string maker = manufacturer == traits.end() ? "" : replaced(lower_case(manufacturer->second), " ", "");
  for (const auto& [name, needs] : other_makers) {
    if (maker.starts_with(lower_case(name))) return fmt::format("a {} tray needs {}", name, needs);
  }
  if (service["Oem"]["AMIUpdateService"] || service["Oem"]["Ami"]) {
    return "its BMC is AMI's, which needs an OemParameters part, and loses its accounts unless told to keep them";
  }
  return service["MultipartHttpPushUri"].text().empty() ? "its BMC offers no multipart upload" : "";
}

/// Those whose change brings an AUX cycle with it.
std::vector<std::string> activated_by_aux_cycle(const Profile& profile, Role role) {
  std::vector<std::string> components;
  for (const StepSpec& step : profile.steps) {
    if (step.role != role || step.op != "nvidia.aux_cycle") continue;
    components.insert(components.end(), step.changed.begin(), step.changed.end());
    for (const std::string& cause : step.when) {
      const std::vector<std::string>& each = profile.step(cause)->each;
      components.insert(components.end(), each.begin(), each.end());
    }
  }
  return components;
}

}  // namespace

io::Task<> probe_update_method(Probing probing) {
  // The BMC did not answer the probe before.
  if (probing.found.inventory.empty()) co_return;
  Web bmc{probing.errand, bmc_of(probing.device)};
  const Json service = co_await bmc.read(redfish::update_service_path);
  probing.found.traits["staging"] = can_stage(service) ? "yes" : "no";
  if (const std::string obstacle = obstacle_to_upload(service, probing.found.traits); !obstacle.empty()) {
    for (const auto& handled : probing.handled_by("nvidia.install")) {
      probing.found.obstacles.emplace(handled.first->name, obstacle);
    }
  }
  const std::string aux_reset = co_await find_aux_reset(bmc);
  if (!aux_reset.empty()) co_return;
  for (const std::string& component : activated_by_aux_cycle(probing.profile, probing.device.role)) {
    probing.found.obstacles.emplace(component, no_aux_reset);
  }
}

}  // namespace podwave::adapters::nvidia
