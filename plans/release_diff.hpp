#pragma once

#include "plans/rules.hpp"
#include "plans/target_differences.hpp"

namespace podwave {

enum class Edit { added, removed, changed };
constexpr auto enum_names(Edit /*tag*/) {
  return words("added", "removed", "changed");
}

/// A target or a rule as each of two releases has it. One of them may lack it.
template <class Item>
struct Sides {
  const Item* before = nullptr;
  const Item* after = nullptr;

  [[nodiscard]] Edit edit() const {
    if (before == nullptr) return Edit::added;
    return after == nullptr ? Edit::removed : Edit::changed;
  }
  [[nodiscard]] const Item& latest() const { return after != nullptr ? *after : *before; }
};

struct TargetDiff : Sides<Target> {
  /// Never empty.
  std::vector<TargetDifference> differences;

  /// Other bytes under the same versions, which no device that runs them already would be given.
  [[nodiscard]] bool is_reissue() const;
};

/// Points into the two releases.
struct ReleaseDiff {
  /// By platform and component.
  std::vector<TargetDiff> targets;
  std::size_t same_targets = 0;
  /// One has changed if it says the same for another reason, or with another image as its stepping stone.
  std::vector<Sides<Rule>> rules;
  bool all_or_nothing_differs = false;

  [[nodiscard]] bool empty() const { return targets.empty() && rules.empty() && !all_or_nothing_differs; }
};

ReleaseDiff compare_releases(const Release& before, const Release& after);

}  // namespace podwave
