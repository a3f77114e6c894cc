#pragma once

#include "db/connection.hpp"
#include "plans/release.hpp"

// What podwave has begun to install on a device since it was last read. A sighting keeps a list of those as a short
// text, the same for thousands of devices.
namespace podwave::db {

struct Install {
  RolloutId rollout;
  bool is_rollback = false;
  /// Only its component and its expectations.
  Target target;
  /// As it stands in a list.
  std::string word;
};

/// Adds the step to its device's list, if it is an install.
void note_effect(Connection& connection, VisitId visit, StepId step, Instant at);

class Installs {
 public:
  explicit Installs(Connection& connection) : connection_(connection) {}

  /// Oldest first.
  const std::vector<Install>& in(const std::string& list);
  /// The list without those that the inventory shows, and without earlier ones of the same components.
  std::string still_unseen(const std::string& list, const Inventory& inventory);

 private:
  Connection& connection_;
  std::map<std::string, std::vector<Install>, std::less<>> known_;
};

}  // namespace podwave::db
