#pragma once

#include "plans/fleet.hpp"
#include "plans/plan.hpp"

// What a policy means for the statistical gates of one plan.
namespace podwave {

/// What each gate's test of each platform gets of `Policy::false_halts`.
double false_halt_chance(const Plan& plan, const Policy& policy);

/// Whether the gate has to be clear before the wave after this one opens.
bool must_clear_after(const Plan& plan, const Policy& policy, Gate gate, std::size_t wave);

/// The busy GPU-hours that the wave's bake asks for. The last wave guards nothing, and asks for none.
double busy_hours_after(const Plan& plan, const Policy& policy, std::size_t wave);

/// Whether the fleet file has that query.
bool has_query(const Fleet& fleet, std::string Prometheus::*query);

/// Whether the platform has the pod-wide tests, before and after, that `against: itself` compares.
bool measures_performance(const Profile& profile);

}  // namespace podwave
