#include "db/baselines.hpp"

#include <algorithm>
#include <ranges>

#include "plans/rules.hpp"

namespace podwave::db {
namespace {

using Variants = std::vector<const Target*>;

Variants variants_in(const std::vector<Target>& targets, const std::string& platform, const std::string& component) {
  Variants variants;
  for (const Target& target : targets) {
    if (target.platform == platform && target.component == component) variants.push_back(&target);
  }
  return variants;
}

/// A later change of the same component leads back only to a stepping stone.
bool is_first_of_its_component(const Plan& plan, const PlannedDevice& device, ChangeId id) {
  const Change& change = plan.changes[id.index()];
  return std::ranges::none_of(device.changes, [&](ChangeId other) {
    return plan.changes[other.index()].target == change.target && plan.changes[other.index()].leg < change.leg;
  });
}

Variants ways_back(const Plan& plan, const PlannedPod& pod, const std::string& component) {
  Variants found;
  for (const PlannedDevice& device : pod.devices) {
    for (const ChangeId change : device.changes) {
      const Target* way_back = plan.way_back_of(change);
      if (way_back == nullptr || way_back->component != component) continue;
      const auto is_other_variant = [&](const Target* other) {
        return other->release == way_back->release && other->match != way_back->match;
      };
      if (std::ranges::all_of(found, is_other_variant) && is_first_of_its_component(plan, device, change))
        found.push_back(way_back);
    }
  }
  if (found.empty()) return found;
  // Cards of another kind may have run the release already.
  for (const Target* target : variants_in(plan.targets, pod.platform, component)) {
    const auto is_its = [&](ChangeId change) { return &plan.targets[plan.changes[change.index()].target] == target; };
    const auto has_it = [&](const PlannedDevice& device) { return std::ranges::any_of(device.changes, is_its); };
    if (target->match.contains(psid_key) && std::ranges::none_of(pod.devices, has_it)) found.push_back(target);
  }
  return found;
}

bool are_run_by(const Variants& variants, const std::vector<const Observation*>& devices) {
  bool does_any_apply = false;
  for (const Observation* seen : devices) {
    bool applies = false;
    for (const Target* target : variants) {
      if (!target->applies_to(*seen)) continue;
      if (!target->is_met_by(seen->inventory)) return false;
      applies = true;
    }
    const Target& any = *variants.front();
    if (!applies && !lacks_cards(any.expect.front().pattern, any.component, *seen)) return false;
    does_any_apply = does_any_apply || applies;
  }
  return does_any_apply;
}

}  // namespace

Baselines::Baselines(Database& database, const Fleet& fleet) : fleet_(fleet), pods_(fleet.pods().size()) {
  const auto reading = database.transaction(Transaction::Mode::read);
  for (const Baseline& entry : database.baselines()) {
    PodHistory& pod = pods_[entry.pod.index()];
    pod.settled_by.insert(entry.rollout);
    pod.settled[entry.component] = std::max(pod.settled[entry.component], entry.rollout);
  }
  for (const RolloutListing& listing : database.rollouts()) {
    if (!listing.state) continue;
    const Plan& plan = *(plans_[listing.id] = database.plan_of(listing.id));
    for (const PlannedPod& planned : plan.pods) {
      if (const auto pod = fleet.find_pod(planned.name)) pods_[pod->index()].planned.emplace(listing.id, &planned);
    }
    for (const std::string& name : plan.current) {
      if (const auto pod = fleet.find_pod(name)) pods_[pod->index()].current.insert(listing.id);
    }
  }
  note_touches(database.connection());
}

/// A pod that a plan found current may since have been changed, or taken back, by an earlier rollout.
void Baselines::note_touches(Connection& connection) {
  auto rows = connection.query(
      "SELECT rollout, position, since FROM rollout_pods WHERE touched = 1 ORDER BY rollout, position");
  for (PodRecord record; rows.next(record.rollout, record.position, record.since);) {
    const auto pod = fleet_.find_pod(plans_.at(record.rollout)->pods.at(record.position).name);
    if (!pod) continue;
    pods_[pod->index()].touched_by.insert(record.rollout);
    std::erase_if(pods_[pod->index()].current,
                  [&](RolloutId later) { return record.rollout < later && record.since > plans_.at(later)->created; });
  }
}

std::optional<BaselinePart> Baselines::settled(const PodHistory& pod, const std::string& platform,
                                               const std::string& component) const {
  std::set<RolloutId> rollouts = pod.current;
  if (const auto latest = pod.settled.find(component); latest != pod.settled.end()) rollouts.insert(latest->second);
  for (const RolloutId rollout : std::views::reverse(rollouts)) {
    Variants variants = variants_in(plans_.at(rollout)->targets, platform, component);
    if (!variants.empty()) return BaselinePart{std::move(variants), rollout};
  }
  return std::nullopt;
}

std::optional<BaselinePart> Baselines::found_with(const PodHistory& pod, const std::string& platform,
                                                  const std::string& component) const {
  for (const auto& [rollout, planned] : std::views::reverse(pod.planned)) {
    if (planned->platform != platform) continue;
    Variants variants = ways_back(*plans_.at(rollout), *planned, component);
    if (!variants.empty()) return BaselinePart{std::move(variants), rollout, true};
  }
  return std::nullopt;
}

std::vector<BaselinePart> Baselines::parts_of(PodId pod, const Profile& profile) const {
  std::vector<BaselinePart> parts;
  for (const Component& component : profile.components) {
    auto part = settled(pods_[pod.index()], profile.name, component.name);
    if (!part) part = found_with(pods_[pod.index()], profile.name, component.name);
    if (part) parts.push_back(std::move(*part));
  }
  return parts;
}

PodBaseline Baselines::of(PodId pod, const Profile& profile, const Release& fallback) const {
  const PodHistory& history = pods_[pod.index()];
  PodBaseline baseline{.rollouts = history.settled_by};
  for (const Component& component : profile.components) {
    Variants variants = settled(history, profile.name, component.name).value_or(BaselinePart{}).targets;
    if (variants.empty()) variants = variants_in(fallback.targets, profile.name, component.name);
    if (variants.empty()) variants = found_with(history, profile.name, component.name).value_or(BaselinePart{}).targets;
    for (const Target* target : variants) baseline.targets.push_back(*target);
  }
  return baseline;
}

std::shared_ptr<const Rules> Baselines::rules_of(std::span<const PodId> pods) const {
  Profiles profiles;
  std::set<RolloutId> rollouts;
  for (const PodId pod : pods) {
    const PodHistory& history = pods_[pod.index()];
    // A pod that failed after a one-way step has taken it all the same.
    rollouts.insert(history.touched_by.begin(), history.touched_by.end());
    std::set<RolloutId> candidates = history.current;
    for (const auto& [rollout, planned] : history.planned) candidates.insert(rollout);
    // The latest first, since a profile may have gained components.
    for (const RolloutId rollout : std::views::reverse(candidates)) {
      const Profiles& frozen = plans_.at(rollout)->profiles;
      const auto profile = frozen.find(fleet_[pod].platform);
      if (profile == frozen.end()) continue;
      profiles.insert(*profile);
      for (const BaselinePart& part : parts_of(pod, *profile->second)) rollouts.insert(part.rollout);
      break;
    }
  }
  std::shared_ptr<const Rules> rules;
  for (const RolloutId rollout : rollouts) rules = rules_for(profiles, rules.get(), plans_.at(rollout)->rules.get());
  return rules;
}

std::vector<Target> Baselines::known_targets(const std::string& platform, const std::string& component,
                                             const std::vector<const Observation*>& running) const {
  for (const auto& [rollout, plan] : std::views::reverse(plans_)) {
    for (const auto* targets : {&plan->targets, &plan->previous}) {
      std::map<std::string, Variants> by_release;
      for (const Target* target : variants_in(*targets, platform, component)) {
        Variants& variants = by_release[target->release];
        // A stepping stone may be a way back as well.
        if (std::ranges::count(variants, target->match, &Target::match) == 0) variants.push_back(target);
      }
      for (const auto& [release, variants] : by_release) {
        if (!are_run_by(variants, running)) continue;
        std::vector<Target> known;
        known.reserve(variants.size());
        for (const Target* target : variants) known.push_back(*target);
        return known;
      }
    }
  }
  return {};
}

}  // namespace podwave::db
