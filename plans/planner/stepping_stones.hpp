#pragma once

#include "plans/planner/way.hpp"

namespace podwave {

/// The moves that a direct one becomes under the stepping-stone and one-way rules, or why it cannot be made.
Result<std::vector<Move>, std::string> lay_stones(const Terrain& terrain, const Observation& seen, const Move& direct);

/// For each one-way rule without `from`, the same with the versions that the plan's devices leave. By these, a later
/// plan can tell a step back from one ahead.
Rules one_ways_taken(const Plan& plan);

}  // namespace podwave
