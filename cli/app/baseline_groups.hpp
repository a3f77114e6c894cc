#pragma once

#include "cli/app/site.hpp"
#include "db/baselines.hpp"

namespace podwave::cli {

/// Pods of one platform that should run the same.
struct BaselineGroup {
  std::string platform;
  /// The first pod's. Empty if they have no baseline.
  std::vector<db::BaselinePart> parts;
  std::vector<PodId> pods;
  /// All that have given any of them a part.
  std::set<RolloutId> rollouts;
};

/// In the order of their first pods.
std::vector<BaselineGroup> group_by_baseline(Site& site, std::span<const PodId> pods);

/// As few sets as can be, each with at most one group of a platform: what one plan can hold.
std::vector<std::vector<BaselineGroup>> split_for_plans(std::vector<BaselineGroup> groups);

/// Their releases, the earliest first: "2026.01+2026.03".
std::string name_of_baseline(std::span<const BaselineGroup> groups);

std::vector<PodId> pods_of(std::span<const BaselineGroup> groups);

}  // namespace podwave::cli
