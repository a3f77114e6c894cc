#include "plans/plan.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

/// What is left of a way to one target. Empty if the device is neither at its start nor on one of its stones.
std::span<const ChangeId> rest_of(const Plan& plan, std::span<const ChangeId> way, const Inventory& inventory) {
  if (way.empty()) return {};
  const Target* way_back = plan.way_back_of(way.front());
  if (plan.changes[way.front().index()].found == plan.target_of(way.front()).running_versions(inventory) &&
      (way_back == nullptr || way_back->is_met_by(inventory)))
    return way;
  const auto reached =
      std::ranges::find_if(way, [&](ChangeId change) { return plan.target_of(change).is_met_by(inventory); });
  return reached == way.end() ? way.last(0) : std::span{reached + 1, way.end()};
}

}  // namespace

const Target& Plan::target_of(ChangeId change) const {
  const Change& move = changes[change.index()];
  return move.stone ? previous[*move.stone] : targets[move.target];
}

std::size_t Plan::position_of(ChangeId change) const {
  const Change& move = changes[change.index()];
  return move.stone ? targets.size() + *move.stone : move.target;
}

const Target* Plan::way_back_of(ChangeId change) const {
  const auto& way_back = changes[change.index()].way_back;
  return way_back ? &previous[*way_back] : nullptr;
}

std::size_t Plan::gpus() const {
  std::size_t total = 0;
  for (const PlannedPod& pod : pods) total += pod.gpus;
  return total;
}

Result<std::vector<ChangeId>, std::string> Plan::remaining_changes(
    const PlannedPod& pod, const PlannedDevice& device, Role role, const Observation& seen,
    const std::set<std::string>& ignored_components) const {
  if (seen.serial != device.serial) {
    return fmt::format("its serial is {}, but was {} when the plan was made", seen.serial, device.serial);
  }
  const Profile& profile = profile_of(pod);
  std::vector<ChangeId> remaining;
  for (const Target& target : targets) {
    if (target.platform != pod.platform || profile.component(target.component)->role != role) continue;
    if (ignored_components.contains(target.component) || target.is_met_by(seen.inventory)) continue;
    const auto position = static_cast<std::size_t>(&target - targets.data());
    std::vector<ChangeId> way;
    std::ranges::copy_if(device.changes, std::back_inserter(way),
                         [&](ChangeId change) { return changes[change.index()].target == position; });
    const bool applies = target.applies_to(seen);
    if (!applies && way.empty()) continue;
    if (const auto obstacle = seen.obstacles.find(target.component); obstacle != seen.obstacles.end())
      return fmt::format("{} can no longer be updated: {}", target.component, obstacle->second);
    if (!applies)
      return fmt::format("it no longer matches the variant of {} that was planned for it", target.component);
    if (const auto rest = rest_of(*this, way, seen.inventory); !rest.empty()) {
      remaining.insert(remaining.end(), rest.begin(), rest.end());
      continue;
    }
    const auto from_known_release = std::ranges::find_if(changes, [&](const Change& change) {
      return change.target == position && !change.stone && change.way_back &&
             previous[*change.way_back].applies_to(seen) && previous[*change.way_back].is_met_by(seen.inventory);
    });
    if (from_known_release == changes.end()) {
      return fmt::format("{} has changed since the plan was made; it runs {}", target.component,
                         join(target.running_versions(seen.inventory)));
    }
    remaining.emplace_back(static_cast<std::size_t>(from_known_release - changes.begin()));
  }
  return remaining;
}

}  // namespace podwave
