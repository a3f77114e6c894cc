#include "plans/planner/policy_fit.hpp"

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/spelling.hpp"

namespace podwave {
namespace {

std::set<PodId> pods_matching(const Fleet& fleet, const std::optional<Selector>& selector, std::string_view origin) {
  if (!selector) return {};
  try {
    const auto pods = select_pods(fleet, *selector);
    return {pods.begin(), pods.end()};
  } catch (const InputError& cause) {
    throw InputError{fmt::format("the policy's {}: {}", origin, cause.what())};
  }
}

bool compares_with_other_pods(const Policy& policy) {
  return policy.performance.is_on && policy.performance.against == PerformanceRule::Against::not_updated;
}

InputError lack_of_performance_query() {
  return InputError{
      "the policy's `gates.performance` is `against: not-updated`, which needs `prometheus.queries.performance` in the "
      "fleet file; add it, or use `against: itself`"};
}

void require_prometheus(const Fleet& fleet, const Policy& policy) {
  if (fleet.prometheus) return;
  if (compares_with_other_pods(policy)) throw lack_of_performance_query();
  for (const SiteGate& gate : policy.site_gates) {
    if (gate.query.empty()) continue;
    throw InputError{
        fmt::format("the policy's gate `{}` has a query, but the fleet file has no `prometheus`; add it", gate.name)};
  }
}

}  // namespace

void require_labels(const Fleet& fleet, const Policy& policy) {
  std::set<std::string_view> keys;
  for (const Pod& pod : fleet.pods()) {
    for (const Label& label : pod.labels) keys.insert(label.key);
  }
  const auto require = [&](std::string_view limit, std::string_view key) {
    if (keys.contains(key)) return;
    const std::vector<std::string_view> known{keys.begin(), keys.end()};
    throw InputError{fmt::format("the policy's `limits.{}` names the label `{}`, which no pod has; {}", limit, key,
                                 known.empty() ? "give the pods `labels`, or remove the limit" : suggest(key, known))};
  };
  for (const auto& entry : policy.per_label) require("per_label", entry.first);
  for (const auto& entry : policy.upload_per_label) require("upload_per_label", entry.first);
  for (const auto& entry : policy.stress_power_per_label) require("stress_power_per_label", entry.first);
}

std::set<PodId> excluded_pods(const Fleet& fleet, const Policy& policy) {
  return pods_matching(fleet, policy.exclude, "`exclude`");
}

std::set<PodId> selected_pods(const Fleet& fleet, const WaveRule& wave) {
  return pods_matching(fleet, wave.select, "`select` of wave " + wave.name);
}

void require_fit(const Fleet& fleet, const Policy& policy) {
  require_labels(fleet, policy);
  excluded_pods(fleet, policy);
  for (const WaveRule& wave : policy.waves) selected_pods(fleet, wave);
  require_prometheus(fleet, policy);
}

void require_known_opt_ins(const Profiles& profiles, const Policy& policy) {
  std::set<std::string_view> allowed;
  for (const auto& [name, profile] : profiles) {
    for (const Component& component : profile->components) {
      if (component.may_go_under_jobs) allowed.insert(component.name);
    }
  }
  for (const std::string& component : policy.update_under_jobs) {
    if (allowed.contains(component)) continue;
    const std::vector<std::string_view> known{allowed.begin(), allowed.end()};
    throw InputError{
        fmt::format("the policy's `pod.update_under_jobs` names `{}`, which no profile lets go under jobs; {}",
                    component, known.empty() ? "remove it" : suggest(component, known))};
  }
}

void require_queries(const Fleet& fleet, const Policy& policy) {
  require_prometheus(fleet, policy);
  if (compares_with_other_pods(policy) && fleet.prometheus->performance.empty()) throw lack_of_performance_query();
}

}  // namespace podwave
