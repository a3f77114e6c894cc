#include "cli/campus/absent_members.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "db/campus/members.hpp"

namespace podwave::cli {

std::map<std::string, std::vector<Hold>> holds_for_absent_members(db::Connection& connection, const Fleet& fleet) {
  std::map<std::string, std::vector<Hold>> holds;
  if (!connection.location().is_server()) return holds;
  const std::vector<db::Member> members = db::read_members(connection);
  for (const db::DoubtfulAction& action : db::read_doubtful_actions(connection)) {
    const auto owner = std::ranges::find(members, action.owner, &db::Member::id);
    if (owner == members.end()) continue;
    std::vector<Hold>& own = holds[action.pod];
    const std::string reason = fmt::format("word from {}, which may still send {}", owner->title(), action.step);
    auto alike = std::ranges::find(own, reason, &Hold::reason);
    if (alike == own.end()) {
      alike = own.insert(own.end(), {.reason = reason,
                                     .since = fleet.clock.now() - owner->silent_for * fleet.clock.speed,
                                     .command = fmt::format("podwave fence {}", owner->id.index())});
    }
    if (const auto device = fleet.find_device(action.device)) alike->devices.push_back(*device);
  }
  for (const auto& [pod, area] : db::read_pods_without_worker(connection))
    holds[pod].push_back({.reason = "a worker for " + area, .command = "podwave worker --label " + area});
  return holds;
}

}  // namespace podwave::cli
