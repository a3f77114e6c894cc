#include "plans/domains.hpp"

#include <algorithm>

namespace podwave {
namespace {

Domain make_domain(const Fleet& fleet, std::string name, std::vector<PodId> pods, const DownLimit& rule) {
  Domain domain{std::move(name), std::move(pods)};
  std::size_t smallest = 0;
  for (const PodId pod : domain.pods) {
    const std::size_t gpus = fleet.gpus(pod);
    domain.most_gpus += gpus;
    if (gpus > 0 && (smallest == 0 || gpus < smallest)) smallest = gpus;
  }
  domain.most_pods = rule.limit.of(domain.pods.size());
  if (rule.of_gpus && smallest > 0) {
    domain.most_gpus = rule.limit.share->of_rounded_down(domain.most_gpus);
    const std::size_t fitting = std::max<std::size_t>(domain.most_gpus / smallest, 1);
    domain.most_pods = std::min(fitting, rule.limit.count.value_or(fitting));
  }
  return domain;
}

}  // namespace

std::vector<Domain> domains_of(const Fleet& fleet, const Policy& policy) {
  std::vector<PodId> present;
  std::map<Label, std::vector<PodId>> labelled;
  for (std::size_t index = 0; index < fleet.pods().size(); ++index) {
    const PodId pod{index};
    if (fleet[pod].state == HardwareState::absent) continue;
    present.push_back(pod);
    for (const Label& label : fleet[pod].labels) {
      if (policy.per_label.contains(label.key)) labelled[label].push_back(pod);
    }
  }
  std::vector<Domain> domains{make_domain(fleet, "out_of_service", std::move(present), policy.out_of_service)};
  for (auto& [label, pods] : labelled) {
    domains.push_back(
        make_domain(fleet, label.key + "=" + label.value, std::move(pods), policy.per_label.at(label.key)));
  }
  return domains;
}

}  // namespace podwave
