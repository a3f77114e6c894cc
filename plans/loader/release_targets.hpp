#pragma once

#include "plans/loader/document.hpp"

namespace podwave::loader {

/// What a release says of one component: one target, or one for each variant. The caller names release and platform.
std::vector<Target> read_targets(const Value& entry, const Component& component, NamedFiles named);

}  // namespace podwave::loader
