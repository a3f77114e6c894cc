#pragma once

#include "adapters/emulator/site.hpp"
#include "cli/app/world.hpp"

namespace podwave::cli {

/// What an emulated device must stand in for. Each has its steps' times under their operations' names. Null if none.
std::shared_ptr<const std::vector<emulator::CommandComponent>> commands_of(const Profile& profile, Role role);

/// A twin's addresses for a device.
std::string twin_bmc_address(const Device& device);
std::string twin_os_address(const Device& device);

/// Adds the request's pods as emulated racks, and what they must know of the site's images and profiles.
/// Throws InputError for a pod whose platform has no emulated rack.
void describe_racks(emulator::SiteSpec& spec, const PlanRequest& request, const Observations& last_seen);

}  // namespace podwave::cli
