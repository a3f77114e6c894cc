#pragma once

#include <span>

#include "plans/profile.hpp"
#include "plans/release.hpp"

namespace podwave {

/// A repair's plan gives this trait to a device that could not be read whole.
constexpr std::string_view unread_trait = "unread";

/// Why the component's variants among `targets` do not give the device, and each of its cards, exactly one image.
std::optional<std::string> find_variant_problem(const Component& component, std::span<const Target* const> targets,
                                                const Observation& seen);

/// "compute.bmc cannot be updated: ...", if the scan found that podwave lacks a method for it.
std::optional<std::string> obstacle_to(const std::string& component, const Observation& seen);

/// "psid MT_0000001167, os ubuntu-*". Empty for a target that is no variant.
std::string describe_match(const Traits& match);

/// Those of the device's traits that the profile's steps go by. One that was not read whole counts as having them all.
Traits traits_for_steps(const Profile& profile, const Observation& seen);

}  // namespace podwave
