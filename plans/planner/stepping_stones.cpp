#include "plans/planner/stepping_stones.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/planner/way_states.hpp"

namespace podwave {
namespace {

using Stones = std::vector<const Target*>;

bool are_alike(const Target* one, const Target* other) {
  return one->wanted_versions() == other->wanted_versions();
}

/// The stones of one device's way to one goal.
class StoneLayer {
 public:
  StoneLayer(const Terrain& terrain, const Observation& seen, const Target& goal)
      : terrain_(terrain), seen_(seen), goal_(goal) {}

  /// Versions have no order, so the rules are read as a tree whose root is all that they do not name. The way leads
  /// from the start towards the root until it meets the way from the goal, and down that.
  [[nodiscard]] Result<Stones, std::string> run() const {
    const Inventory at_goal = after(terrain_, goal_, seen_.inventory);
    auto up = ladder_from(seen_.inventory, terrain_.needs_proof());
    auto down = ladder_from(at_goal, false);
    if (!up) return up;
    if (!down) return down;
    while (!up->empty() && !down->empty() && are_alike(up->back(), down->back())) {
      up->pop_back();
      down->pop_back();
    }
    up->insert(up->end(), down->rbegin(), down->rend());
    std::erase_if(*up,
                  [&](const Target* stone) { return stone->is_met_by(seen_.inventory) || stone->is_met_by(at_goal); });
    return up;
  }

 private:
  struct Rung {
    const Rule* rule;
    const Target* stone;
  };

  [[nodiscard]] Result<Stones, std::string> ladder_from(Inventory inventory, bool needs_proof) const {
    Stones ladder;
    for (;; needs_proof = false) {
      const auto rungs = rungs_from(inventory, needs_proof);
      if (!rungs) return rungs.error();
      if (rungs->empty()) return ladder;
      const auto next =
          std::ranges::find_if(*rungs, [&](const Rung& rung) { return skips_none(rung, *rungs, inventory); });
      if (next == rungs->end()) {
        return fmt::format("two stepping stones apply, and neither leads to the other: {}, and {}",
                           describe(*rungs->front().rule), describe(*rungs->back().rule));
      }
      if (std::ranges::count(ladder, next->stone) > 0)
        return "stepping stones lead in a circle: " + describe(*next->rule);
      ladder.push_back(next->stone);
      inventory = after(terrain_, *next->stone, std::move(inventory));
    }
  }

  [[nodiscard]] Result<std::vector<Rung>, std::string> rungs_from(const Inventory& inventory, bool needs_proof) const {
    std::vector<Rung> rungs;
    std::string problem;
    terrain_.for_each<SteppingStone>([&](const Rule& rule, const SteppingStone& kind) {
      if (kind.from.component != goal_.component) return;
      const Truth applies = runs_any(kind.from, inventory, &goal_);
      if (applies == Truth::unknown && needs_proof)
        problem = fmt::format("it is not known what {} runs, and {}", kind.from.entry, describe(rule));
      if (applies != Truth::yes) return;
      const auto stone = std::ranges::find_if(
          kind.via, [&](const Target& one) { return is_for_same_part(one, goal_) && one.applies_to(seen_); });
      if (stone == kind.via.end()) {
        problem = fmt::format("{}, which has no variant for this hardware", describe(rule));
      } else {
        rungs.push_back({&rule, &*stone});
      }
    });
    if (!problem.empty()) return problem;
    return rungs;
  }

  /// Whether every other rule that applies is met by this stone, or still applies on it.
  [[nodiscard]] bool skips_none(const Rung& rung, const std::vector<Rung>& all, const Inventory& inventory) const {
    const Inventory there = after(terrain_, *rung.stone, inventory);
    return std::ranges::all_of(all, [&](const Rung& other) {
      return are_alike(rung.stone, other.stone) ||
             runs_any(std::get<SteppingStone>(other.rule->kind).from, there, &goal_) == Truth::yes;
    });
  }

  const Terrain& terrain_;
  const Observation& seen_;
  const Target& goal_;
};

/// Closes the move's way back if a rule says so. Returns why the move itself cannot be made.
std::optional<std::string> heed_one_ways(const Terrain& terrain, const Inventory& from, const Inventory& to,
                                         Move& move) {
  std::optional<std::string> bar;
  terrain.for_each<OneWay>([&](const Rule& rule, const OneWay& kind) {
    if (kind.to.component != move.goal->component) return;
    const VersionTest earlier{kind.to.component, kind.to.entry, kind.from};
    const auto on = [&](const VersionTest& test, const Inventory& where) { return runs_any(test, where, move.goal); };
    const bool enters = on(kind.to, to) != Truth::no && on(kind.to, from) != Truth::yes;
    if (enters && (kind.from.empty() || on(earlier, from) != Truth::no)) {
      move.way_back = nullptr;
      move.dead_end = describe(rule);
    }
    const bool leaves = on(kind.to, from) == Truth::yes && on(kind.to, to) == Truth::no;
    if (leaves && (kind.from.empty() ? terrain.purpose == Purpose::rollback : on(earlier, to) == Truth::yes))
      bar = describe(rule);
  });
  return bar;
}

}  // namespace

Result<std::vector<Move>, std::string> lay_stones(const Terrain& terrain, const Observation& seen, const Move& direct) {
  auto stones = StoneLayer{terrain, seen, *direct.goal}.run();
  if (!stones) return stones.error();
  stones->push_back(nullptr);
  std::vector<Move> moves;
  Inventory inventory = seen.inventory;
  for (const Target* stone : *stones) {
    Move move{.goal = direct.goal, .way_back = moves.empty() ? direct.way_back : moves.back().stone, .stone = stone};
    move.found = move.installs().running_versions(inventory);
    Inventory next = after(terrain, move.installs(), inventory);
    if (auto bar = heed_one_ways(terrain, inventory, next, move)) return std::move(*bar);
    inventory = std::move(next);
    moves.push_back(std::move(move));
  }
  return moves;
}

}  // namespace podwave
