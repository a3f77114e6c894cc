#include "orchestrator/engine/ledger.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {

Ledger::Ledger(const Fleet& fleet, const SiteState& state) : fleet_(fleet), pods_(fleet.pods().size()) {
  for (std::size_t index = 0; index < pods_.size(); ++index) pods_[index].gpus = fleet.gpus(PodId{index});
  for (const Quarantine& quarantine : state.quarantines) add(quarantine);
  for (const Restraint& restraint : state.restraints) add(restraint);
  for (const Baseline& baseline : state.baselines) add(baseline);
  set_held_by_others(state.workload.held_by_others);
}

void Ledger::obey(std::span<const Policy* const> policies) {
  accounts_.clear();
  eased_.clear();
  slots_ = pods_.size();
  min_healthy_gpus_ = {};
  for (PodEntry& pod : pods_) pod.accounts.clear();
  for (const Policy* policy : policies) {
    const std::size_t site = accounts_.size();
    for (Domain& domain : domains_of(fleet_, *policy)) {
      for (const PodId pod : domain.pods) pods_[pod.index()].accounts.push_back(accounts_.size());
      accounts_.push_back({std::move(domain)});
    }
    slots_ = std::min(slots_, accounts_[site].domain.most_pods);
    min_healthy_gpus_.basis_points = std::max(min_healthy_gpus_.basis_points, policy->min_healthy_gpus.basis_points);
  }
  for (std::size_t index = 0; index < pods_.size(); ++index) {
    note_health(PodId{index});
    book(pods_[index], +1);
  }
}

template <class Edit>
void Ledger::edit(PodId pod, Edit change) {
  PodEntry& entry = pods_[pod.index()];
  book(entry, -1);
  const std::pair before{entry.is_taken, entry.is_broken};
  change(entry);
  note_health(pod);
  book(entry, +1);
  // A pod that breaks needs no slot of its own any more.
  if ((before.first && !entry.is_taken) || before.second != entry.is_broken) {
    for (const std::size_t account : entry.accounts) eased_.push_back(&accounts_[account].domain);
  }
}

void Ledger::note_health(PodId pod) {
  pods_[pod.index()].is_broken = is_broken(pod);
  if (pods_[pod.index()].is_broken) {
    broken_.insert(pod);
  } else {
    broken_.erase(pod);
  }
}

void Ledger::book(const PodEntry& pod, int sign) {
  const auto adjust = [&](Tally& tally) {
    tally = sign > 0 ? Tally{tally.pods + 1, tally.gpus + pod.gpus} : Tally{tally.pods - 1, tally.gpus - pod.gpus};
  };
  for (const std::size_t account : pod.accounts) {
    if (pod.is_taken || pod.is_broken) adjust(accounts_[account].down);
    if (pod.is_broken && !pod.is_taken) adjust(accounts_[account].broken);
  }
}

bool Ledger::is_broken(PodId pod) const {
  std::size_t serving = 0;
  for (const DeviceId device : fleet_[pod].devices) {
    if (is_usable(device) && !held_by_others_.contains(device))
      serving += static_cast<std::size_t>(fleet_[device].gpus);
  }
  return fleet_[pod].state == HardwareState::repair || is_quarantined(pod) ||
         serving < min_healthy_gpus_.of_rounded_up(pods_[pod.index()].gpus);
}

void Ledger::set_held_by_others(std::span<const DeviceId> devices) {
  const std::set<DeviceId> before = std::exchange(held_by_others_, {devices.begin(), devices.end()});
  std::vector<DeviceId> changed;
  std::ranges::set_symmetric_difference(before, held_by_others_, std::back_inserter(changed));
  for (const DeviceId device : changed) edit(fleet_[device].pod, [](PodEntry&) {});
}

const Ledger::Account* Ledger::first_overdrawn(std::span<const PodId> pods, When when) const {
  std::map<std::size_t, Tally> after;
  for (const PodId id : pods) {
    const PodEntry& pod = pods_[id.index()];
    for (const std::size_t index : pod.accounts) {
      const Account& account = accounts_[index];
      Tally& tally = after.try_emplace(index, when == When::now ? account.down : account.broken).first->second;
      // A pod that counts as down already may still have jobs, so it too is taken only within the limit.
      if (!pod.is_broken) tally = {tally.pods + 1, tally.gpus + pod.gpus};
      if (!account.domain.allows(tally.pods, tally.gpus)) return &account;
    }
  }
  return nullptr;
}

const Domain* Ledger::obstacle(std::span<const PodId> pods, When when) const {
  const Account* account = first_overdrawn(pods, when);
  return account == nullptr ? nullptr : &account->domain;
}

std::optional<Hold> Ledger::hold_on_taking(PodId pod) const {
  const Account* hopeless = first_overdrawn({&pod, 1}, When::in_time);
  const Account* full = hopeless != nullptr ? hopeless : first_overdrawn({&pod, 1}, When::now);
  if (full == nullptr) return std::nullopt;
  Hold hold{.reason = fmt::format("a slot: {} allows {}, and {} down", full->domain.name,
                                  count_of(full->domain.most_pods, "pod"),
                                  full->down.pods == 1 ? "1 is" : with_commas(full->down.pods) + " are"),
            .stall = hopeless != nullptr ? Hold::Stall::halts : Hold::Stall::pauses};
  if (full->broken.pods > 0) {
    hold.reason += fmt::format(" ({} in repair, quarantined, drained by others or short of GPUs)", full->broken.pods);
  }
  if (hopeless != nullptr) hold.command = "podwave amend --policy FILE";
  return hold;
}

std::size_t Ledger::free_slots() const {
  return accounts_.empty() ? slots_ : slots_ - std::min(slots_, accounts_.front().down.pods);
}

void Ledger::take(PodId pod) {
  edit(pod, [](PodEntry& entry) { entry.is_taken = true; });
}

void Ledger::give_back(PodId pod) {
  edit(pod, [](PodEntry& entry) { entry.is_taken = false; });
}

bool Ledger::add(const Quarantine& quarantine) {
  const bool is_new =
      quarantine.device ? quarantined_devices_.insert(*quarantine.device).second : !is_quarantined(quarantine.pod);
  edit(quarantine.pod, [&](PodEntry& entry) { entry.is_quarantined |= !quarantine.device; });
  return is_new;
}

bool Ledger::lift_quarantine(PodId pod, std::optional<DeviceId> device) {
  const bool was_there = device ? quarantined_devices_.erase(*device) > 0 : is_quarantined(pod);
  edit(pod, [&](PodEntry& entry) { entry.is_quarantined &= device.has_value(); });
  return was_there;
}

bool Ledger::is_usable(DeviceId device) const {
  return fleet_[device].state == HardwareState::active && !quarantined_devices_.contains(device);
}

bool Ledger::add(const Restraint& restraint) {
  return restraints_.try_emplace({restraint.pod, restraint.kind}, restraint).second;
}

std::optional<Hold> Ledger::hold_by_operator(PodId pod) const {
  for (const Restraint::Kind kind : {Restraint::Kind::stop, Restraint::Kind::hold}) {
    const auto found = restraints_.find({pod, kind});
    if (found == restraints_.end()) continue;
    return Hold{.reason = fmt::format("the end of a {} by {}", name_of(kind), found->second.origin),
                .since = found->second.since,
                .command = fmt::format("podwave {} --pod {}", kind == Restraint::Kind::stop ? "resume" : "unhold",
                                       fleet_[pod].name)};
  }
  return std::nullopt;
}

bool Ledger::add(const Baseline& baseline) {
  return pods_[baseline.pod.index()].baselines[baseline.component].insert(baseline.rollout).second;
}

std::set<RolloutId> Ledger::baseline_of(PodId pod) const {
  std::set<RolloutId> all;
  for (const auto& [component, rollouts] : pods_[pod.index()].baselines) all.insert(rollouts.begin(), rollouts.end());
  return all;
}

void Ledger::drop_baselines(PodId pod, RolloutId rollout) {
  for (auto& [component, rollouts] : pods_[pod.index()].baselines) rollouts.erase(rollout);
}

bool Ledger::is_overtaken(PodId pod, RolloutId rollout) const {
  return std::ranges::any_of(pods_[pod.index()].baselines, [&](const auto& entry) {
    return entry.second.contains(rollout) && *entry.second.rbegin() > rollout;
  });
}

std::set<std::string> Ledger::superseded(PodId pod, RolloutId rollout) const {
  std::set<std::string> components;
  for (const auto& [component, rollouts] : pods_[pod.index()].baselines) {
    if (rollouts.upper_bound(rollout) != rollouts.end()) components.insert(component);
  }
  return components;
}

}  // namespace podwave
