#include "plans/rules.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

std::string words_for(const VersionTest& test) {
  return fmt::format("{} ({}) {}", test.component, test.entry, join(test.versions, " or "));
}

std::string words_for(const std::vector<VersionTest>& tests) {
  std::vector<std::string> parts;
  parts.reserve(tests.size());
  for (const VersionTest& test : tests) parts.push_back(words_for(test));
  return join(parts, ", with ");
}

std::string words_for(const Compatibility& rule) {
  return fmt::format("{} needs {}", words_for(rule.when), words_for(rule.needs));
}

std::string words_for(const Precedence& rule) {
  return fmt::format("{} goes before {}", rule.first, rule.then);
}

std::string words_for(const SteppingStone& rule) {
  return fmt::format("{} is left only through release {}", words_for(rule.from), rule.via.front().release);
}

std::string words_for(const OneWay& rule) {
  return fmt::format("{} cannot go back{}", words_for(rule.to),
                     rule.from.empty() ? "" : " to " + join(rule.from, " or "));
}

}  // namespace

std::vector<const VersionTest*> tests_of(const Rule& rule) {
  if (const auto* stone = std::get_if<SteppingStone>(&rule.kind)) return {&stone->from};
  if (const auto* one_way = std::get_if<OneWay>(&rule.kind)) return {&one_way->to};
  std::vector<const VersionTest*> tests;
  if (const auto* compatibility = std::get_if<Compatibility>(&rule.kind)) {
    for (const auto* side : {&compatibility->when, &compatibility->needs})
      std::ranges::transform(*side, std::back_inserter(tests), [](const VersionTest& test) { return &test; });
  }
  return tests;
}

std::string statement_of(const Rule& rule) {
  return std::visit([](const auto& kind) { return words_for(kind); }, rule.kind);
}

std::string describe(const Rule& rule) {
  return fmt::format("{} [{}{}{}]", statement_of(rule), rule.place, rule.because.empty() ? "" : ": ", rule.because);
}

std::shared_ptr<const Rules> rules_for(const Profiles& profiles, const Rules* some, const Rules* more) {
  Rules kept;
  std::set<std::pair<std::string, std::string>> known;
  for (const Rules* rules : {some, more}) {
    if (rules == nullptr) continue;
    for (const Rule& rule : rules->all) {
      if (profiles.contains(rule.platform) && known.emplace(rule.platform, statement_of(rule)).second)
        kept.all.push_back(rule);
    }
  }
  return kept.all.empty() ? nullptr : std::make_shared<const Rules>(std::move(kept));
}

}  // namespace podwave
