#include "adapters/operations.hpp"

#include "adapters/access/versions.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/shelves/condition.hpp"
#include "adapters/shelves/firmware.hpp"
#include "adapters/shelves/flash.hpp"

namespace podwave::adapters::shelves {
namespace {

constexpr std::string_view flash_name = "shelf.flash";

io::Task<> probe_shelf(Probing probing) {
  Web web{probing.errand, bmc_of(probing.device)};
  Observation& found = probing.found;
  Firmware firmware = co_await read_firmware(web);
  found.inventory.merge(firmware.inventory);

  const Json chassis = co_await read_chassis(web);
  found.serial = known_version(chassis["SerialNumber"].text()).value_or("");
  if (const auto maker = known_version(chassis["Manufacturer"].text())) found.traits["manufacturer"] = *maker;
  if (const auto model = known_version(chassis["Model"].text())) found.traits["model"] = *model;

  const Json service = co_await web.read(redfish::update_service_path);
  const std::string obstacle = obstacle_in(service);
  if (obstacle.empty()) co_return;
  for (const auto& [component, step] : probing.handled_by(flash_name)) found.obstacles[component->name] = obstacle;
}

io::Task<> check_images(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                        std::vector<std::string>& /*problems*/) {
  Web web{errand, bmc_of(device)};
  const Json service = co_await web.read(redfish::update_service_path);
  for (const Prospect& prospect : prospects) {
    for (const Target* target : {prospect.target, prospect.way_back}) {
      if (target != nullptr && target->image) require_push(service, target->image->file);
    }
  }
}

}  // namespace

OperationTable offered_operations() {
  using enum OperationInfo::Kind;
  return {
      {"shelf.inventory", {.info = {.kind = probe, .uses_bmc = true}, .probe = probe_shelf}},
      {flash_name,
       {.info = {.kind = component_step, .settings = {"silence"}, .uses_bmc = true},
        .run = flash_shelf,
        .check = check_images}},
      {"shelf.health", {{.kind = measurement, .gates = {Gate::health}, .uses_bmc = true}, measure_health}},
  };
}

}  // namespace podwave::adapters::shelves
