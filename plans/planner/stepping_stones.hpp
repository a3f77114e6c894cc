#pragma once

#include "plans/planner/way.hpp"

namespace podwave {

/// The moves that a direct one becomes under the stepping-stone and one-way rules, or why it cannot be made.
Result<std::vector<Move>, std::string> lay_stones(const Terrain& terrain, const Observation& seen, const Move& direct);

}  // namespace podwave
