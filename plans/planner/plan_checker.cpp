#include "plans/planner/plan_checker.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "plans/planner/eligibility.hpp"
#include "plans/planner/way.hpp"

namespace podwave {
namespace {

using Lines = std::vector<std::string>;

void check_targets(const Plan& plan, const std::vector<Target>& targets, Lines& flaws) {
  for (const Target& target : targets) {
    const auto profile = plan.profiles.find(target.platform);
    if (profile == plan.profiles.end() || profile->second->component(target.component) == nullptr) {
      flaws.push_back(fmt::format("{} of {} is in none of its profiles", target.component, target.platform));
    }
    const std::array ways{target.image.has_value(), !target.packages.empty(), target.is_external};
    if (target.expect.empty() || std::ranges::count(ways, true) > 1) {
      flaws.push_back(
          fmt::format("{} needs versions, and only one of an image, packages and the site's hook", target.component));
    }
  }
}

void check_changes(const Plan& plan, Lines& flaws) {
  for (const Change& change : plan.changes) {
    if (change.target >= plan.targets.size() || change.way_back >= plan.previous.size() ||
        change.stone >= plan.previous.size()) {
      flaws.emplace_back("a change refers to a target that is not there");
      continue;
    }
    const Target& target = change.stone ? plan.previous[*change.stone] : plan.targets[change.target];
    if (!is_for_same_part(target, plan.targets[change.target]))
      flaws.push_back(
          fmt::format("a stepping stone of {} is for another component", plan.targets[change.target].component));
    if (change.found.size() != target.expect.size()) {
      flaws.push_back(fmt::format("a change of {} does not say what was found", target.component));
    }
    if (!change.way_back) continue;
    const Target& back = plan.previous[*change.way_back];
    if (back.platform != target.platform || back.component != target.component) {
      flaws.push_back(fmt::format("the way back of {} is for another component", target.component));
    }
  }
}

void check_rules(const Plan& plan, Lines& flaws) {
  if (!plan.rules) return;
  for (const Rule& rule : plan.rules->all) {
    const auto profile = plan.profiles.find(rule.platform);
    const auto is_known = [&](const VersionTest* test) {
      return profile->second->component(test->component) != nullptr;
    };
    if (profile == plan.profiles.end() || !std::ranges::all_of(tests_of(rule), is_known))
      flaws.push_back(fmt::format("the rule of {} is for a component that is in none of its profiles", rule.place));
  }
}

void check_pods(const Plan& plan, Lines& flaws) {
  std::set<std::string_view> names;
  std::set<std::size_t> waves;
  std::set<const Target*> tried;
  for (const PlannedPod& pod : plan.pods) {
    if (!names.insert(pod.name).second) flaws.push_back(fmt::format("pod {} is listed twice", pod.name));
    if (!plan.profiles.contains(pod.platform)) flaws.push_back(fmt::format("pod {} has no profile", pod.name));
    if (pod.wave >= plan.waves.size() || (!waves.empty() && pod.wave < *waves.rbegin())) {
      flaws.push_back(fmt::format("pod {} is out of its wave's order", pod.name));
    }
    waves.insert(pod.wave);
    if (std::ranges::any_of(pod.targets, [&](std::size_t target) { return target >= plan.targets.size(); }))
      flaws.push_back(fmt::format("the baseline of pod {} has a target that is not there", pod.name));
    for (const PlannedDevice& device : pod.devices) {
      if (std::ranges::count(pod.left_behind, device.name) > 0) {
        flaws.push_back(fmt::format("{} both takes part and is left behind", device.name));
      }
      for (const ChangeId change : device.changes) {
        if (change.index() >= plan.changes.size() || plan.target_of(change).platform != pod.platform) {
          flaws.push_back(fmt::format("{} has a change that is not its platform's", device.name));
        } else if (tried.insert(&plan.target_of(change)).second && pod.wave > 0) {
          flaws.push_back(fmt::format("no canary tries {} of {}", plan.target_of(change).component, pod.platform));
        }
      }
    }
  }
  if (waves.size() != plan.waves.size()) flaws.emplace_back("a wave has no pods");
  if (plan.forecast.wave_starts.size() != plan.waves.size()) flaws.emplace_back("the forecast is for other waves");
}

}  // namespace

std::vector<std::string> find_flaws(const Plan& plan) {
  Lines flaws;
  check_targets(plan, plan.targets, flaws);
  check_targets(plan, plan.previous, flaws);
  check_changes(plan, flaws);
  check_rules(plan, flaws);
  if (plan.only_validates() && !plan.targets.empty()) flaws.emplace_back("it only validates, and yet has targets");
  for (const SplitJob& job : plan.split_jobs) {
    if (job.rounds < 2 || job.rounds > job.pods || job.pods > plan.pods.size()) {
      flaws.push_back(fmt::format("the rounds of job {} do not fit its pods", job.name));
    }
  }
  if (flaws.empty()) check_pods(plan, flaws);
  return flaws;
}

std::vector<std::string> find_misfits(const Plan& plan, const Fleet& fleet) {
  if (plan.site != fleet.name) return {fmt::format("it is for site {}, and this is {}", plan.site, fleet.name)};
  Lines misfits;
  for (const PlannedPod& planned : plan.pods) {
    const auto pod = fleet.find_pod(planned.name);
    if (!pod) {
      misfits.push_back(fmt::format("pod {} is not in the fleet", planned.name));
      continue;
    }
    if (fleet[*pod].platform != planned.platform) {
      misfits.push_back(fmt::format("pod {} is a {}, not a {}", planned.name, fleet[*pod].platform, planned.platform));
      continue;
    }
    for (const PlannedDevice& device : planned.devices) {
      const auto id = fleet.find_device(device.name);
      if (!id || fleet[*id].pod != *pod) {
        misfits.push_back(fmt::format("{} is not in pod {}", device.name, planned.name));
      } else if (plan.profile_of(planned).role(fleet[*id].role) == nullptr) {
        misfits.push_back(fmt::format("{} has a role that the plan's profile lacks", device.name));
      }
    }
    for (const std::string& tray : planned.left_behind) {
      const auto id = fleet.find_device(tray);
      if (!id || fleet[*id].pod != *pod) misfits.push_back(fmt::format("{} is not in pod {}", tray, planned.name));
    }
  }
  return misfits;
}

std::optional<std::string> find_broken_rule(const Fleet& fleet, const Plan& plan, const PlannedPod& pod,
                                            const std::map<DeviceId, std::vector<ChangeId>>& changes,
                                            const std::map<DeviceId, Observation>& observations) {
  if (!plan.rules) return std::nullopt;
  std::vector<Traveller> travellers;
  travellers.reserve(changes.size());
  for (const auto& [device, own] : changes)
    travellers.push_back(traveller_in(plan, fleet[device].role, observations.at(device), own));
  return check_way(Terrain{plan, plan.profile_of(pod)}, travellers);
}

std::optional<std::string> find_unplanned(const Fleet& fleet, const Plan& plan, const PlannedPod& pod,
                                          const std::function<bool(DeviceId)>& is_in_service) {
  for (const DeviceId id : fleet[*fleet.find_pod(pod.name)].devices) {
    const Device& device = fleet[id];
    if (!is_in_service(id) || !takes_part(plan.profile_of(pod), device.role, plan.targets)) continue;
    if (std::ranges::count(pod.left_behind, device.name) > 0) continue;
    if (std::ranges::count(pod.devices, device.name, &PlannedDevice::name) == 0) {
      return fmt::format("{} has come into service since the plan was made", device.name);
    }
  }
  return std::nullopt;
}

}  // namespace podwave
