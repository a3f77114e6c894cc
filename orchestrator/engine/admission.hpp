#pragma once

#include <map>

#include "orchestrator/engine/ledger.hpp"
#include "orchestrator/engine/rollout.hpp"

namespace podwave {

using Rollouts = std::map<RolloutId, Rollout>;

/// Decides whose turn it is, and can say why it is not another's. Recovery never asks: its pod is already down.
class Admission {
 public:
  Admission(const Ledger& ledger, const Rollouts& rollouts) : ledger_(ledger), rollouts_(rollouts) {}

  /// Positions in the rollout's plan.
  [[nodiscard]] std::optional<std::size_t> next_to_drain(const Rollout& rollout) const;
  [[nodiscard]] std::optional<std::size_t> next_to_stage(const Rollout& rollout) const;

  /// For a pod that is pending or staged.
  [[nodiscard]] std::optional<Hold> hold_on(const Rollout& rollout, std::size_t position) const;
  /// The hold on the first of the rollout's pods that waits for its turn.
  [[nodiscard]] std::optional<Hold> first_hold(const Rollout& rollout) const;

 private:
  [[nodiscard]] std::optional<Hold> hold_on_staging(const Rollout& rollout, std::size_t wave) const;
  [[nodiscard]] std::optional<Hold> hold_by_others(const Rollout& rollout, Turn turn) const;

  const Ledger& ledger_;
  const Rollouts& rollouts_;
};

}  // namespace podwave
