#pragma once

#include "plans/planner/way.hpp"

namespace podwave {

/// Writes moves into a plan as changes, each once, with the stepping stones and the ways back that they need.
class ChangeBook {
 public:
  explicit ChangeBook(Plan& plan) : plan_(plan) {}

  /// Finds the pod's way under the plan's rules and bans. Returns each device's changes, or why there is no way. The
  /// goals are among the plan's targets.
  Result<std::vector<std::vector<ChangeId>>, std::string> enter(const Profile& profile, std::vector<Traveller> pod);
  ChangeId enter(Move move);
  [[nodiscard]] bool has_way_back(const Target& old) const { return frozen_.contains(&old); }

 private:
  std::size_t freeze(const Target& old);

  Plan& plan_;
  std::map<Change, ChangeId> ids_;
  std::map<const Target*, std::size_t> frozen_;
};

}  // namespace podwave
