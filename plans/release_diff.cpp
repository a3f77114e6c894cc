#include "plans/release_diff.hpp"

#include <algorithm>
#include <map>

namespace podwave {
namespace {

/// Every variant of either list, with no differences where they agree.
std::vector<TargetDiff> pair_up(const std::vector<Target>& before, const std::vector<Target>& after) {
  std::vector<TargetDiff> pairs(before.size());
  for (std::size_t at = 0; at < before.size(); ++at) pairs[at].before = &before[at];
  for (const Target& target : after) {
    const auto twin =
        std::ranges::find_if(pairs, [&](const TargetDiff& pair) { return is_same_variant(pair.latest(), target); });
    (twin == pairs.end() ? pairs.emplace_back() : *twin).after = &target;
  }
  const Target nothing;
  const auto or_nothing = [&](const Target* target) -> const Target& { return target != nullptr ? *target : nothing; };
  for (TargetDiff& pair : pairs) pair.differences = differences(or_nothing(pair.before), or_nothing(pair.after));
  return pairs;
}

bool agrees(const TargetDiff& pair) {
  return pair.differences.empty();
}

bool is_unchanged(const Rule& before, const Rule& after) {
  if (before.because != after.because) return false;
  const auto* stone = std::get_if<SteppingStone>(&before.kind);
  return stone == nullptr || std::ranges::all_of(pair_up(stone->via, std::get<SteppingStone>(after.kind).via), agrees);
}

std::vector<Sides<Rule>> compare_rules(const Release& before, const Release& after) {
  std::map<std::tuple<std::string, std::size_t, std::string>, Sides<Rule>> by_statement;
  const auto take = [&](const Release& release, const Rule* Sides<Rule>::*side) {
    if (!release.rules) return;
    for (const Rule& rule : release.rules->all) {
      // Of several that say the same, the first is the release's own or the nearest.
      const Rule*& taken = by_statement[{rule.platform, rule.kind.index(), statement_of(rule)}].*side;
      if (taken == nullptr) taken = &rule;
    }
  };
  take(before, &Sides<Rule>::before);
  take(after, &Sides<Rule>::after);
  std::vector<Sides<Rule>> found;
  for (const auto& [statement, sides] : by_statement) {
    if (sides.edit() != Edit::changed || !is_unchanged(*sides.before, *sides.after)) found.push_back(sides);
  }
  return found;
}

}  // namespace

bool TargetDiff::is_reissue() const {
  using Aspect = TargetDifference::Aspect;
  const auto differs = [&](Aspect aspect) {
    return std::ranges::count(differences, aspect, &TargetDifference::aspect) > 0;
  };
  return edit() == Edit::changed && before->image && after->image && differs(Aspect::sha256) &&
         !differs(Aspect::version);
}

ReleaseDiff compare_releases(const Release& before, const Release& after) {
  ReleaseDiff diff{.targets = pair_up(before.targets, after.targets),
                   .rules = compare_rules(before, after),
                   .all_or_nothing_differs = before.all_or_nothing != after.all_or_nothing};
  diff.same_targets = std::erase_if(diff.targets, agrees);
  std::ranges::sort(diff.targets, {}, [](const TargetDiff& pair) {
    return std::tie(pair.latest().platform, pair.latest().component, pair.latest().match);
  });
  return diff;
}

}  // namespace podwave
