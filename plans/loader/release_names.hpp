#pragma once

#include <utility>

#include "plans/loader/value.hpp"

// The names of platforms and components in a release, and its places in messages.
namespace podwave::loader {

/// The entries of a map whose keys are platforms. Reports those that are unknown, or there under two names.
std::vector<std::pair<const Profile*, Value>> read_platforms(const Value& map, const Profiles& profiles);

enum class Wanted { any, installed };
/// Null, and reported `at` that position, unless the profile has such a component.
const Component* find_component(std::string_view name, const Profile& profile, Wanted wanted, Source& source,
                                Position at);

/// "FILE:LINE".
std::string place_of(const Source& source, Position at);

}  // namespace podwave::loader
