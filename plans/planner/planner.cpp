#include "plans/planner/planner.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/planner/waves.hpp"
#include "plans/ranges.hpp"

namespace podwave {
namespace {

/// The devices that a visit to the pod would work on, or why there can be no visit.
Result<std::vector<DeviceId>, std::string> participants(const PlanRequest& request, PodId id) {
  const Pod& pod = request.fleet[id];
  if (std::ranges::count(request.release.targets, pod.platform, &Target::platform) == 0) {
    return fmt::format("the release has nothing for {}", pod.platform);
  }
  if (pod.state != HardwareState::active) return fmt::format("its state is {}", name_of(pod.state));
  if (request.quarantined.pods.contains(id)) return std::string{"it is quarantined"};

  const Profile& profile = *request.profiles.at(pod.platform);
  std::vector<DeviceId> members;
  std::size_t gpus = 0;
  for (const DeviceId member : pod.devices) {
    const Device& device = request.fleet[member];
    if (device.state == HardwareState::absent || !profile.has_steps(device.role)) continue;
    if (device.state == HardwareState::active && !request.quarantined.devices.contains(member)) {
      members.push_back(member);
      gpus += static_cast<std::size_t>(device.gpus);
    } else if (device.gpus == 0) {
      return fmt::format("it cannot do without {}, which is out of service", device.name);
    }
  }
  const std::size_t needed = request.policy.min_healthy_gpus.of_rounded_up(request.fleet.gpus(id));
  if (gpus < needed) return fmt::format("{} of its GPUs are in service and min_healthy_gpus asks for {}", gpus, needed);
  return members;
}

class Planner {
 public:
  Planner(const PlanRequest& request, const Observations& observations)
      : request_(request), observations_(observations) {}

  Plan run() && {
    plan_.site = request_.fleet.name;
    plan_.release = request_.release.name;
    plan_.seed = request_.seed;
    plan_.policy = request_.policy;
    for (const PodId id : request_.pods) add_pod(id);
    throw_if_unplannable();
    arrange_in_waves(plan_);
    return std::move(plan_);
  }

 private:
  void add_pod(PodId id) {
    const Pod& pod = request_.fleet[id];
    const auto members = participants(request_, id);
    if (!members) {
      plan_.left_out.push_back({pod.name, members.error()});
      return;
    }
    freeze_platform(pod.platform);
    PlannedPod planned{.name = pod.name, .platform = pod.platform, .gpus = request_.fleet.gpus(id)};
    for (const DeviceId member : *members) planned.devices.push_back(plan_device(member, pod.platform));
    if (std::ranges::all_of(planned.devices, [](const PlannedDevice& device) { return device.changes.empty(); })) {
      ++plan_.current_pods;
    } else {
      plan_.pods.push_back(std::move(planned));
    }
  }

  void freeze_platform(const std::string& platform) {
    if (!plan_.profiles.emplace(platform, request_.profiles.at(platform)).second) return;
    std::ranges::copy_if(request_.release.targets, std::back_inserter(plan_.targets),
                         [&](const Target& target) { return target.platform == platform; });
  }

  PlannedDevice plan_device(DeviceId id, const std::string& platform) {
    const Device& device = request_.fleet[id];
    PlannedDevice planned{.name = device.name};
    const auto object = [&](const std::string& cause) { objections_[cause].push_back(device.name); };
    const auto seen = observations_.find(id);
    if (seen == observations_.end() || seen->second.state != Observation::State::read) {
      object("no scan has read it whole; run `podwave scan`");
      return planned;
    }
    const auto& [state, error, serial, inventory] = seen->second;
    planned.serial = serial;
    if (!device.serial.empty() && device.serial != serial) {
      object(fmt::format("its serial is {}, but the fleet file says {}", printable(serial), device.serial));
    }
    const Profile& profile = *plan_.profiles.at(platform);
    for (std::size_t index = 0; index < plan_.targets.size(); ++index) {
      const Target& target = plan_.targets[index];
      if (target.platform != platform || profile.component(target.component)->role != device.role) continue;
      if (!target.can_judge(inventory)) {
        object(
            fmt::format("cannot tell what {} runs: {}", target.component, printable(join(target.misses(inventory)))));
      } else if (!target.is_met_by(inventory)) {
        planned.changes.push_back(intern({index, target.running_versions(inventory), way_back(target, inventory)}));
      }
    }
    return planned;
  }

  std::optional<std::size_t> way_back(const Target& target, const Inventory& inventory) {
    const auto restores = [&](const Target& old) {
      return old.platform == target.platform && old.component == target.component && old.is_met_by(inventory);
    };
    const auto known = std::ranges::find_if(request_.release.previous, restores);
    if (known == request_.release.previous.end()) return std::nullopt;
    const auto [entry, is_new] = frozen_previous_.emplace(&*known, plan_.previous.size());
    if (is_new) plan_.previous.push_back(*known);
    return entry->second;
  }

  ChangeId intern(const Change& change) {
    const auto [entry, is_new] = change_ids_.emplace(change, ChangeId{plan_.changes.size()});
    if (is_new) plan_.changes.push_back(change);
    return entry->second;
  }

  void throw_if_unplannable() const {
    if (objections_.empty()) return;
    std::string message = "cannot plan for these devices:";
    for (const auto& [cause, names] : objections_) {
      message += fmt::format("\n  {}: {}", printable(fold_ranges(names), 200), cause);
    }
    throw InputError{message};
  }

  const PlanRequest& request_;
  const Observations& observations_;
  Plan plan_;
  std::map<Change, ChangeId> change_ids_;
  std::map<const Target*, std::size_t> frozen_previous_;
  std::map<std::string, std::vector<std::string>> objections_;
};

}  // namespace

std::vector<DeviceId> devices_to_read(const PlanRequest& request) {
  std::vector<DeviceId> devices;
  for (const PodId id : request.pods) {
    if (const auto members = participants(request, id)) devices.insert(devices.end(), members->begin(), members->end());
  }
  return devices;
}

Plan make_plan(const PlanRequest& request, const Observations& observations) {
  return Planner{request, observations}.run();
}

}  // namespace podwave
