#include "plans/variants.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

using Variants = std::vector<const Target*>;

/// The device's own values for the keys that the variants go by.
Traits traits_asked_for(const Variants& variants, const Observation& seen) {
  Traits traits;
  for (const Target* variant : variants) {
    for (const auto& [key, wanted] : variant->match) {
      const auto found = seen.traits.find(key);
      if (key != psid_key) traits[key] = found == seen.traits.end() ? "unknown" : found->second;
    }
  }
  return traits;
}

std::string describe_problem(const Component& component, const Variants& fitting, const Traits& traits) {
  if (fitting.empty())
    return fmt::format("no variant of {} is for {}; add one", component.name, describe_match(traits));
  return fmt::format("two variants of {} are for {}: ({}) and ({})", component.name, describe_match(traits),
                     describe_match(fitting[0]->match), describe_match(fitting[1]->match));
}

}  // namespace

std::optional<std::string> find_variant_problem(const Component& component, std::span<const Target* const> targets,
                                                const Observation& seen) {
  Variants variants;
  std::ranges::copy_if(targets, std::back_inserter(variants), [&](const Target* target) {
    return target->component == component.name && !target->match.empty();
  });
  if (variants.empty() || lacks_cards(component.inventory_id, component.name, seen)) return std::nullopt;
  Variants fitting;
  std::ranges::copy_if(variants, std::back_inserter(fitting), [&](const Target* one) { return one->applies_to(seen); });
  Traits traits = traits_asked_for(variants, seen);
  if (!variants.front()->match.contains(psid_key)) {
    return fitting.size() == 1 ? std::nullopt : std::optional{describe_problem(component, fitting, traits)};
  }

  const auto cards = entries_matching(component.inventory_id, seen.inventory);
  if (cards.empty()) return fmt::format("cannot tell what {} runs: no card is in the inventory", component.name);
  for (const auto* card : cards) {
    Variants for_card;
    std::ranges::copy_if(fitting, std::back_inserter(for_card),
                         [&](const Target* one) { return matches_pattern(one->expect.front().pattern, card->first); });
    if (for_card.size() == 1) continue;
    const auto parts = split(card->first, '/');
    traits[std::string{psid_key}] = parts.size() > 1 ? parts[1] : "unknown";
    return describe_problem(component, for_card, traits);
  }
  return std::nullopt;
}

std::optional<std::string> obstacle_to(const std::string& component, const Observation& seen) {
  const auto found = seen.obstacles.find(component);
  if (found == seen.obstacles.end()) return std::nullopt;
  return fmt::format("{} cannot be updated: {}", component, found->second);
}

std::string describe_match(const Traits& match) {
  std::vector<std::string> parts;
  parts.reserve(match.size());
  for (const auto& [key, value] : match) parts.push_back(fmt::format("{} {}", key, value));
  return join(parts);
}

Traits traits_for_steps(const Profile& profile, const Observation& seen) {
  Traits traits;
  for (const StepSpec& step : profile.steps) {
    if (!step.at_once || step.at_once->among.empty()) continue;
    if (const auto found = seen.traits.find(step.at_once->among); found != seen.traits.end()) {
      traits.insert(*found);
    } else if (seen.state != Observation::State::read) {
      traits.emplace(step.at_once->among, "unknown");
    }
  }
  return traits;
}

}  // namespace podwave
