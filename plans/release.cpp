#include "plans/release.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

std::vector<const Inventory::value_type*> entries(const Expectation& expectation, const Inventory& inventory) {
  return entries_matching(expectation.pattern, inventory);
}

bool accepts(const Expectation& expectation, const Inventory::value_type& entry, const Inventory& inventory) {
  const auto is_wanted = [&](const Inventory::value_type* one) {
    return one->second && std::ranges::any_of(expectation.versions, [&](const std::string& version) {
             return same_version(version, *one->second);
           });
  };
  if (is_wanted(&entry)) return true;
  return entry.second && std::ranges::any_of(entries_matching(entry.first + spelling_mark + '*', inventory), is_wanted);
}

}  // namespace

std::vector<const Inventory::value_type*> entries_matching(std::string_view pattern, const Inventory& inventory) {
  std::vector<const Inventory::value_type*> found;
  const std::string_view prefix = pattern.substr(0, pattern.find('*'));
  for (auto at = inventory.lower_bound(prefix); at != inventory.end() && at->first.starts_with(prefix); ++at) {
    if (matches_pattern(pattern, at->first)) found.push_back(&*at);
  }
  return found;
}

bool lacks_cards(std::string_view pattern, const std::string& component, const Observation& seen) {
  if (!pattern.ends_with("/*") || seen.state != Observation::State::read || seen.obstacles.contains(component))
    return false;
  return entries_matching(std::string{pattern.substr(0, pattern.find('/'))} + "/*", seen.inventory).empty();
}

bool is_for_same_part(const Target& one, const Target& other) {
  const auto cards = [](const Target& target) {
    const auto psid = target.match.find(psid_key);
    return psid == target.match.end() ? std::string_view{} : psid->second;
  };
  const bool are_other_cards = !cards(one).empty() && !cards(other).empty() && cards(one) != cards(other);
  return one.platform == other.platform && one.component == other.component && !are_other_cards;
}

bool Target::applies_to(const Observation& seen) const {
  if (image && lacks_cards(expect.front().pattern, component, seen)) return false;
  return std::ranges::all_of(match, [&](const auto& wanted) {
    if (wanted.first == psid_key) return !entries(expect.front(), seen.inventory).empty();
    const auto trait = seen.traits.find(wanted.first);
    return trait != seen.traits.end() && matches_pattern(lower_case(wanted.second), lower_case(trait->second));
  });
}

bool Target::is_met_by(const Inventory& inventory) const {
  return std::ranges::all_of(expect, [&](const Expectation& expectation) {
    const auto found = entries(expectation, inventory);
    return !found.empty() &&
           std::ranges::all_of(found, [&](const auto* entry) { return accepts(expectation, *entry, inventory); });
  });
}

bool Target::can_judge(const Inventory& inventory) const {
  return std::ranges::all_of(expect, [&](const Expectation& expectation) {
    const auto found = entries(expectation, inventory);
    if (found.empty()) return expectation.may_be_absent;
    return std::ranges::all_of(found, [](const auto* entry) { return entry->second.has_value(); });
  });
}

std::vector<std::string> Target::misses(const Inventory& inventory) const {
  std::vector<std::string> found;
  for (const Expectation& expectation : expect) {
    const auto matching = entries(expectation, inventory);
    if (matching.empty()) found.push_back(fmt::format("{} is not in the inventory", expectation.pattern));
    for (const auto* entry : matching) {
      if (accepts(expectation, *entry, inventory)) continue;
      found.push_back(fmt::format("{} runs {}, not {}", entry->first, entry->second.value_or("an unknown version"),
                                  join(expectation.versions, " or ")));
    }
  }
  return found;
}

std::vector<std::string> Target::wanted_versions() const {
  std::vector<std::string> wanted;
  wanted.reserve(expect.size());
  for (const Expectation& expectation : expect) wanted.push_back(join(expectation.versions, " or "));
  return wanted;
}

std::vector<std::string> Target::running_versions(const Inventory& inventory) const {
  std::vector<std::string> running;
  for (const Expectation& expectation : expect) {
    std::vector<std::string> versions;
    for (const auto* entry : entries(expectation, inventory)) {
      std::string version = entry->second.value_or("unknown");
      if (std::ranges::find(versions, version) == versions.end()) versions.push_back(std::move(version));
    }
    if (versions.empty()) versions.emplace_back(expectation.may_be_absent ? "none" : "unknown");
    running.push_back(join(versions, " and "));
  }
  return running;
}

}  // namespace podwave
