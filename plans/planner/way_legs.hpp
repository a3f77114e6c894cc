#pragma once

#include "plans/planner/way.hpp"

namespace podwave {

/// Sets each move's leg, so that the rules hold after every one. Returns why that cannot be done.
std::optional<std::string> deal_into_legs(const Terrain& terrain, std::span<Traveller> pod);

/// The rule's components in the order in which they go. A rollback goes the other way.
std::pair<std::string_view, std::string_view> order_of(const Terrain& terrain, const Precedence& rule);

}  // namespace podwave
