#pragma once

#include <memory>
#include <span>

#include "orchestrator/decision.hpp"
#include "orchestrator/engine/hold.hpp"

namespace podwave {

/// Makes every decision of one site. It has no I/O and no clock, and routes between its parts without rules of its own.
class Engine {
 public:
  /// Throws InputError if an unfinished rollout does not fit the fleet.
  Engine(const Fleet& fleet, SiteState state);
  ~Engine();

  /// The decision points into plans that the engine keeps for as long as it lives.
  Decision step(std::span<const Input> inputs, Instant now);
  /// Nothing will happen by itself, and no rollout expects a person at any moment.
  [[nodiscard]] bool is_at_rest() const;
  /// Nothing will happen by itself.
  [[nodiscard]] bool is_idle() const;

  /// What a pod is waiting for in a rollout. Nothing, if the rollout has ended or has nothing left to do there.
  [[nodiscard]] std::vector<Hold> holds(RolloutId rollout, PodId pod, Instant now) const;
  /// What keeps the rollout from taking its next pod.
  [[nodiscard]] std::optional<Hold> hold(RolloutId rollout, Instant now) const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace podwave
