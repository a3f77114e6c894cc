#pragma once

#include "cli/commands/emulation.hpp"
#include "plans/base/random.hpp"
#include "plans/planner/planner.hpp"

namespace podwave::test {

/// A pod with fewer devices than its platform's, so that a rollout takes little time.
struct SmallPod {
  std::string platform;
  int trays = 1;
  int switches = 1;
  int shelves = 0;
  std::vector<Label> labels;
};

/// What a simulation begins with. Pods are p1, p2...; their devices p1-c1, p1-s1, p1-ps1...
struct Setting {
  std::vector<SmallPod> pods;
  /// Without its `format`.
  std::string policy;
  /// One of a lab's releases.
  std::string release = "new";
  /// Components that the release is not to change.
  std::set<std::string> left_out;
  cli::FaultOptions conditions;
  std::map<std::string, emulator::Defect> defects;

  [[nodiscard]] std::string describe() const;
};

Setting draw_setting(Random& random);

/// From 0 to below `count`.
std::size_t draw(Random& random, std::size_t count);

template <class Items>
auto draw_from(Random& random, const Items& items) {
  return *std::next(std::begin(items), static_cast<std::ptrdiff_t>(draw(random, std::size(items))));
}

}  // namespace podwave::test
