#include "adapters/images/uses.hpp"

#include <algorithm>
#include <set>

#include "plans/rules.hpp"

namespace podwave {
namespace {

void edit_each(std::vector<Target>& targets, const EditImage& edit) {
  for (Target& target : targets) {
    if (target.image) edit(*target.image);
  }
}

template <class Holder>
void edit_all(Holder& holder, const EditImage& edit) {
  edit_each(holder.targets, edit);
  edit_each(holder.previous, edit);
  if (!holder.rules) return;
  auto rules = std::make_shared<Rules>(*holder.rules);
  for (Rule& rule : rules->all) {
    if (auto* stone = std::get_if<SteppingStone>(&rule.kind)) edit_each(stone->via, edit);
  }
  holder.rules = std::move(rules);
}

}  // namespace

void edit_images(Release& release, const EditImage& edit) {
  edit_all(release, edit);
}

void edit_images(Plan& plan, const EditImage& edit) {
  edit_all(plan, edit);
}

std::vector<Target> goals_of(const Plan& plan) {
  std::set<std::size_t> positions;
  for (const Change& change : plan.changes) positions.insert(change.target);
  std::vector<Target> goals;
  goals.reserve(positions.size());
  for (const std::size_t position : positions) goals.push_back(plan.targets[position]);
  return goals;
}

std::vector<Target> targets_sent_by(const Plan& plan) {
  std::vector<Target> sent = goals_of(plan);
  sent.insert(sent.end(), plan.previous.begin(), plan.previous.end());
  return sent;
}

std::vector<Target> stones_in(const Rules* rules) {
  std::vector<Target> stones;
  if (rules == nullptr) return stones;
  for (const Rule& rule : rules->all) {
    if (const auto* stone = std::get_if<SteppingStone>(&rule.kind))
      stones.insert(stones.end(), stone->via.begin(), stone->via.end());
  }
  return stones;
}

std::vector<Target> all_targets_of(const Release& release) {
  std::vector<Target> all = release.targets;
  all.insert(all.end(), release.previous.begin(), release.previous.end());
  std::ranges::move(stones_in(release.rules.get()), std::back_inserter(all));
  return all;
}

std::vector<Image> images_of(const std::vector<Target>& targets) {
  std::set<std::filesystem::path> seen;
  std::vector<Image> images;
  for (const Target& target : targets) {
    if (target.image && seen.insert(target.image->file).second) images.push_back(*target.image);
  }
  return images;
}

}  // namespace podwave
