#include "cli/app/pod_bounds.hpp"

#include <algorithm>

#include "cli/app/planning.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/mismatch_view.hpp"

namespace podwave::cli {
namespace {

constexpr const char* danger =
    "the pods of fleet.yaml are not the domains that their trays report, so an update could hit jobs that were never "
    "drained:";

std::vector<Mismatch> mismatches_of(Site& site, const std::vector<PodId>& pods, const Observations& observations) {
  const std::set<PodId> chosen{pods.begin(), pods.end()};
  const auto is_chosen = [&](PodId pod) { return chosen.contains(pod); };
  std::vector<Mismatch> found = find_domain_mismatches(site.fleet(), observations, earlier_domains(site));
  std::erase_if(found, [&](const Mismatch& one) { return std::ranges::none_of(one.pods, is_chosen); });
  return found;
}

}  // namespace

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
  require_whole_domains(site, pods_in(plan, site.fleet()), observations);
}

void require_whole_domains(Site& site, const std::vector<PodId>& pods, const Observations& observations) {
  const std::vector<Mismatch> found = mismatches_of(site, pods, observations);
  if (found.empty()) return;
  throw InputError{as_message(danger, describe_mismatches(site.fleet(), found),
                              "Mend the fleet file or the cabling and run `podwave scan`, or leave these pods out.")};
}

void heed_domains_on_way_back(Site& site, const std::vector<PodId>& pods, bool halts, const Console& console) {
  std::vector<DeviceId> devices;
  for (const PodId pod : pods) std::ranges::copy(site.fleet()[pod].devices, std::back_inserter(devices));
  const Observations observations = site.last_seen(devices);
  if (!halts) return require_whole_domains(site, pods, observations);
  const std::vector<Mismatch> found = mismatches_of(site, pods, observations);
  if (found.empty()) return;
  console.say(std::string{"Warning: "} + danger, Tone::warning);
  console.say(describe_mismatches(site.fleet(), found));
  console.say("These pods go back too. To only halt the rollout: podwave abort", Tone::warning);
}

}  // namespace podwave::cli
