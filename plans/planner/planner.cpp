#include "plans/planner/planner.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/bans.hpp"
#include "plans/base/text.hpp"
#include "plans/mismatches.hpp"
#include "plans/planner/change_book.hpp"
#include "plans/planner/eligibility.hpp"
#include "plans/planner/policy_fit.hpp"
#include "plans/planner/split_jobs.hpp"
#include "plans/planner/stepping_stones.hpp"
#include "plans/planner/waves.hpp"
#include "plans/ranges.hpp"
#include "plans/variants.hpp"

namespace podwave {
namespace {

class Planner {
 public:
  Planner(const PlanRequest& request, const Observations& observations, Purpose purpose)
      : request_(request), observations_(observations), eligibility_(request, purpose) {
    plan_.purpose = purpose;
    plan_.all_or_nothing = request.release.all_or_nothing;
    plan_.release_files = request.release.files;
  }

  Plan run(const std::string& release, const std::vector<WaveRule>& waves) && {
    plan_.site = request_.fleet.name;
    plan_.release = release;
    plan_.seed = request_.seed;
    plan_.policy = request_.policy;
    require_known_opt_ins(request_.profiles, request_.policy);
    require_known_bans(request_.profiles, request_.policy);
    if (!plan_.only_validates()) {
      require_targets(request_.release);
      plan_.rules = request_.release.rules;
    }
    for (const PodId id : request_.pods) add_pod(id);
    throw_if_unplannable();
    const Rules taken = one_ways_taken(plan_);
    plan_.rules = rules_for(plan_.profiles, plan_.rules.get(), &taken);
    if (plan_.is_update()) {
      allow_for_previous_release();
      require_canaries();
    }
    arrange_in_waves(plan_, request_, waves);
    plan_.split_jobs = find_split_jobs(plan_, request_);
    return std::move(plan_);
  }

 private:
  void add_pod(PodId id) {
    const Fleet& fleet = request_.fleet;
    const Pod& pod = fleet[id];
    const auto participants = eligibility_.of(id, observations_);
    if (!participants) {
      plan_.left_out.push_back({pod.name, participants.error()});
      return;
    }
    const auto& [members, left_behind] = *participants;
    freeze_platform(pod.platform);
    PlannedPod planned{.name = pod.name, .platform = pod.platform, .gpus = fleet.gpus(id)};
    plan_devices(planned, members);
    for (const DeviceId tray : left_behind) planned.left_behind.push_back(fleet[tray].name);
    if (plan_.only_validates() || !changed_targets(plan_, planned).empty()) {
      plan_.pods.push_back(std::move(planned));
    } else if (left_behind.empty()) {
      plan_.current.push_back(pod.name);
    } else {
      plan_.left_out.push_back({pod.name, could_not_read(fleet, left_behind) + ", and the rest is current"});
    }
  }

  void freeze_platform(const std::string& platform) {
    if (!plan_.profiles.emplace(platform, request_.profiles.at(platform)).second || plan_.only_validates()) return;
    std::ranges::copy_if(request_.release.targets, std::back_inserter(plan_.targets),
                         [&](const Target& target) { return target.platform == platform; });
  }

  void plan_devices(PlannedPod& pod, const std::vector<DeviceId>& members) {
    const std::size_t objected = objection_count_;
    std::vector<Traveller> travellers;
    travellers.reserve(members.size());
    for (const DeviceId member : members) {
      const bool has_example = !travellers.empty() && objection_count_ == objected;
      travellers.push_back(plan_device(member, pod, has_example ? &travellers.back() : nullptr));
    }
    if (objection_count_ > objected) return;
    auto changes = book_.enter(plan_.profile_of(pod), std::move(travellers));
    if (!changes) return add_objection(pod.name, printable("there is no way: " + changes.error()));
    for (std::size_t index = 0; index < members.size(); ++index)
      pod.devices[index].changes = std::move((*changes)[index]);
  }

  void add_objection(const std::string& name, const std::string& cause) {
    objections_[cause].push_back(name);
    ++objection_count_;
  }

  /// Adds the device to the pod, and returns its direct moves. Mostly they are those of the device `before` it.
  Traveller plan_device(DeviceId id, PlannedPod& pod, const Traveller* before) {
    const Device& device = request_.fleet[id];
    const std::string& platform = pod.platform;
    PlannedDevice& planned = pod.devices.emplace_back(PlannedDevice{.name = device.name});
    const auto object = [&](const std::string& cause) { add_objection(device.name, cause); };
    const Observation* seen = find_whole(observations_, id);
    Traveller traveller{device.role, seen};
    if (seen == nullptr) {
      object("no scan has read it whole; run `podwave scan`, or set `unreachable` in the policy");
      return traveller;
    }
    const std::string& serial = seen->serial;
    const Inventory& inventory = seen->inventory;
    planned.serial = serial;
    if (is_other_serial(device.serial, serial)) {
      object(fmt::format("its serial is {}, but the fleet file says {}", printable(serial), device.serial));
    }
    const Profile& profile = *plan_.profiles.at(platform);
    planned.traits = traits_for_steps(profile, *seen);
    if (before != nullptr && before->role == device.role && before->seen->inventory == inventory &&
        before->seen->traits == seen->traits && before->seen->obstacles == seen->obstacles) {
      traveller.moves = before->moves;
      return traveller;
    }
    std::vector<const Target*> targets;
    for (const Target& target : plan_.targets) {
      if (target.platform == platform && profile.component(target.component)->role == device.role)
        targets.push_back(&target);
    }
    for (const Component& component : profile.components) {
      if (const auto problem = find_variant_problem(component, targets, *seen))
        object(printable(obstacle_to(component.name, *seen).value_or(*problem)));
    }
    for (const Target* target : targets) {
      if (!target->applies_to(*seen) || target->is_met_by(inventory)) continue;
      if (const auto obstacle = obstacle_to(target->component, *seen)) {
        object(printable(*obstacle));
      } else if (!target->can_judge(inventory)) {
        object(
            fmt::format("cannot tell what {} runs: {}", target->component, printable(join(target->misses(inventory)))));
      } else {
        traveller.moves.push_back({target, target->running_versions(inventory), way_back(*target, *seen)});
      }
    }
    return traveller;
  }

  [[nodiscard]] const Target* way_back(const Target& target, const Observation& seen) const {
    const auto restores = [&](const Target& old) {
      return is_for_same_part(old, target) && old.applies_to(seen) && old.is_met_by(seen.inventory);
    };
    const auto known = std::ranges::find_if(request_.release.previous, restores);
    return known == request_.release.previous.end() ? nullptr : &*known;
  }

  /// The nearest previous release may still be rolling out, and reach a device before this plan does.
  void allow_for_previous_release() {
    std::map<std::size_t, std::size_t> leg_of_target;
    for (const Change& change : plan_.changes) {
      if (!change.stone) leg_of_target.emplace(change.target, change.leg);
    }
    for (const auto& [index, leg] : leg_of_target) {
      const Target& target = plan_.targets[index];
      const auto nearest = std::ranges::find_if(request_.release.previous, [&](const Target& old) {
        return is_for_same_part(old, target) && old.match == target.match;
      });
      if (nearest == request_.release.previous.end() || book_.has_way_back(*nearest) ||
          why_banned(plan_.policy, *nearest))
        continue;
      book_.enter({&target, std::vector(target.expect.size(), "as in " + nearest->release), &*nearest, nullptr, leg});
    }
  }

  void throw_if_unplannable() const {
    if (objections_.empty()) return;
    std::string message = "cannot plan for this hardware:";
    for (const auto& [cause, names] : objections_) {
      message += fmt::format("\n  {}: {}", printable(fold_ranges(names), 200), cause);
    }
    throw InputError{message};
  }

  void require_canaries() const {
    for (const PodId id : request_.canaries) {
      const std::string& name = request_.fleet[id].name;
      if (std::ranges::count(plan_.pods, name, &PlannedPod::name) > 0) continue;
      std::string cause =
          std::ranges::count(request_.pods, id) > 0 ? "it already runs the release" : "it is not selected";
      const auto left = std::ranges::find(plan_.left_out, name, &LeftOut::pod);
      if (left != plan_.left_out.end()) cause = left->reason;
      throw InputError{fmt::format("{} cannot be a canary, as it is not in the plan: {}", name, cause)};
    }
  }

  const PlanRequest& request_;
  const Observations& observations_;
  Eligibility eligibility_;
  Plan plan_;
  ChangeBook book_{plan_};
  std::map<std::string, std::vector<std::string>> objections_;
  std::size_t objection_count_ = 0;
};

std::vector<DeviceId> members_of_all(const PlanRequest& request, Purpose purpose) {
  const Eligibility eligibility{request, purpose};
  std::vector<DeviceId> devices;
  for (const PodId id : request.pods) {
    if (const auto participants = eligibility.of(id))
      std::ranges::copy(participants->members, std::back_inserter(devices));
  }
  return devices;
}

}  // namespace

std::vector<DeviceId> devices_to_read(const PlanRequest& request) {
  return members_of_all(request, Purpose::update);
}

std::vector<DeviceId> devices_to_validate(const PlanRequest& request) {
  return members_of_all(request, Purpose::validation);
}

Plan make_plan(const PlanRequest& request, const Observations& observations) {
  return Planner{request, observations, Purpose::update}.run(request.release.name, request.policy.waves);
}

Plan make_rollback(const PlanRequest& request, const Observations& observations) {
  Release release = request.release;
  release.previous.clear();
  release.all_or_nothing = false;
  for (Target& target : release.targets) target.downgrade = true;
  const PlanRequest back{request.fleet, request.profiles,    release,      request.policy,
                         request.pods,  request.quarantined, request.seed, request.workload};
  return Planner{back, observations, Purpose::rollback}.run("back-to-" + release.name,
                                                            {{.name = "rollback", .up_to = hundred_percent}});
}

std::vector<DeviceId> devices_to_roll_back(const PlanRequest& request) {
  return members_of_all(request, Purpose::rollback);
}

Plan make_validation(const PlanRequest& request, const Observations& observations) {
  const std::string name = "validation";
  return Planner{request, observations, Purpose::validation}.run(name, {{.name = name, .up_to = hundred_percent}});
}

}  // namespace podwave
