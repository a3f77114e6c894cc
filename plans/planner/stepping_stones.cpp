#include "plans/planner/stepping_stones.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/planner/way_states.hpp"

namespace podwave {
namespace {

using Stones = std::vector<const Target*>;

bool are_alike(const Target* one, const Target* other) {
  return one->wanted_versions() == other->wanted_versions();
}

/// "1.0 and 1.1", as `Target::running_versions` writes several.
std::set<std::string> versions_in(std::string_view found) {
  constexpr std::string_view separator = " and ";
  std::set<std::string> versions;
  for (std::size_t end = found.find(separator); end != std::string_view::npos; end = found.find(separator)) {
    versions.emplace(found.substr(0, end));
    found.remove_prefix(end + separator.size());
  }
  versions.emplace(found);
  return versions;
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
    auto up = ladder_from(seen_.inventory, true);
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

  [[nodiscard]] Result<Stones, std::string> ladder_from(Inventory inventory, bool is_start) const {
    Stones ladder;
    for (;; is_start = false) {
      const auto rungs = rungs_from(inventory, is_start);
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

  [[nodiscard]] Result<std::vector<Rung>, std::string> rungs_from(const Inventory& inventory, bool is_start) const {
    std::vector<Rung> rungs;
    std::string problem;
    terrain_.for_each<SteppingStone>([&](const Rule& rule, const SteppingStone& kind) {
      if (kind.from.component != goal_.component) return;
      const Truth applies = runs_any(kind.from, inventory, &goal_);
      if (applies == Truth::no || (applies == Truth::unknown && !is_start)) return;
      // A repair takes the stone if it cannot tell.
      if (applies == Truth::unknown && terrain_.needs_proof())
        problem = fmt::format("it is not known what {} runs, and {}", kind.from.entry, describe(rule));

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

/// Closes the way back of each move that a rule says so of. Returns why the way itself cannot be gone. `states` has
/// what the device runs before each move, and after the last.
std::optional<std::string> heed_one_ways(const Terrain& terrain, std::span<const Inventory> states,
                                         std::span<Move> moves) {
  const Target* goal = moves.front().goal;
  std::optional<std::string> bar;
  terrain.for_each<OneWay>([&](const Rule& rule, const OneWay& kind) {
    if (kind.to.component != goal->component) return;
    const VersionTest earlier{kind.to.component, kind.to.entry, kind.from};
    const auto is_beyond = [&](std::size_t state) { return runs_any(kind.to, states[state], goal); };
    // A stepping stone in between opens no way round the rule.
    const auto any_is_earlier = [&](std::span<const Inventory> some, Truth least) {
      return std::ranges::any_of(some, [&](const Inventory& state) { return runs_any(earlier, state, goal) >= least; });
    };
    for (std::size_t from = 0; from < moves.size(); ++from) {
      const bool enters = is_beyond(from + 1) != Truth::no && is_beyond(from) != Truth::yes;
      if (enters && (kind.from.empty() || any_is_earlier(states.first(from + 1), Truth::unknown))) {
        moves[from].way_back = nullptr;
        moves[from].dead_end = describe(rule);
      }
      // A repair that cannot tell would either skip the stone or force it over the one-way step.
      if (is_beyond(from) == Truth::unknown && moves[from].stone != nullptr && is_beyond(from + 1) == Truth::no &&
          is_beyond(moves.size()) == Truth::yes)
        bar =
            fmt::format("it is not known whether {} needs its stepping stone, and {}", goal->component, describe(rule));
      const bool leaves = is_beyond(from) == Truth::yes && is_beyond(from + 1) == Truth::no;
      if (leaves && (kind.from.empty() ? terrain.purpose == Purpose::rollback
                                       : any_is_earlier(states.subspan(from + 1), Truth::yes)))
        bar = describe(rule);
    }
  });
  return bar;
}

}  // namespace

Rules one_ways_taken(const Plan& plan) {
  Rules taken;
  if (!plan.rules) return taken;
  for (const Rule& rule : plan.rules->all) {
    const auto* one_way = std::get_if<OneWay>(&rule.kind);
    if (one_way == nullptr || !one_way->from.empty()) continue;
    std::set<std::string> left;
    for (std::size_t index = 0; index < plan.changes.size(); ++index) {
      const Target& target = plan.target_of(ChangeId{index});
      if (target.platform != rule.platform || plan.changes[index].dead_end != describe(rule)) continue;
      for (std::size_t item = 0; item < target.expect.size(); ++item) {
        const std::string& pattern = target.expect[item].pattern;
        if (matches_pattern(one_way->to.entry, pattern) || matches_pattern(pattern, one_way->to.entry))
          left.merge(versions_in(plan.changes[index].found[item]));
      }
    }
    if (!left.empty())
      taken.all.push_back({rule.platform, OneWay{one_way->to, {left.begin(), left.end()}}, rule.because, rule.place});
  }
  return taken;
}

Result<std::vector<Move>, std::string> lay_stones(const Terrain& terrain, const Observation& seen, const Move& direct) {
  auto stones = StoneLayer{terrain, seen, *direct.goal}.run();
  if (!stones) return stones.error();
  stones->push_back(nullptr);
  std::vector<Move> moves;
  std::vector<Inventory> states{seen.inventory};
  for (const Target* stone : *stones) {
    Move move{.goal = direct.goal, .way_back = moves.empty() ? direct.way_back : moves.back().stone, .stone = stone};
    move.found = move.installs().running_versions(states.back());
    states.push_back(after(terrain, move.installs(), states.back()));
    moves.push_back(std::move(move));
  }
  if (auto bar = heed_one_ways(terrain, states, moves)) return std::move(*bar);
  return moves;
}

}  // namespace podwave
