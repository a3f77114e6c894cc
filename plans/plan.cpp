#include "plans/plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {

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
    const auto is_of_target = [&](ChangeId change) { return &target_of(change) == &target; };
    const bool applies = target.applies_to(seen);
    if (!applies && std::ranges::none_of(device.changes, is_of_target)) continue;
    if (const auto obstacle = seen.obstacles.find(target.component); obstacle != seen.obstacles.end())
      return fmt::format("{} can no longer be updated: {}", target.component, obstacle->second);
    if (!applies)
      return fmt::format("it no longer matches the variant of {} that was planned for it", target.component);
    const auto running = target.running_versions(seen.inventory);
    const auto planned = std::ranges::find_if(device.changes, [&](ChangeId change) {
      const Target* way_back = way_back_of(change);
      return is_of_target(change) && changes[change.index()].found == running &&
             (way_back == nullptr || way_back->is_met_by(seen.inventory));
    });
    if (planned != device.changes.end()) {
      remaining.push_back(*planned);
      continue;
    }
    const auto from_known_release = std::ranges::find_if(changes, [&](const Change& change) {
      return &targets[change.target] == &target && change.way_back && previous[*change.way_back].applies_to(seen) &&
             previous[*change.way_back].is_met_by(seen.inventory);
    });
    if (from_known_release == changes.end()) {
      return fmt::format("{} has changed since the plan was made; it runs {}", target.component, join(running));
    }
    remaining.emplace_back(static_cast<std::size_t>(from_known_release - changes.begin()));
  }
  return remaining;
}

}  // namespace podwave
