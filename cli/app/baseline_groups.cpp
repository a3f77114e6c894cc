#include "cli/app/baseline_groups.hpp"

#include <algorithm>

#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// Equal for pods that got the same from different rollouts.
auto identity_of(const std::string& platform, const std::vector<db::BaselinePart>& parts) {
  std::vector<std::tuple<std::string, std::string, Traits, std::vector<std::string>, bool>> targets;
  for (const db::BaselinePart& part : parts) {
    for (const Target* target : part.targets)
      targets.emplace_back(target->component, target->release, target->match, target->wanted_versions(),
                           part.was_found);
  }
  return std::pair{platform, std::move(targets)};
}

}  // namespace

std::vector<BaselineGroup> group_by_baseline(Site& site, std::span<const PodId> pods) {
  std::optional<db::Baselines> baselines;
  if (site.has_history() && !pods.empty()) baselines.emplace(site.database(), site.fleet());
  std::vector<BaselineGroup> groups;
  std::map<decltype(identity_of({}, {})), std::size_t> positions;
  for (const PodId pod : pods) {
    const std::string& platform = site.fleet()[pod].platform;
    const auto parts =
        baselines ? baselines->parts_of(pod, *site.profiles().at(platform)) : std::vector<db::BaselinePart>{};
    const auto [position, is_new] = positions.emplace(identity_of(platform, parts), groups.size());
    BaselineGroup& group = is_new ? groups.emplace_back(BaselineGroup{platform, parts}) : groups[position->second];
    group.pods.push_back(pod);
    for (const db::BaselinePart& part : parts) group.rollouts.insert(part.rollout);
  }
  return groups;
}

std::vector<std::vector<BaselineGroup>> split_for_plans(std::vector<BaselineGroup> groups) {
  std::vector<std::vector<BaselineGroup>> sets;
  std::map<std::string, std::size_t> placed;
  for (BaselineGroup& group : groups) {
    const std::size_t set = placed[group.platform]++;
    sets.resize(std::max(sets.size(), set + 1));
    sets[set].push_back(std::move(group));
  }
  return sets;
}

std::string name_of_baseline(std::span<const BaselineGroup> groups) {
  std::set<std::tuple<bool, RolloutId, std::string>> in_order;
  for (const BaselineGroup& group : groups) {
    for (const db::BaselinePart& part : group.parts)
      in_order.emplace(!part.was_found, part.rollout, part.targets.front()->release);
  }
  std::vector<std::string> names;
  for (const auto& [was_given, rollout, release] : in_order) {
    if (std::ranges::count(names, release) == 0) names.push_back(release);
  }
  return join(names, "+");
}

std::vector<PodId> pods_of(std::span<const BaselineGroup> groups) {
  std::vector<PodId> pods;
  for (const BaselineGroup& group : groups) pods.insert(pods.end(), group.pods.begin(), group.pods.end());
  std::ranges::sort(pods);
  return pods;
}

}  // namespace podwave::cli
