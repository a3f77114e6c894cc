#include "plans/planner/holdback.hpp"

#include <algorithm>
#include <numeric>

#include "plans/base/random.hpp"
#include "plans/planner/policy_fit.hpp"
#include "plans/planner/waves.hpp"

namespace podwave {

std::vector<PlannedPod> take_holdback(Plan& plan, const PlanRequest& request, const std::vector<WaveRule>& rules) {
  const InterruptionRule& rule = plan.policy.interruptions;
  if (!rule.is_on || rule.holdback.basis_points == 0) return {};

  std::set<PodId> spoken_for{request.canaries.begin(), request.canaries.end()};
  for (const WaveRule& wave : rules) spoken_for.merge(selected_pods(request.fleet, wave));
  std::map<std::string, std::size_t> wanted;
  std::map<std::size_t, std::size_t> pods_to_try;
  for (const PlannedPod& pod : plan.pods) {
    ++wanted[pod.platform];
    for (const std::size_t target : changed_targets(plan, pod)) ++pods_to_try[target];
  }
  for (auto& [platform, count] : wanted) count = rule.holdback.of_rounded_up(count);

  std::vector<std::size_t> draw(plan.pods.size());
  std::iota(draw.begin(), draw.end(), std::size_t{0});
  Random{plan.seed, holdback_wave}.shuffle(draw);
  std::vector<bool> is_held(plan.pods.size());
  for (const std::size_t index : draw) {
    const PlannedPod& pod = plan.pods[index];
    if (wanted[pod.platform] == 0 || spoken_for.contains(*request.fleet.find_pod(pod.name))) continue;
    const auto targets = changed_targets(plan, pod);
    if (std::ranges::any_of(targets, [&](std::size_t target) { return pods_to_try[target] == 1; })) continue;
    for (const std::size_t target : targets) --pods_to_try[target];
    --wanted[pod.platform];
    is_held[index] = true;
  }

  std::vector<PlannedPod> held;
  std::size_t index = 0;
  for (PlannedPod& pod : std::exchange(plan.pods, {})) (is_held[index++] ? held : plan.pods).push_back(std::move(pod));
  return held;
}

}  // namespace podwave
