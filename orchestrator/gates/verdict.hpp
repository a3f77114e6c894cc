#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plans/base/enum_names.hpp"

namespace podwave {

/// A number that a gate went by, and the limits that it was held to.
struct Figure {
  /// With its unit: "gpu0.sustained_watts".
  std::string name;
  /// Always finite.
  double value = 0;
  std::optional<double> least;
  std::optional<double> most;

  bool operator==(const Figure&) const = default;
};

/// Numbers that a later gate of the same visit compares its own with.
using Marks = std::map<std::string, double, std::less<>>;

struct Verdict {
  /// What could not be measured is undecided, never a pass.
  enum class Kind { pass, undecided, fail };
  /// Trouble that makes it unsafe to load any of the pod's devices.
  enum class Danger { none, supply, leak };

  Kind kind = Kind::pass;
  /// The same words for every device that fails the same way. Empty unless it failed.
  std::string fault;
  /// What was found, for a person.
  std::string detail;
  std::vector<Figure> figures;
  Marks marks;
  Danger danger = Danger::none;
};
constexpr auto enum_names(Verdict::Kind /*tag*/) {
  return words("pass", "undecided", "fail");
}

}  // namespace podwave
