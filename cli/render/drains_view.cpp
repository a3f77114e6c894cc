#include "cli/render/drains_view.hpp"

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/planner/reach.hpp"

namespace podwave::cli {
namespace {

using Names = std::vector<std::string>;

std::map<Disruption, Names> spared_pods(const Plan& plan, const Fleet& fleet) {
  std::map<Disruption, Names> pods{{Disruption::none, {}}, {Disruption::tray, {}}};
  for (const PlannedPod& pod : plan.pods) {
    const Disruption reach = planned_reach(fleet, plan, plan.policy, pod);
    if (reach != Disruption::pod && plan.takes_serving_pods()) pods[reach].push_back(pod.name);
  }
  return pods;
}

}  // namespace

Lines describe_drains(const Plan& plan, const Fleet& fleet) {
  constexpr auto texts = words("Updated under their jobs, with no drain and no GPU test",
                               "Only the trays that change are drained, and there is no pod-wide test");
  Lines lines;
  for (const auto& [reach, names] : spared_pods(plan, fleet)) {
    if (!names.empty())
      lines.push_back({fmt::format("{}: {}.", texts.at(static_cast<std::size_t>(reach)), brief_names(names))});
  }
  if (!lines.empty()) lines.emplace(lines.begin());
  return lines;
}

boost::json::object drains_json(const Plan& plan, const Fleet& fleet) {
  boost::json::object object;
  for (const auto& [reach, names] : spared_pods(plan, fleet)) object[name_of(reach)] = texts_json(names);
  return object;
}

}  // namespace podwave::cli
