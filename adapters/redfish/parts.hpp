#pragma once

#include <string_view>

#include "adapters/redfish/settings.hpp"

namespace podwave::adapters::redfish {

constexpr std::string_view update_operation = "redfish.update";

/// The inventory's ids for the server's own firmware, and for an AMD baseboard's.
constexpr const char* bmc_entry = "BMC";
constexpr const char* bios_entry = "BIOS";
constexpr const char* bundle_entry = "bundle_active";

/// What an image is for.
enum class Part { bmc, bios, baseboard, other };
constexpr auto enum_names(Part /*tag*/) {
  return words("bmc", "bios", "baseboard", "other");
}

/// Of the settings' component.
Part part_of(const StepSettings& settings);
/// The settings of each of the role's components that `redfish.update` handles.
std::vector<StepSettings> updated_components(const Profile& profile, Role role);

}  // namespace podwave::adapters::redfish
