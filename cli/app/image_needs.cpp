#include "cli/app/image_needs.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/images/uses.hpp"
#include "cli/render/layout.hpp"
#include "db/baselines.hpp"

namespace podwave::cli {
namespace {

using PodsOfRollouts = std::set<std::pair<RolloutId, PodId>>;

/// Those where a later rollout has settled one of the same components, and so must be taken back first.
PodsOfRollouts find_overtaken(const std::vector<Baseline>& baselines) {
  std::map<std::pair<PodId, std::string_view>, RolloutId> latest;
  for (const Baseline& entry : baselines) {
    RolloutId& known = latest.try_emplace({entry.pod, entry.component}, entry.rollout).first->second;
    known = std::max(known, entry.rollout);
  }
  PodsOfRollouts overtaken;
  for (const Baseline& entry : baselines) {
    if (latest.at({entry.pod, entry.component}) != entry.rollout) overtaken.emplace(entry.rollout, entry.pod);
  }
  return overtaken;
}

class NeedFinder {
 public:
  explicit NeedFinder(Site& site)
      : site_(site), fleet_(site.fleet()), database_(site.database()), listings_(database_.rollouts()) {}

  std::map<std::string, ImageNeed> run() {
    const PodsOfRollouts overtaken = find_overtaken(database_.baselines());
    for (const db::RolloutListing& listing : listings_) {
      const auto plan = database_.plan_of(listing.id);
      if (!listing.has_ended()) {
        add(targets_sent_by(*plan), fmt::format("rollout {} is unfinished", listing.name));
      } else if (plan->is_update()) {
        add(ways_back(*database_.rollout(listing.id), overtaken),
            fmt::format("the way back of rollout {}", listing.name));
      }
    }
    add_baselines();
    return std::move(needs_);
  }

 private:
  void add(const std::vector<Target>& targets, const std::string& reason) {
    for (const Image& image : images_of(targets)) {
      ImageNeed& need = needs_[image.sha256];
      need.copies.insert_or_assign(image.file, image);
      if (std::ranges::count(need.reasons, reason) == 0) need.reasons.push_back(reason);
    }
  }

  [[nodiscard]] std::vector<Target> ways_back(const RolloutSnapshot& rollout, const PodsOfRollouts& overtaken) const {
    const Plan& plan = *rollout.record.plan;
    std::set<std::string> platforms;
    for (const PodRecord& record : rollout.pods) {
      const PlannedPod& pod = plan.pods[record.position];
      const auto id = fleet_.find_pod(pod.name);
      if (id && record.state == PodState::updated && !overtaken.contains({rollout.record.id, *id}))
        platforms.insert(pod.platform);
    }
    std::vector<Target> targets = plan.previous;
    std::erase_if(targets, [&](const Target& target) { return !platforms.contains(target.platform); });
    return targets;
  }

  void add_baselines() {
    const db::Baselines baselines{database_, fleet_};
    std::map<const Target*, std::vector<std::string>> pods_by_target;
    // By the rollout: the platforms on which it is still part of some pod's baseline. All its rules for those hold.
    std::map<RolloutId, std::set<std::string>> held;
    for (const Pod& pod : fleet_.pods()) {
      if (pod.state == HardwareState::absent) continue;
      for (const auto& part : baselines.parts_of(*fleet_.find_pod(pod.name), *site_.profiles().at(pod.platform))) {
        held[part.rollout].insert(pod.platform);
        for (const Target* target : part.targets) pods_by_target[target].push_back(pod.name);
      }
    }
    std::map<std::string, std::pair<std::vector<Target>, std::set<std::string>>> by_digest;
    for (const auto& [target, names] : pods_by_target) {
      if (!target->image) continue;
      auto& [targets, pods] = by_digest[target->image->sha256];
      targets.push_back(*target);
      pods.insert(names.begin(), names.end());
    }
    for (const auto& [digest, use] : by_digest)
      add(use.first, "the baseline of " + brief_names({use.second.begin(), use.second.end()}));

    // A spare tray may come with firmware from which a baseline is reached only over a stone.
    for (const auto& entry : held) {
      const Plan& plan = *baselines.plans().at(entry.first);
      std::vector<Target> stones = stones_in(plan.rules.get());
      std::erase_if(stones, [&](const Target& stone) { return !entry.second.contains(stone.platform); });
      add(stones, "a stepping stone to release " + plan.release);
    }
  }

  Site& site_;
  const Fleet& fleet_;
  db::Database& database_;
  std::vector<db::RolloutListing> listings_;
  std::map<std::string, ImageNeed> needs_;
};

}  // namespace

std::map<std::string, ImageNeed> find_image_needs(Site& site) {
  if (!site.has_history()) return {};
  const auto reading = site.database().transaction(db::Transaction::Mode::read);
  return NeedFinder{site}.run();
}

std::vector<Image> needed_images(Site& site) {
  std::vector<Image> images;
  for (const auto& [digest, need] : find_image_needs(site)) {
    for (const auto& [file, image] : need.copies) images.push_back(image);
  }
  return images;
}

}  // namespace podwave::cli
