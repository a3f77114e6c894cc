#pragma once

#include <set>
#include <span>

#include "orchestrator/engine/hold.hpp"
#include "orchestrator/records.hpp"

namespace podwave {

/// Who holds which pod, and which pods are down, across all of a site's rollouts.
class Ledger {
 public:
  Ledger(const Fleet& fleet, std::span<const Quarantine> quarantines);

  /// The strictest of these holds for all.
  void obey(std::span<const Policy* const> policies);

  /// One visit at a time works on a pod.
  [[nodiscard]] std::optional<VisitId> holder(PodId pod) const { return holders_[pod.index()]; }
  void set_holder(PodId pod, std::optional<VisitId> visit) { holders_[pod.index()] = visit; }

  [[nodiscard]] std::optional<Hold> hold_on_taking(PodId pod) const;
  void take(PodId pod);
  void give_back(PodId pod);
  [[nodiscard]] std::size_t slots() const { return slots_; }

  void add(const Quarantine& quarantine);
  [[nodiscard]] bool is_quarantined(PodId pod) const { return quarantined_pods_.contains(pod); }
  /// Neither quarantined nor marked as out of service in the fleet file.
  [[nodiscard]] bool is_usable(DeviceId device) const;

 private:
  void recount(PodId pod);

  const Fleet& fleet_;
  std::size_t slots_ = 0;
  Share min_healthy_gpus_;
  std::vector<std::optional<VisitId>> holders_;
  std::set<PodId> taken_;
  std::set<PodId> down_;
  std::set<PodId> quarantined_pods_;
  std::set<DeviceId> quarantined_devices_;
};

}  // namespace podwave
