#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "cli/app/baseline_groups.hpp"
#include "cli/app/drift_remedies.hpp"
#include "cli/commands/baseline.hpp"
#include "cli/commands/plan.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/names.hpp"
#include "plans/target_differences.hpp"

namespace podwave::cli {
namespace {

void require_one_for_each_platform(const Fleet& fleet, const std::vector<BaselineGroup>& groups) {
  std::vector<BaselineGroup> lacking;
  std::ranges::copy_if(groups, std::back_inserter(lacking), [](const BaselineGroup& one) { return one.parts.empty(); });
  if (!lacking.empty()) {
    throw InputError{
        fmt::format("there is no baseline for {}; give one with `podwave baseline adopt`, or select other pods",
                    brief_names(names_for(fleet, pods_of(lacking))))};
  }
  const auto sets = split_for_plans(groups);
  if (sets.size() == 1) return;
  Lines lines;
  for (const auto& set : sets)
    lines.push_back({fmt::format("  {}:{}", name_of_baseline(set), flag_for_pods(fleet, pods_of(set)))});
  throw InputError{
      as_message("pods of one platform have different baselines; plan for each of these:", shortened(lines))};
}

/// Every other target in the history, the latest first, is a possible way back.
std::vector<Target> ways_back(const db::Baselines& baselines, const std::vector<Target>& wanted) {
  std::vector<Target> known;
  const auto consider = [&](const Target& old) {
    const auto is_same = [&](const Target& other) {
      return is_same_variant(old, other) && old.wanted_versions() == other.wanted_versions();
    };
    const auto is_same_part = [&](const Target& other) { return is_for_same_part(old, other); };
    if (std::ranges::none_of(wanted, is_same_part) || std::ranges::any_of(wanted, is_same)) return;
    if (std::ranges::none_of(known, is_same)) known.emplace_back(old).downgrade = true;
  };
  for (const auto& [rollout, plan] : std::views::reverse(baselines.plans())) {
    std::ranges::for_each(plan->targets, consider);
    std::ranges::for_each(plan->previous, consider);
  }
  return known;
}

}  // namespace

ExitCode run_baseline_plan(const BaselinePlanOptions& options, const Console& console) {
  Site site{options.no_scan ? NamedFiles::unchecked : NamedFiles::must_exist};
  const std::vector<PodId> pods = select_pods(site.fleet(), options.selector);
  const std::vector<BaselineGroup> groups = group_by_baseline(site, pods);
  require_one_for_each_platform(site.fleet(), groups);

  const db::Baselines baselines{site.database(), site.fleet()};
  Release release{.name = name_of_baseline(groups), .rules = baselines.rules_of(pods)};
  for (const BaselineGroup& group : groups) {
    for (const db::BaselinePart& part : group.parts) {
      // A spare may come with newer firmware.
      for (const Target* target : part.targets) release.targets.emplace_back(*target).downgrade = true;
    }
  }
  release.previous = ways_back(baselines, release.targets);
  const PlanOptions planning{
      .policy = options.policy, .out = options.out, .no_scan = options.no_scan, .selector = options.selector};
  return plan_release(site, std::move(release), planning, console);
}

}  // namespace podwave::cli
