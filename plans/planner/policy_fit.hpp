#pragma once

#include <set>

#include "plans/fleet.hpp"
#include "plans/profile.hpp"

// What a policy's labels and selectors mean in a fleet. Each throws InputError if one of them matches nothing.
namespace podwave {

/// A limit on a label that no pod has would limit nothing.
void require_labels(const Fleet& fleet, const Policy& policy);
std::set<PodId> excluded_pods(const Fleet& fleet, const Policy& policy);
/// Empty if the wave has no `select`.
std::set<PodId> selected_pods(const Fleet& fleet, const WaveRule& wave);
/// All of the above, and a Prometheus for the gates that ask one.
void require_fit(const Fleet& fleet, const Policy& policy);
/// The fleet file's queries that the policy's gates ask. Only for a real site: a rehearsal does without them.
void require_queries(const Fleet& fleet, const Policy& policy);

/// Throws InputError if `update_under_jobs` names a component that no profile lets go under jobs.
void require_known_opt_ins(const Profiles& profiles, const Policy& policy);

}  // namespace podwave
