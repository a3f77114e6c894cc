#include "plans/planner/way_legs.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <numeric>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/planner/way_states.hpp"

namespace podwave {
namespace {

/// Each leg is a choice among the subsets of these.
constexpr std::size_t most_entangled_components = 12;
constexpr std::size_t most_reasons = 3;

std::size_t moves_left_after(const Traveller& device, const Move& move) {
  return static_cast<std::size_t>(std::count_if(&move + 1, device.moves.data() + device.moves.size(),
                                                [&](const Move& later) { return later.goal == move.goal; }));
}

/// A breadth-first search, backwards from the release, over how many moves each component still has before it. The
/// devices' ways end together, so one that needs no stepping stone rests while the others take theirs.
class LegSearch {
 public:
  LegSearch(const Terrain& terrain, std::span<Traveller> pod) : terrain_(terrain), pod_(pod), judge_(terrain, pod) {
    std::set<std::string_view> ruled;
    terrain.for_each<Precedence>([&](const Rule&, const Precedence& rule) { ruled.insert({rule.first, rule.then}); });
    terrain.for_each<Compatibility>([&](const Rule&, const Compatibility& rule) {
      for (const auto* tests : {&rule.when, &rule.needs}) {
        for (const VersionTest& test : *tests) ruled.insert(test.component);
      }
    });
    for (const Traveller& device : pod) {
      for (const Move& move : device.moves) {
        if (move.stone == nullptr && !ruled.contains(move.goal->component)) continue;
        if (!place_of(move.goal->component)) components_.push_back(move.goal->component);
        start_.resize(components_.size());
        std::size_t& moves = start_[*place_of(move.goal->component)];
        moves = std::max(moves, moves_left_after(device, move) + 1);
      }
    }
  }

  std::optional<std::string> run() {
    if (const auto breach = judge_.at_the_end()) return "at the end, " + *breach;
    if (components_.empty()) return std::nullopt;
    if (components_.size() > most_entangled_components) {
      return fmt::format("the rules tie more than {} changing components together; split the release",
                         most_entangled_components);
    }
    if (!search()) return explain();
    std::vector<Left> way;
    for (const Left* left = &start_; left != nullptr; left = next_.at(*left)) way.push_back(*left);
    set_legs(way);
    return std::nullopt;
  }

 private:
  /// By place in `components_`.
  using Left = std::vector<std::size_t>;

  [[nodiscard]] std::optional<std::size_t> place_of(std::string_view component) const {
    const auto found = std::ranges::find(components_, component);
    if (found == components_.end()) return std::nullopt;
    return static_cast<std::size_t>(found - components_.begin());
  }

  [[nodiscard]] bool is_made(const Traveller& device, const Move& move, const Left& left) const {
    const auto place = place_of(move.goal->component);
    if (!place) return std::ranges::max(left) == 0;
    return moves_left_after(device, move) >= left[*place];
  }

  bool search() {
    std::vector<unsigned> subsets((1U << components_.size()) - 1);
    std::iota(subsets.begin(), subsets.end(), 1U);
    std::ranges::stable_sort(subsets, std::greater{}, [](unsigned subset) { return std::popcount(subset); });
    std::deque<const Left*> open{&next_.emplace(Left(start_.size()), nullptr).first->first};
    for (; !open.empty(); open.pop_front()) {
      const Left& later = *open.front();
      for (const unsigned subset : subsets) {
        const auto earlier = undo(later, subset);
        if (!earlier || next_.contains(*earlier) || !keeps_order(*earlier, later) || !is_allowed(*earlier)) continue;
        open.push_back(&next_.emplace(*earlier, &later).first->first);
        if (*earlier == start_) return true;
      }
    }
    return false;
  }

  [[nodiscard]] std::optional<Left> undo(Left left, unsigned subset) const {
    for (std::size_t place = 0; place < left.size(); ++place) {
      if (((subset >> place) & 1U) != 0 && ++left[place] > start_[place]) return std::nullopt;
    }
    return left;
  }

  bool keeps_order(const Left& earlier, const Left& later) {
    bool keeps = true;
    terrain_.for_each<Precedence>([&](const Rule& rule, const Precedence& kind) {
      const auto first = place_of(order_of(terrain_, kind).first);
      const auto then = place_of(order_of(terrain_, kind).second);
      if (!first || !then || later[*then] == start_[*then] || earlier[*first] == 0) return;
      keeps = false;
      if (orders_met_.insert(&rule).second) reasons_.push_back(describe(rule));
    });
    return keeps;
  }

  bool is_allowed(const Left& left) {
    if (forbidden_.contains(left)) return false;
    const auto breach =
        judge_.on_the_way([&](std::size_t device, const Move& move) { return is_made(pod_[device], move, left); });
    if (!breach) return true;
    forbidden_.insert(left);
    if (std::ranges::count(reasons_, *breach) == 0) reasons_.push_back(*breach);
    return false;
  }

  std::string explain() {
    const std::size_t unsaid = reasons_.size() - std::min(reasons_.size(), most_reasons);
    reasons_.resize(reasons_.size() - unsaid);
    return fmt::format("every order breaks a rule: {}{}", join(reasons_, "; or "),
                       unsaid > 0 ? fmt::format("; and {} more", unsaid) : "");
  }

  void set_legs(const std::vector<Left>& way) {
    for (Traveller& device : pod_) {
      for (Move& move : device.moves) {
        const auto made = std::ranges::find_if(way, [&](const Left& left) { return is_made(device, move, left); });
        move.leg = static_cast<std::size_t>(made - way.begin()) - 1;
      }
    }
  }

  const Terrain& terrain_;
  std::span<Traveller> pod_;
  StateJudge judge_;
  /// Those that change, and that a rule or a stone may keep from the last leg.
  std::vector<std::string_view> components_;
  Left start_;
  /// For each state from which the release can be reached, the state after its next leg.
  std::map<Left, const Left*> next_;
  std::set<Left> forbidden_;
  std::set<const Rule*> orders_met_;
  std::vector<std::string> reasons_;
};

/// A rollback restores a leg's firmware before its software, unless the state in between is forbidden.
void keep_software_up(const Terrain& terrain, std::span<Traveller> pod) {
  const auto is_software = [&](const Move& move) { return terrain.profile.component(move.goal->component)->in_band; };
  std::set<std::size_t> legs;
  for (const Traveller& device : pod) {
    for (const Move& move : device.moves) {
      if (is_software(move)) legs.insert(move.leg);
    }
  }
  // An update meets that state on its way back, and the others on their way there.
  const bool software_is_ahead = terrain.purpose == Purpose::update;
  const StateJudge judge{terrain, pod};
  for (const std::size_t leg : legs) {
    const auto is_made = [&](std::size_t /*device*/, const Move& move) {
      return move.leg < leg || (move.leg == leg && is_software(move) == software_is_ahead);
    };
    if (!judge.on_the_way(is_made)) continue;
    for (Traveller& device : pod) {
      for (Move& move : device.moves) move.keeps_up_with_firmware |= move.leg == leg && is_software(move);
    }
  }
}

}  // namespace

std::optional<std::string> deal_into_legs(const Terrain& terrain, std::span<Traveller> pod) {
  auto problem = LegSearch{terrain, pod}.run();
  if (!problem) keep_software_up(terrain, pod);
  return problem;
}

std::pair<std::string_view, std::string_view> order_of(const Terrain& terrain, const Precedence& rule) {
  if (terrain.purpose == Purpose::rollback) return {rule.then, rule.first};
  return {rule.first, rule.then};
}

}  // namespace podwave
