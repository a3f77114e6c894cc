#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace podwave {

/// A dense number that cannot be mixed up with another kind's.
template <class Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(std::size_t index) : index_(static_cast<std::uint32_t>(index)) {}

  [[nodiscard]] constexpr std::size_t index() const { return index_; }
  constexpr auto operator<=>(const Id&) const = default;

 private:
  std::uint32_t index_ = 0;
};

// Positions in the loaded fleet. They change when fleet.yaml does, so files and rows hold names instead.
using PodId = Id<struct PodTag>;
using DeviceId = Id<struct DeviceTag>;

using RolloutId = Id<struct RolloutTag>;
using VisitId = Id<struct VisitTag>;
/// A position in one visit's step graph.
using StepId = Id<struct StepTag>;
/// A position in one plan's list of changes.
using ChangeId = Id<struct ChangeTag>;

}  // namespace podwave
