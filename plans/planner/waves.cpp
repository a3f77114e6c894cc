#include "plans/planner/waves.hpp"

#include <algorithm>
#include <list>
#include <map>

#include "plans/base/random.hpp"

namespace podwave {
namespace {

struct Candidate {
  PlannedPod pod;
  std::set<std::size_t> targets;
  bool has_way_back = true;
};
using Candidates = std::list<Candidate>;

Candidate describe(const Plan& plan, PlannedPod pod) {
  Candidate candidate{.targets = changed_targets(plan, pod)};
  for (const PlannedDevice& device : pod.devices) {
    for (const ChangeId change : device.changes) candidate.has_way_back &= plan.way_back_of(change) != nullptr;
  }
  candidate.pod = std::move(pod);
  return candidate;
}

/// Fills one wave from the pods that are left.
class WaveFiller {
 public:
  WaveFiller(Plan& plan, Candidates& left, const WaveRule& rule)
      : plan_(plan), left_(left), rule_(rule), total_(plan.pods.size() + left.size()) {}

  /// Takes pods until every change is tried, even beyond the wave's size.
  void cover_every_change() {
    std::set<std::size_t> covered;
    const auto merit = [&](const Candidate& candidate) {
      const auto gain =
          std::ranges::count_if(candidate.targets, [&](auto target) { return !covered.contains(target); });
      return std::tuple{gain > 0, candidate.has_way_back, gain};
    };
    while (!left_.empty()) {
      const auto best = std::ranges::max_element(left_, {}, merit);
      if (!std::get<0>(merit(*best))) return;
      covered.insert(best->targets.begin(), best->targets.end());
      take(best);
    }
  }

  template <class Wanted>
  void fill(Wanted wanted) {
    for (auto next = left_.begin(); next != left_.end();) {
      next = has_room(next->pod.platform) && wanted(*next) ? take(next) : std::next(next);
    }
  }

  [[nodiscard]] bool took_any() const { return taken_ > 0; }

 private:
  bool has_room(const std::string& platform) {
    if (rule_.up_to) return plan_.pods.size() < rule_.up_to->of_rounded_down(total_);
    return (rule_.per_platform ? taken_of_[platform] : taken_) < *rule_.pods;
  }

  Candidates::iterator take(Candidates::iterator candidate) {
    ++taken_;
    ++taken_of_[candidate->pod.platform];
    candidate->pod.wave = plan_.waves.size();
    plan_.pods.push_back(std::move(candidate->pod));
    return left_.erase(candidate);
  }

  Plan& plan_;
  Candidates& left_;
  const WaveRule& rule_;
  std::size_t total_;
  std::size_t taken_ = 0;
  std::map<std::string, std::size_t> taken_of_;
};

}  // namespace

std::set<std::size_t> changed_targets(const Plan& plan, const PlannedPod& pod) {
  std::set<std::size_t> targets;
  for (const PlannedDevice& device : pod.devices) {
    for (const ChangeId change : device.changes) targets.insert(plan.changes[change.index()].target);
  }
  return targets;
}

void arrange_in_waves(Plan& plan) {
  Random{plan.seed}.shuffle(plan.pods);
  Candidates left;
  for (PlannedPod& pod : std::exchange(plan.pods, {})) left.push_back(describe(plan, std::move(pod)));

  for (const WaveRule& rule : plan.policy.waves) {
    WaveFiller wave{plan, left, rule};
    if (plan.waves.empty()) {
      wave.cover_every_change();
      wave.fill([](const Candidate& candidate) { return candidate.has_way_back; });
    }
    wave.fill([](const Candidate&) { return true; });
    // A bake guards the next wave, so the last has none.
    if (wave.took_any()) plan.waves.push_back({rule.name, left.empty() ? Duration{} : rule.bake});
  }
}

}  // namespace podwave
