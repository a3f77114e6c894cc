#include "adapters/redfish/parts.hpp"

namespace podwave::adapters::redfish {

Part part_of(const StepSettings& settings) {
  if (const auto chosen = settings.choice<Part>("part")) return *chosen;
  const std::string& id = settings.component->inventory_id;
  if (id == bmc_entry) return Part::bmc;
  if (id == bios_entry) return Part::bios;
  return id == bundle_entry ? Part::baseboard : Part::other;
}

std::vector<StepSettings> updated_components(const Profile& profile, Role role) {
  std::vector<StepSettings> found;
  for (const StepSpec& step : profile.steps) {
    if (step.role != role || step.op != update_operation) continue;
    for (const std::string& name : step.each) found.emplace_back(profile, role, &step, profile.component(name));
  }
  return found;
}

}  // namespace podwave::adapters::redfish
