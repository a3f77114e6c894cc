#include "cli/app/pod_bounds.hpp"

#include <algorithm>

#include "cli/render/layout.hpp"
#include "cli/render/mismatch_view.hpp"

namespace podwave::cli {

EarlierDomains earlier_domains(Site& site) {
  EarlierDomains domains;
  if (!site.has_history()) return domains;
  for (auto& [name, domain] : site.database().sightings().latest_domains()) {
    if (const auto id = site.fleet().find_device(name)) domains.emplace(*id, std::move(domain));
  }
  return domains;
}

void require_whole_domains(Site& site, const Plan& plan, const Observations& observations) {
  // These restart nothing.
  if (plan.purpose == Purpose::validation || plan.purpose == Purpose::adoption) return;
  const Fleet& fleet = site.fleet();
  std::set<std::string_view> planned;
  for (const PlannedPod& pod : plan.pods) planned.insert(pod.name);
  const auto is_planned = [&](PodId pod) { return planned.contains(fleet[pod].name); };
  std::vector<Mismatch> found = find_domain_mismatches(fleet, observations, earlier_domains(site));
  std::erase_if(found, [&](const Mismatch& one) { return std::ranges::none_of(one.pods, is_planned); });
  if (found.empty()) return;
  throw InputError{as_message(
      "the pods of fleet.yaml are not the domains that their trays report, so an update could hit jobs that were never "
      "drained:",
      describe_mismatches(fleet, found),
      "Mend the fleet file or the cabling and run `podwave scan`, or leave these pods out.")};
}

}  // namespace podwave::cli
