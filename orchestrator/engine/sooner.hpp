#pragma once

#include <algorithm>
#include <optional>

#include "plans/base/time.hpp"

namespace podwave {

/// The earlier of two moments, of which either may be missing.
inline std::optional<Instant> sooner(std::optional<Instant> one, std::optional<Instant> other) {
  return one && other ? std::min(one, other) : std::max(one, other);
}

}  // namespace podwave
