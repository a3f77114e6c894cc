#include "cli/app/plan_trimming.hpp"

#include <fmt/core.h>

#include "cli/render/layout.hpp"

namespace podwave::cli {
namespace {

/// By the change's position.
std::vector<bool> find_attached(const Plan& plan) {
  std::vector<bool> attached(plan.changes.size());
  for (const PlannedPod& pod : plan.pods) {
    for (const PlannedDevice& device : pod.devices) {
      for (const ChangeId change : device.changes) attached[change.index()] = true;
    }
  }
  return attached;
}

/// Returns the new position of each that stays.
template <class Item>
std::vector<std::size_t> keep_only(std::vector<Item>& items, const std::vector<bool>& stays) {
  std::vector<Item> kept;
  std::vector<std::size_t> positions(items.size());
  for (std::size_t index = 0; index < items.size(); ++index) {
    positions[index] = kept.size();
    if (stays[index]) kept.push_back(std::move(items[index]));
  }
  items = std::move(kept);
  return positions;
}

void drop_unnamed_previous(Plan& plan) {
  std::vector<std::size_t*> mentions;
  for (Change& change : plan.changes) {
    if (change.way_back) mentions.push_back(&*change.way_back);
    if (change.stone) mentions.push_back(&*change.stone);
  }
  std::vector<bool> named(plan.previous.size());
  for (const std::size_t* mention : mentions) named[*mention] = true;
  const auto positions = keep_only(plan.previous, named);
  for (std::size_t* mention : mentions) *mention = positions[*mention];
}

}  // namespace

void drop_spare_changes(Plan& plan, const FindObjection& objection, const Console& console) {
  std::vector<bool> stays = find_attached(plan);
  Lines causes;
  for (std::size_t index = 0; index < stays.size(); ++index) {
    if (stays[index]) continue;
    const Target* old = plan.way_back_of(ChangeId{index});
    const auto cause = old != nullptr ? objection(ChangeId{index}) : std::nullopt;
    stays[index] = !cause;
    if (cause) causes.push_back({fmt::format("  {} of {}: {}", old->component, old->release, *cause)});
  }
  if (causes.empty()) return;
  const auto positions = keep_only(plan.changes, stays);
  for (PlannedPod& pod : plan.pods) {
    for (PlannedDevice& device : pod.devices) {
      for (ChangeId& change : device.changes) change = ChangeId{positions[change.index()]};
    }
  }
  drop_unnamed_previous(plan);
  console.say("No device of this plan runs these. One that does by its turn will need a new plan:", Tone::warning);
  console.say(shortened(std::move(causes)));
}

void drop_ways_back(Plan& plan, const FindObjection& objection) {
  if (!plan.is_update()) return;
  const std::vector<bool> attached = find_attached(plan);
  for (std::size_t index = 0; index < attached.size(); ++index) {
    Change& change = plan.changes[index];
    if (!attached[index] || !change.way_back) continue;
    if (auto cause = objection(ChangeId{index})) {
      change.way_back.reset();
      change.dead_end = std::move(*cause);
    }
  }
  drop_unnamed_previous(plan);
}

}  // namespace podwave::cli
