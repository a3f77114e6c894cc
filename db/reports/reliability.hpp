#pragma once

#include "db/history.hpp"
#include "db/reports/rates.hpp"

namespace podwave::db {

/// Interruptions and GPU-hours in service, over the times for which the site's records of interruptions are whole.
struct Reliability {
  /// In the order in which the releases first served. An empty name is what pods ran before any rollout reached them.
  std::vector<std::pair<std::string, Tally>> by_release;
  /// Of the pods that one rollout updated: on what each ran before, and on the rollout's release until it left that.
  Tally before;
  Tally after;
};

Reliability find_reliability(History& history, RolloutId rollout);

}  // namespace podwave::db
