#include "plans/loader/rule_checks.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/target_differences.hpp"

namespace podwave::loader {
namespace {

void check_stone(const Target& stone, const VersionTest& from, const Value& via) {
  bool is_judged = false;
  for (const Expectation& expectation : stone.expect) {
    if (!patterns_can_overlap(expectation.pattern, from.entry)) continue;
    is_judged = true;
    for (const std::string& version : expectation.versions) {
      if (!is_among(version, from.versions)) continue;
      via.error(fmt::format("the stepping stone {} is itself in `from`, so no device could get past it; narrow `from`",
                            version));
    }
  }
  if (is_judged || stone.expect.empty()) return;
  via.error(fmt::format("{} gives no version for {}, which `from` speaks of; name one of its entries, as in \"{}:{}\"",
                        via.written(), from.entry, from.component, stone.expect.front().pattern));
}

const Precedence& order_of(const Rule* rule) {
  return std::get<Precedence>(rule->kind);
}

/// The shortest run of `earlier` rules that leads from this one's `then` back to its `first`. Empty if none does.
std::vector<const Rule*> way_around(const Rule& closing, std::span<const Rule* const> earlier) {
  const Precedence& order = order_of(&closing);
  std::map<std::string_view, std::vector<const Rule*>> ways{{order.then, {}}};
  for (std::deque<std::string_view> waiting{order.then}; !waiting.empty(); waiting.pop_front()) {
    for (const Rule* rule : earlier) {
      const Precedence& step = order_of(rule);
      if (rule->platform != closing.platform || step.first != waiting.front() || ways.contains(step.then)) continue;
      std::vector<const Rule*> way = ways.at(step.first);
      way.push_back(rule);
      if (step.then == order.first) return way;
      ways.emplace(step.then, std::move(way));
      waiting.emplace_back(step.then);
    }
  }
  return {};
}

}  // namespace

void lay_stone(WrittenRule& written, std::span<const Target> offered) {
  auto& stone = std::get<SteppingStone>(written.rule.kind);
  std::ranges::copy_if(offered, std::back_inserter(stone.via), [&](const Target& target) {
    return target.platform == written.rule.platform && target.component == stone.from.component;
  });
  if (stone.via.empty()) {
    written.via.error(fmt::format("{} has no {} for {}; name a release that has the stepping stone's version",
                                  written.via.written(), stone.from.component, written.rule.platform));
  }
  for (const Target& target : stone.via) check_stone(target, stone.from, written.via);
}

void check_order(std::span<const WrittenRule> rules) {
  std::vector<const Rule*> accepted;
  for (const WrittenRule& written : rules) {
    const auto* order = std::get_if<Precedence>(&written.rule.kind);
    if (order == nullptr) continue;
    const auto way = way_around(written.rule, accepted);
    if (way.empty()) {
      accepted.push_back(&written.rule);
      continue;
    }
    std::vector<std::string> steps;
    steps.reserve(way.size());
    for (const Rule* rule : way)
      steps.push_back(fmt::format("{} puts {} before {}", rule->place, order_of(rule).first, order_of(rule).then));
    written.item.error(fmt::format("{} cannot come before {}, as {}; remove one of these rules", order->first,
                                   order->then, join(steps, ", and ")));
  }
}

}  // namespace podwave::loader
