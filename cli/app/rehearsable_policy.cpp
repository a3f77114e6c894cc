#include "cli/app/rehearsable_policy.hpp"

#include <stdexcept>

#include <yaml-cpp/yaml.h>

#include "plans/loader/load.hpp"

namespace podwave::cli {
namespace {

bool compares_with_other_pods(const Policy& policy) {
  return policy.performance.is_on && policy.performance.against == PerformanceRule::Against::not_updated;
}

}  // namespace

Policy rehearsable(const Policy& policy) {
  if (policy.site_gates.empty() && !compares_with_other_pods(policy)) return policy;
  // A plan keeps the policy as text, so it is the text that must change.
  YAML::Node text = YAML::Load(policy.source);
  YAML::Node gates = text["gates"];
  gates.remove("site");
  if (compares_with_other_pods(policy)) gates["performance"] = "off";
  Problems problems;
  Policy changed = parse_policy(YAML::Dump(text) + "\n", "the rehearsal's policy", problems);
  if (has_errors(problems)) throw std::logic_error{"the rehearsal's policy does not load"};
  return changed;
}

std::vector<std::string> unrehearsed(const Fleet& fleet, const Policy& policy) {
  std::vector<std::string> parts;
  if (!policy.site_gates.empty()) parts.emplace_back("the site's own gates");
  if (fleet.prometheus && !fleet.prometheus->headroom.empty()) parts.emplace_back("the headroom query");
  if (compares_with_other_pods(policy)) parts.emplace_back("the performance gate with `against: not-updated`");
  return parts;
}

}  // namespace podwave::cli
