#pragma once

#include "cli/app/site.hpp"
#include "plans/mismatches.hpp"

// Whether the fleet file's pods are the domains that the hardware has.
namespace podwave::cli {

/// From the site's history, for the whole fleet.
EarlierDomains earlier_domains(Site& site);

/// Throws InputError if a pod of the plan is not one whole domain, by these observations and by what other trays said
/// earlier: restarting its switches would hit jobs that were never drained.
void require_whole_domains(Site& site, const Plan& plan, const Observations& observations);

}  // namespace podwave::cli
