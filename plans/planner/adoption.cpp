#include <algorithm>

#include "plans/bans.hpp"
#include "plans/planner/eligibility.hpp"
#include "plans/rules.hpp"

namespace podwave {
namespace {

std::optional<std::string> find_bar(const Pod& pod, const Release& release) {
  if (pod.state == HardwareState::absent) return "its state is absent";
  return why_not_for(release, pod);
}

}  // namespace

Plan make_adoption(const PlanRequest& request) {
  const Release& release = request.release;
  require_targets(release);
  Plan plan{.site = request.fleet.name,
            .release = release.name,
            .policy = request.policy,
            .purpose = Purpose::adoption,
            .release_files = release.files};
  for (const PodId id : request.pods) {
    const Pod& pod = request.fleet[id];
    if (auto bar = find_bar(pod, release)) {
      plan.left_out.push_back({pod.name, std::move(*bar)});
      continue;
    }
    plan.profiles.emplace(pod.platform, request.profiles.at(pod.platform));
    plan.pods.push_back({.name = pod.name, .platform = pod.platform, .gpus = request.fleet.gpus(id)});
  }
  for (const Target& target : release.targets) {
    if (!plan.profiles.contains(target.platform)) continue;
    if (const auto cause = why_banned(request.policy, target))
      throw InputError{*cause + ", so it cannot be a baseline"};
    plan.targets.push_back(target);
  }
  std::ranges::copy_if(release.previous, std::back_inserter(plan.previous),
                       [&](const Target& old) { return plan.profiles.contains(old.platform); });
  plan.rules = rules_for(plan.profiles, release.rules.get());
  if (!plan.pods.empty()) plan.waves = {{std::string{name_of(plan.purpose)}}};
  return plan;
}

}  // namespace podwave
