#pragma once

#include "plans/fleet.hpp"
#include "plans/plan.hpp"

namespace podwave {

/// Rearranges shuffled pods so that those which share a `per_label` limit come at even intervals. Each is still as
/// likely to be in one place as in another. By chance alone some would be bunched, and cost a wave an extra round.
void spread_over_domains(std::vector<PlannedPod>& pods, const Fleet& fleet, const Policy& policy, std::uint64_t seed);

}  // namespace podwave
