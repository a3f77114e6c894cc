#pragma once

#include <map>

#include "orchestrator/engine/ledger.hpp"
#include "orchestrator/engine/outlook.hpp"
#include "orchestrator/engine/power_grid.hpp"
#include "orchestrator/engine/rollout.hpp"

namespace podwave {

using Rollouts = std::map<RolloutId, Rollout>;

/// Decides whose turn it is, and can say why it is not another's. A pod that is down already never asks.
/// Pods are given by their positions in the rollout's plan. admission.cpp has staging and the reasons for waiting;
/// admission_draining.cpp the choice of pods to drain; admission_recall.cpp that of pods to take back.
class Admission {
 public:
  Admission(const Ledger& ledger, const PowerGrid& grid, const Outlook& outlook, const Rollouts& rollouts,
            const Instant& now)
      : ledger_(ledger), grid_(grid), outlook_(outlook), rollouts_(rollouts), now_(now) {}

  struct Choice {
    /// To be drained together.
    std::vector<std::size_t> pods;
    /// Pods of later waves among those, each with the pod of the open wave whose place it takes.
    std::vector<std::pair<std::size_t, std::size_t>> trades;
    /// Instead: a pod whose visit must give way first.
    std::optional<PodId> displaced;
    /// A pod with a claim waits for slots, so those that free are not for lesser claims.
    bool is_saving = false;

    explicit operator bool() const { return !pods.empty() || displaced; }
  };
  [[nodiscard]] Choice next_to_drain(Rollout& rollout) const;
  [[nodiscard]] std::optional<std::size_t> next_to_stage(const Rollout& rollout) const;
  /// Pods that other rollouts have only staged, and that this one has the better claim to.
  [[nodiscard]] std::vector<PodId> pods_to_reclaim(const Rollout& rollout) const;

  /// A recall keeps to the limits and to operators' holds, but to no wave, pause or calendar.
  [[nodiscard]] std::optional<std::size_t> next_to_recall(const Rollout& rollout) const;
  [[nodiscard]] std::optional<Hold> hold_on_recall(const Rollout& rollout, std::size_t position) const;
  /// Whether some recalled pod will get its turn with no person's help.
  [[nodiscard]] bool can_recall_in_time(const Rollout& rollout) const;

  /// For a pod that is pending or staged.
  [[nodiscard]] Hold hold_on(const Rollout& rollout, std::size_t position) const;
  /// The hold on the first of the rollout's pods that waits for its turn.
  [[nodiscard]] std::optional<Hold> first_hold(const Rollout& rollout) const;
  /// What stalls the rollout, if all that its open wave waits for is of that kind. While the site is not still, only a
  /// limit that podwave cannot free is.
  [[nodiscard]] std::optional<Hold> stall(const Rollout& rollout, bool is_site_still) const;

 private:
  [[nodiscard]] std::optional<Hold> hold_on_staging(const Rollout& rollout, std::size_t wave) const;
  [[nodiscard]] std::optional<Hold> hold_by_others(const Rollout& rollout, Turn turn) const;
  [[nodiscard]] std::optional<Hold> hold_on_draining(const Rollout& rollout, std::size_t position) const;
  /// All that keeps a staged pod from going by itself, but for its wave and the limits.
  [[nodiscard]] std::optional<Hold> own_hold(const Rollout& rollout, std::size_t position) const;
  [[nodiscard]] std::optional<Hold> hold_for_scheduler() const;
  [[nodiscard]] std::optional<Hold> hold_for_jobs(const Rollout& rollout, std::size_t position) const;
  [[nodiscard]] std::optional<Hold> hold_for_window(const Rollout& rollout, std::size_t position) const;

  [[nodiscard]] std::optional<std::size_t> first_with_room(Rollout& rollout) const;
  [[nodiscard]] Choice best_claim(const Rollout& rollout) const;
  [[nodiscard]] bool heeds_jobs(const Rollout& rollout) const;
  [[nodiscard]] Instant free_at(const Rollout& rollout, std::size_t position) const;
  [[nodiscard]] bool is_due(PodId pod) const { return outlook_.free_at(pod) <= now_ + drain_lead; }
  [[nodiscard]] std::vector<std::size_t> with_mates(const Rollout& rollout, std::size_t position) const;
  [[nodiscard]] std::vector<std::size_t> latest_free_first(const Rollout& rollout) const;
  [[nodiscard]] Choice seat(const Rollout& rollout, std::vector<std::size_t> pods,
                            std::vector<std::size_t> movable) const;
  [[nodiscard]] std::optional<PodId> pod_to_displace(const Rollout& rollout, PodId claimant, const Domain& full) const;

  const Ledger& ledger_;
  const PowerGrid& grid_;
  const Outlook& outlook_;
  const Rollouts& rollouts_;
  const Instant& now_;
};

}  // namespace podwave
