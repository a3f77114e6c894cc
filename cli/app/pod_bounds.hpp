#pragma once

#include "cli/app/site.hpp"
#include "cli/render/console.hpp"
#include "plans/mismatches.hpp"

// Whether the fleet file's pods are the domains that the hardware has.
namespace podwave::cli {

/// From the site's history, for the whole fleet.
EarlierDomains earlier_domains(Site& site);

/// Throws InputError if a pod of the plan is not one whole domain, by these observations and by what other trays said
/// earlier: restarting its switches would hit jobs that were never drained.
void require_whole_domains(Site& site, const Plan& plan, const Observations& observations);
void require_whole_domains(Site& site, const std::vector<PodId>& pods, const Observations& observations);

/// The same for pods that are to go back, by their last sightings. It only warns if the order `halts` a rollout, since
/// nothing may stand in the way of that.
void heed_domains_on_way_back(Site& site, const std::vector<PodId>& pods, bool halts, const Console& console);

}  // namespace podwave::cli
