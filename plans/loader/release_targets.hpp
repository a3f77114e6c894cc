#pragma once

#include "plans/loader/value.hpp"

namespace podwave::loader {

/// One, or a list that is not empty.
std::vector<std::string> read_versions(const Value& value);

/// What a release says of one component: one target, or one for each variant. The caller names release and platform.
std::vector<Target> read_targets(const Value& entry, const Component& component, NamedFiles named);

}  // namespace podwave::loader
