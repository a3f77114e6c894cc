#pragma once

#include <functional>

#include "db/database.hpp"
#include "plans/planner/quarantine_plans.hpp"

namespace podwave::db {

/// Works out from the history what pods should run.
class Baselines {
 public:
  Baselines(Database& database, const Fleet& fleet)
      : database_(database), fleet_(fleet), settled_(database.baselines()) {}

  /// For each component: what the latest rollout that reached the pod gave it; else what `fallback` has; else what
  /// the pod was found with by a rollout that it did not come through. A component with none of these is left out.
  PodBaseline of(PodId pod, const Profile& profile, const Release& fallback);
  /// A target of any release in the history that all of these run, or null.
  const Target* known_target(const std::string& platform, const std::string& component,
                             const std::vector<const Inventory*>& running);

 private:
  std::vector<const Target*> found_with(PodId pod, const std::string& component);
  /// The first for which `look` finds one, the latest rollout first.
  const Target* search(const std::function<const Target*(const Plan&)>& look);

  Database& database_;
  const Fleet& fleet_;
  std::vector<Baseline> settled_;
};

}  // namespace podwave::db
