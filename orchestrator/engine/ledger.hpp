#pragma once

#include <map>
#include <set>
#include <span>
#include <utility>

#include "orchestrator/engine/hold.hpp"
#include "orchestrator/records.hpp"
#include "plans/domains.hpp"

namespace podwave {

/// Who holds which pod, and which pods are down, across all of a site's rollouts.
class Ledger {
 public:
  Ledger(const Fleet& fleet, const SiteState& state);

  /// The limits of each of these hold for all.
  void obey(std::span<const Policy* const> policies);
  void set_held_by_others(std::span<const DeviceId> devices);

  /// One visit at a time works on a pod.
  [[nodiscard]] std::optional<VisitId> holder(PodId pod) const { return pods_[pod.index()].holder; }
  void set_holder(PodId pod, std::optional<VisitId> visit) { pods_[pod.index()].holder = visit; }

  /// `in_time` supposes that podwave has returned all the pods that it has out.
  enum class When { now, in_time };
  /// A domain whose limit would be broken by taking all of these pods, or null.
  [[nodiscard]] const Domain* obstacle(std::span<const PodId> pods, When when) const;
  [[nodiscard]] std::optional<Hold> hold_on_taking(PodId pod) const;
  /// The domains that may have more room than when this was last asked. After `obey`, all are new.
  std::vector<const Domain*> take_eased() { return std::exchange(eased_, {}); }
  /// Those that are down, and that podwave cannot bring back.
  [[nodiscard]] const std::set<PodId>& broken() const { return broken_; }
  void take(PodId pod);
  void give_back(PodId pod);
  /// The most pods that the site may have down, and how many more that is now.
  [[nodiscard]] std::size_t slots() const { return slots_; }
  [[nodiscard]] std::size_t free_slots() const;

  /// These two return whether anything changed.
  bool add(const Quarantine& quarantine);
  bool lift_quarantine(PodId pod, std::optional<DeviceId> device);
  [[nodiscard]] bool is_quarantined(PodId pod) const { return pods_[pod.index()].is_quarantined; }
  /// Neither quarantined nor marked as out of service in the fleet file.
  [[nodiscard]] bool is_usable(DeviceId device) const;
  [[nodiscard]] bool may_serve(DeviceId device) const {
    return is_usable(device) && !is_quarantined(fleet_[device].pod);
  }

  /// These return whether anything changed.
  bool add(const Restraint& restraint);
  bool lift(Restraint::Kind kind, PodId pod) { return restraints_.erase({pod, kind}) > 0; }
  [[nodiscard]] bool is_under(Restraint::Kind kind, PodId pod) const { return restraints_.contains({pod, kind}); }
  [[nodiscard]] std::optional<Hold> hold_by_operator(PodId pod) const;

  /// Returns whether it is news.
  bool add(const Baseline& baseline);
  [[nodiscard]] std::set<RolloutId> baseline_of(PodId pod) const;
  void drop_baselines(PodId pod, RolloutId rollout);
  /// A later rollout has settled one of the components that this one did.
  [[nodiscard]] bool is_overtaken(PodId pod, RolloutId rollout) const;
  /// The pod's components that a later rollout than this one has settled.
  [[nodiscard]] std::set<std::string> superseded(PodId pod, RolloutId rollout) const;

 private:
  struct Tally {
    std::size_t pods = 0;
    std::size_t gpus = 0;
  };
  struct Account {
    Domain domain;
    Tally down;
    /// Those among them that podwave cannot bring back.
    Tally broken;
  };
  struct PodEntry {
    std::optional<VisitId> holder;
    std::size_t gpus = 0;
    std::vector<std::size_t> accounts;
    bool is_taken = false;
    bool is_broken = false;
    bool is_quarantined = false;
    std::map<std::string, std::set<RolloutId>> baselines;
  };

  template <class Edit>
  void edit(PodId pod, Edit change);
  void book(const PodEntry& pod, int sign);
  void note_health(PodId pod);
  [[nodiscard]] bool is_broken(PodId pod) const;
  [[nodiscard]] const Account* first_overdrawn(std::span<const PodId> pods, When when) const;

  const Fleet& fleet_;
  std::vector<PodEntry> pods_;
  /// The first is the whole site's.
  std::vector<Account> accounts_;
  std::vector<const Domain*> eased_;
  std::set<PodId> broken_;
  std::size_t slots_ = 0;
  Share min_healthy_gpus_;
  std::set<DeviceId> quarantined_devices_;
  std::set<DeviceId> held_by_others_;
  std::map<std::pair<PodId, Restraint::Kind>, Restraint> restraints_;
};

}  // namespace podwave
