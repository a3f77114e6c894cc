#include "plans/planner/eligibility.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/mismatches.hpp"
#include "plans/planner/policy_fit.hpp"
#include "plans/ranges.hpp"

namespace podwave {

Eligibility::Eligibility(const PlanRequest& request, Purpose purpose)
    : request_(request), purpose_(purpose), excluded_by_request_(request.excluded.begin(), request.excluded.end()) {
  if (purpose != Purpose::update) {
    require_labels(request.fleet, request.policy);
  } else {
    require_fit(request.fleet, request.policy);
    excluded_by_policy_ = excluded_pods(request.fleet, request.policy);
  }
}

Result<Participants, std::string> Eligibility::of(PodId id) const {
  if (auto bar = find_bar(id)) return std::move(*bar);
  const Pod& pod = request_.fleet[id];
  const Profile& profile = *request_.profiles.at(pod.platform);
  const std::vector<Target> none;
  const auto& targets = purpose_ == Purpose::validation ? none : request_.release.targets;
  Participants participants;
  for (const DeviceId member : pod.devices) {
    const Device& device = request_.fleet[member];
    if (device.state == HardwareState::absent || !takes_part(profile, device.role, targets)) continue;
    if (device.state == HardwareState::active && !request_.quarantined.devices.contains(member)) {
      participants.members.push_back(member);
    } else if (device.gpus == 0) {
      return fmt::format("it cannot do without {}, which is out of service", device.name);
    }
  }
  if (auto shortfall = find_shortfall(id, participants.members)) return std::move(*shortfall);
  return participants;
}

Result<Participants, std::string> Eligibility::of(PodId id, const Observations& observations) const {
  auto all = of(id);
  const Unreachable rule = request_.policy.unreachable;
  if (!all || rule == Unreachable::refuse) return all;
  Participants parted;
  for (const DeviceId member : all->members) {
    (find_whole(observations, member) != nullptr ? parted.members : parted.left_behind).push_back(member);
  }
  if (parted.left_behind.empty()) return parted;

  const Fleet& fleet = request_.fleet;
  const std::string unread = could_not_read(fleet, parted.left_behind);
  if (rule == Unreachable::skip_pod) return unread;
  if (std::ranges::any_of(parted.left_behind, [&](DeviceId device) { return fleet[device].gpus == 0; })) {
    return unread + ", and only compute trays can be left behind";
  }
  if (const auto shortfall = find_shortfall(id, parted.members)) return fmt::format("{}, so {}", unread, *shortfall);
  return parted;
}

std::optional<std::string> Eligibility::find_bar(PodId id) const {
  const Pod& pod = request_.fleet[id];
  if (excluded_by_request_.contains(id)) return "it was excluded";
  if (excluded_by_policy_.contains(id)) return "the policy excludes it";
  if (purpose_ != Purpose::validation) {
    if (auto cause = why_not_for(request_.release, pod)) return cause;
  }
  if (pod.state != HardwareState::active) return fmt::format("its state is {}", name_of(pod.state));
  if (request_.quarantined.pods.contains(id)) return "it is quarantined";
  if (lacks_compute_trays(request_.fleet, pod, *request_.profiles.at(pod.platform)))
    return "it lists no compute tray, so nobody would be drained";
  return std::nullopt;
}

std::optional<std::string> Eligibility::find_shortfall(PodId id, const std::vector<DeviceId>& members) const {
  std::size_t gpus = 0;
  for (const DeviceId member : members) gpus += static_cast<std::size_t>(request_.fleet[member].gpus);
  const std::size_t needed = request_.policy.min_healthy_gpus.of_rounded_up(request_.fleet.gpus(id));
  if (gpus >= needed) return std::nullopt;
  return fmt::format("{} of its GPUs are in service and min_healthy_gpus asks for {}", gpus, needed);
}

bool takes_part(const Profile& profile, Role role, const std::vector<Target>& targets) {
  return profile.has_steps(role) && (role != Role::power || std::ranges::any_of(targets, [&](const Target& target) {
                                       return target.platform == profile.name &&
                                              profile.component(target.component)->role == role;
                                     }));
}

std::optional<std::string> why_not_for(const Release& release, const Pod& pod) {
  if (!pod.pin.empty() && pod.pin != release.name) return "it is pinned to release " + pod.pin;
  if (std::ranges::count(release.targets, pod.platform, &Target::platform) == 0)
    return "the release has nothing for " + pod.platform;
  return std::nullopt;
}

void require_targets(const Release& release) {
  if (release.targets.empty()) throw InputError{"this file names no versions; `include` it in a release that does"};
}

const Observation* find_whole(const Observations& observations, DeviceId id) {
  const auto seen = observations.find(id);
  return seen != observations.end() && seen->second.state == Observation::State::read ? &seen->second : nullptr;
}

std::string could_not_read(const Fleet& fleet, const std::vector<DeviceId>& devices) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const DeviceId device : devices) names.push_back(fleet[device].name);
  return fold_ranges(names) + " could not be read";
}

}  // namespace podwave
