#pragma once

#include <functional>

#include "db/audit/selection.hpp"
#include "db/verdicts.hpp"

namespace podwave::db {

struct VerdictQuestion {
  std::optional<Gate> gate;
  std::vector<std::string> steps;
  /// Only the last so many.
  std::optional<std::size_t> limit;
};

/// Oldest first. Hardware's verdicts include those on its pod and its rollouts as a whole.
/// Returns whether the limit left some out.
bool for_each_verdict(History& history, const Filter& filter, const VerdictQuestion& question,
                      const std::function<void(const StoredVerdict&)>& take);

}  // namespace podwave::db
