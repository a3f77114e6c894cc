#pragma once

#include <span>
#include <string>

#include "orchestrator/measurements.hpp"
#include "plans/profile.hpp"
#include "plans/release.hpp"

namespace podwave {

struct Verdict {
  /// What could not be measured is undecided, never a pass.
  enum class Kind { pass, undecided, fail };

  Kind kind = Kind::pass;
  /// The same words for every device that fails the same way. Empty unless it failed.
  std::string fault;
  /// The numbers behind it.
  std::string detail;
};
constexpr auto enum_names(Verdict::Kind /*tag*/) {
  return words("pass", "undecided", "fail");
}

/// What one device is held to.
struct Standard {
  GpuSpec gpus;
  std::span<const Target* const> targets;
};

Verdict judge(Gate gate, const Measurement& measurement, const Standard& standard);

}  // namespace podwave
