#include "orchestrator/gates/statistical_rules.hpp"

#include <algorithm>

namespace podwave {

double false_halt_chance(const Plan& plan, const Policy& policy) {
  std::set<std::string_view> platforms;
  for (const PlannedPod& pod : plan.pods) platforms.insert(pod.platform);
  const std::size_t gates = policy.performance.is_on && policy.interruptions.is_on ? 2 : 1;
  return policy.false_halts.fraction() / static_cast<double>(std::max<std::size_t>(gates * platforms.size(), 1));
}

bool must_clear_after(const Plan& plan, const Policy& policy, Gate gate, std::size_t wave) {
  // By the policy's order, since the plan lacks the waves that came out empty.
  const auto place_of = [&](const std::string& name) { return std::ranges::find(policy.waves, name, &WaveRule::name); };
  const auto asks = [&](const auto& rule) {
    return rule.is_on && rule.must_clear &&
           (rule.clear_from.empty() || place_of(plan.waves[wave].name) >= place_of(rule.clear_from));
  };
  if (wave + 1 >= plan.waves.size()) return false;
  return gate == Gate::performance ? asks(policy.performance) : asks(policy.interruptions);
}

double busy_hours_after(const Plan& plan, const Policy& policy, std::size_t wave) {
  const WaveRule* rule = wave + 1 < plan.waves.size() ? policy.wave(plan.waves[wave].name) : nullptr;
  return rule == nullptr ? 0 : rule->bake_gpu_hours;
}

bool has_query(const Fleet& fleet, std::string Prometheus::*query) {
  return fleet.prometheus && !((*fleet.prometheus).*query).empty();
}

bool measures_performance(const Profile& profile) {
  const auto has_test = [&](Gate gate) {
    return std::ranges::any_of(profile.steps, [&](const StepSpec& step) { return !step.role && step.gate == gate; });
  };
  return has_test(Gate::performance) && has_test(Gate::links);
}

}  // namespace podwave
