#include "plans/planner/change_book.hpp"

#include <fmt/core.h>

#include "plans/bans.hpp"

namespace podwave {

Result<std::vector<std::vector<ChangeId>>, std::string> ChangeBook::enter(const Profile& profile,
                                                                          std::vector<Traveller> pod) {
  if (auto problem = find_way(Terrain{plan_, profile}, pod)) return std::move(*problem);
  std::vector<std::vector<ChangeId>> changes;
  changes.reserve(pod.size());
  for (Traveller& device : pod) {
    std::vector<ChangeId>& own = changes.emplace_back();
    own.reserve(device.moves.size());
    for (Move& move : device.moves) {
      if (const auto cause = why_banned(plan_.policy, move.installs()))
        return fmt::format("{}{}", *cause, move.stone != nullptr ? ", which is a stepping stone" : "");
      own.push_back(enter(std::move(move)));
    }
  }
  return changes;
}

ChangeId ChangeBook::enter(Move move) {
  Change change{.target = static_cast<std::size_t>(move.goal - plan_.targets.data()),
                .found = std::move(move.found),
                .leg = move.leg,
                .keeps_up_with_firmware = move.keeps_up_with_firmware,
                .dead_end = std::move(move.dead_end)};
  if (move.stone != nullptr) {
    change.stone = freeze(*move.stone);
    // Its own release may allow a downgrade, which the way up must not force.
    plan_.previous[*change.stone].downgrade = move.goal->downgrade;
  }
  // Only an update is ever undone.
  if (move.way_back != nullptr && plan_.is_update()) {
    change.dead_end = why_banned(plan_.policy, *move.way_back).value_or("");
    if (change.dead_end.empty()) change.way_back = freeze(*move.way_back);
  }
  const auto [entry, is_new] = ids_.emplace(change, ChangeId{plan_.changes.size()});
  if (is_new) plan_.changes.push_back(std::move(change));
  return entry->second;
}

std::size_t ChangeBook::freeze(const Target& old) {
  const auto [entry, is_new] = frozen_.emplace(&old, plan_.previous.size());
  if (is_new) plan_.previous.push_back(old);
  return entry->second;
}

}  // namespace podwave
