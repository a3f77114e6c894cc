#pragma once

#include "plans/loader/value.hpp"

namespace podwave::loader {

/// What one file says of one component of one platform.
struct ReleaseEntry {
  Value entry;
  /// One, or its variants. Never empty.
  std::vector<Target> targets;
};

/// The targets of several files, with each variant once. Reports where two files disagree.
std::vector<Target> merge_components(std::span<const ReleaseEntry> components);

}  // namespace podwave::loader
