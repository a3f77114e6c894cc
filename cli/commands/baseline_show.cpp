#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/baseline_groups.hpp"
#include "cli/commands/baseline.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/names.hpp"
#include "plans/base/text.hpp"
#include "plans/variants.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;
using RolloutNames = std::map<RolloutId, std::string>;

std::vector<std::string> rollouts_of(const BaselineGroup& group, const RolloutNames& known) {
  std::vector<std::string> names;
  names.reserve(group.rollouts.size());
  for (const RolloutId rollout : group.rollouts) names.push_back(known.at(rollout));
  return names;
}

json::object target_json(const Target& target, bool was_found) {
  json::object expect;
  for (const Expectation& each : target.expect) expect[each.pattern] = texts_json(each.versions);
  return {{"component", target.component},
          {"match", traits_json(target.match)},
          {"expect", std::move(expect)},
          {"release", target.release},
          {"as_found", was_found}};
}

json::object baselines_json(const Fleet& fleet, const std::vector<BaselineGroup>& groups, const RolloutNames& known) {
  json::array baselines;
  json::array lacking;
  for (const BaselineGroup& group : groups) {
    const auto pods = names_for(fleet, group.pods);
    if (group.parts.empty()) {
      lacking.insert(lacking.end(), pods.begin(), pods.end());
      continue;
    }
    json::array components;
    for (const db::BaselinePart& part : group.parts) {
      for (const Target* target : part.targets) components.push_back(target_json(*target, part.was_found));
    }
    const auto rollouts = rollouts_of(group, known);
    baselines.push_back(json::object{{"name", name_of_baseline({&group, 1})},
                                     {"platform", group.platform},
                                     {"pods", texts_json(pods)},
                                     {"rollouts", texts_json(rollouts)},
                                     {"components", std::move(components)}});
  }
  return {{"baselines", std::move(baselines)}, {"no_baseline", std::move(lacking)}};
}

Lines describe_parts(const BaselineGroup& group) {
  Table table;
  table.add({"Component", "Version", "Release"});
  for (const db::BaselinePart& part : group.parts) {
    for (const Target* target : part.targets) {
      const std::string variant = describe_match(target->match);
      const std::string version = target->wanted_versions().front();
      const std::size_t more = target->expect.size() - 1;
      table.add({variant.empty() ? target->component : fmt::format("{} ({})", target->component, variant),
                 more == 0 ? version : fmt::format("{} +{}", version, more),
                 part.was_found ? target->release + ", as it was found" : target->release});
    }
  }
  return table.lines();
}

Lines describe_baselines(const Fleet& fleet, const std::vector<BaselineGroup>& groups, const RolloutNames& known) {
  Lines lines;
  std::vector<BaselineGroup> lacking;
  for (const BaselineGroup& group : groups) {
    if (group.parts.empty()) {
      lacking.push_back(group);
      continue;
    }
    if (!lines.empty()) lines.emplace_back();
    lines.push_back({fmt::format("{} ({}, {}): {}", brief_names(names_for(fleet, group.pods)), group.platform,
                                 count_of(group.pods.size(), "pod"), name_of_baseline({&group, 1})),
                     Tone::strong});
    append(lines, describe_parts(group));
    lines.push_back(
        {fmt::format("  From rollout{} {}", group.rollouts.size() > 1 ? "s" : "", join(rollouts_of(group, known)))});
  }
  if (lacking.empty()) return lines;
  if (!lines.empty()) lines.emplace_back();
  lines.push_back({fmt::format("No baseline: {}. `podwave baseline adopt RELEASE` gives one.",
                               brief_names(names_for(fleet, pods_of(lacking)))),
                   Tone::warning});
  return lines;
}

}  // namespace

ExitCode run_baseline_show(const BaselineShowOptions& options, const Console& console) {
  Site site{NamedFiles::unchecked};
  const auto groups = group_by_baseline(site, select_pods(site.fleet(), options.selector));
  RolloutNames names;
  if (site.has_history()) {
    for (const db::RolloutListing& listing : site.database().rollouts()) names.emplace(listing.id, listing.name);
  }
  console.wants_json() ? console.result(baselines_json(site.fleet(), groups, names))
                       : console.result(describe_baselines(site.fleet(), groups, names));
  return ExitCode::done;
}

}  // namespace podwave::cli
