#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plans/release.hpp"

namespace podwave {

/// One thing that two targets say differently.
struct TargetDifference {
  enum class Aspect { version, package, method, sha256, image, downgrade };

  Aspect aspect = Aspect::version;
  /// A version's inventory entry, or a package's name.
  std::string subject;
  /// Empty for the target that says nothing of it.
  std::optional<std::string> before;
  std::optional<std::string> after;

  /// False for what leaves a device the same: an image's name, and whether it is called a downgrade.
  [[nodiscard]] bool changes_result() const { return aspect != Aspect::image && aspect != Aspect::downgrade; }
};
constexpr auto enum_names(TargetDifference::Aspect /*tag*/) {
  return words("version", "package", "method", "sha256", "image", "downgrade");
}

/// The order of lists and the spelling of versions make none. Against `Target{}`, this is all that a target says.
std::vector<TargetDifference> differences(const Target& before, const Target& after);

/// Whether they are for one component of one platform, and have the same `match`, if any.
bool is_same_variant(const Target& one, const Target& other);

/// Whether some device, or some card, could fit both targets' `match`.
bool variants_can_overlap(const Target& one, const Target& other);

/// Whether some text matches both patterns.
bool patterns_can_overlap(std::string_view one, std::string_view other);

}  // namespace podwave
