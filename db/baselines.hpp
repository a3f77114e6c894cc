#pragma once

#include "db/database.hpp"
#include "plans/planner/quarantine_plans.hpp"

namespace podwave::db {

/// What one component of a pod should run.
struct BaselinePart {
  /// Its variants, all of one release. Never empty. They live as long as the database.
  std::vector<const Target*> targets;
  RolloutId rollout;
  /// The pod did not come through that rollout, which found it with this.
  bool was_found = false;
};

/// Works out from the history what pods should run.
class Baselines {
 public:
  /// Reads every plan once, so that asking about a pod costs nothing that grows with the fleet.
  Baselines(Database& database, const Fleet& fleet);

  /// For each component: what the latest rollout that reached the pod, or found it current, gave it; else what the pod
  /// was found with by a rollout that it did not come through. A component with neither is left out.
  [[nodiscard]] std::vector<BaselinePart> parts_of(PodId pod, const Profile& profile) const;
  /// The same, with what `fallback` has ahead of what the pod was found with.
  [[nodiscard]] PodBaseline of(PodId pod, const Profile& profile, const Release& fallback) const;
  /// All variants of the component in the latest release in the history that these devices run. Empty if there is none.
  [[nodiscard]] std::vector<Target> known_targets(const std::string& platform, const std::string& component,
                                                  const std::vector<const Observation*>& running) const;
  /// Those of the rollouts that made these pods' baselines or touched them, for the pods' platforms. Null if none.
  [[nodiscard]] std::shared_ptr<const Rules> rules_of(std::span<const PodId> pods) const;
  /// Of the rollouts that have begun.
  [[nodiscard]] const std::map<RolloutId, std::shared_ptr<const Plan>>& plans() const { return plans_; }

 private:
  struct PodHistory {
    /// By component: the latest rollout that came through.
    std::map<std::string, RolloutId> settled;
    std::set<RolloutId> settled_by;
    std::set<RolloutId> touched_by;
    std::map<RolloutId, const PlannedPod*> planned;
    /// The rollouts whose plans found it running their release.
    std::set<RolloutId> current;
  };

  void note_touches(Connection& connection);
  [[nodiscard]] std::optional<BaselinePart> settled(const PodHistory& pod, const std::string& platform,
                                                    const std::string& component) const;
  [[nodiscard]] std::optional<BaselinePart> found_with(const PodHistory& pod, const std::string& platform,
                                                       const std::string& component) const;

  const Fleet& fleet_;
  std::map<RolloutId, std::shared_ptr<const Plan>> plans_;
  std::vector<PodHistory> pods_;
};

}  // namespace podwave::db
