#include "plans/planner/waves.hpp"

#include <algorithm>
#include <functional>
#include <list>
#include <map>

#include "plans/base/random.hpp"
#include "plans/planner/holdback.hpp"
#include "plans/planner/policy_fit.hpp"
#include "plans/planner/spreading.hpp"

namespace podwave {
namespace {

struct Candidate {
  PlannedPod pod;
  PodId id;
  std::set<std::size_t> targets;
  bool has_way_back = true;
  /// Of the jobs that it runs, the one that ends last. Null if it is idle, or if jobs do not count.
  const Job* job = nullptr;
  /// Its place among all, before any wave is filled.
  std::size_t rank = 0;
};
using Candidates = std::list<Candidate>;
using Wanted = std::function<bool(const Candidate&)>;

Candidate describe(const Plan& plan, const Fleet& fleet, PlannedPod pod) {
  Candidate candidate{.id = *fleet.find_pod(pod.name), .targets = changed_targets(plan, pod)};
  for (const PlannedDevice& device : pod.devices) {
    for (const ChangeId change : device.changes) candidate.has_way_back &= plan.way_back_of(change) != nullptr;
  }
  candidate.pod = std::move(pod);
  return candidate;
}

Instant frees_up(const Job* job) {
  return job == nullptr ? Instant::min() : job->ends.value_or(Instant::max());
}

/// Idle pods first, then those that free up soonest, a job's side by side. Ties keep their order.
void order_by_jobs(Candidates& candidates, const Workload& workload) {
  const auto weight = [](const Job* job) { return std::pair{frees_up(job), job->pods.size()}; };
  std::map<PodId, const Job*> last_job;
  for (const Job& job : workload.jobs) {
    for (const PodId pod : job.pods) {
      const Job*& last = last_job[pod];
      if (last == nullptr || weight(&job) > weight(last)) last = &job;
    }
  }
  std::map<const Job*, std::size_t> first_seen;
  for (Candidate& candidate : candidates) {
    candidate.job = last_job[candidate.id];
    first_seen.emplace(candidate.job, first_seen.size());
  }
  const auto key = [&](const Candidate& each) { return std::pair{frees_up(each.job), first_seen.at(each.job)}; };
  candidates.sort([&](const Candidate& left, const Candidate& right) { return key(left) < key(right); });
}

void sort_as_in_fleet(Candidates& candidates) {
  candidates.sort([](const Candidate& left, const Candidate& right) { return left.id < right.id; });
}

Candidates line_up(const Plan& plan, const PlanRequest& request, std::vector<PlannedPod> pods) {
  Candidates line;
  for (PlannedPod& pod : pods) line.push_back(describe(plan, request.fleet, std::move(pod)));
  if (plan.is_update() && plan.policy.order == Order::jobs) order_by_jobs(line, request.workload);
  return line;
}

void add_watch_and_holdback(Plan& plan, Candidates held_back) {
  const InterruptionRule& rule = plan.policy.interruptions;
  if (rule.is_on) plan.waves.back().bake = std::max(plan.waves.back().bake, rule.watch);
  if (held_back.empty()) return;
  if (plan.policy.order == Order::inventory) sort_as_in_fleet(held_back);
  for (Candidate& candidate : held_back) {
    candidate.pod.wave = plan.waves.size();
    candidate.pod.keeps_wave = true;
    plan.pods.push_back(std::move(candidate.pod));
  }
  plan.waves.push_back({.name = std::string{holdback_wave}});
}

/// Fills one wave after another from the pods that are left.
class WaveFiller {
 public:
  /// `total` counts the holdback too.
  WaveFiller(Plan& plan, const Fleet& fleet, Candidates left, std::size_t total)
      : plan_(plan), fleet_(fleet), left_(std::move(left)), total_(total) {}

  void add_canaries(const WaveRule& rule, const std::vector<PodId>& named) {
    open(rule);
    for (const PodId id : named) {
      const auto found = std::ranges::find(left_, id, &Candidate::id);
      if (found == left_.end()) continue;  // It was named twice.
      found->pod.keeps_wave = true;
      take(found);
    }
    cover_every_change();
    if (named.empty()) {
      fill([&](const Candidate& candidate) { return is_selected(candidate) && candidate.has_way_back; });
      fill([&](const Candidate& candidate) { return is_selected(candidate); });
    }
    close();
    if (plan_.policy.order == Order::inventory) sort_as_in_fleet(left_);
  }

  void add_wave(const WaveRule& rule) {
    open(rule);
    std::size_t rank = 0;
    for (Candidate& candidate : left_) candidate.rank = rank++;
    fill([&](const Candidate& candidate) { return is_selected(candidate); });
    std::ranges::sort(taken_, {}, &Candidate::rank);
    close();
  }

 private:
  using Position = Candidates::iterator;

  void open(const WaveRule& rule) {
    rule_ = &rule;
    selected_ = selected_pods(fleet_, rule);
  }

  void close() {
    if (taken_.empty()) return;
    for (Candidate& candidate : std::exchange(taken_, {})) {
      candidate.pod.wave = plan_.waves.size();
      candidate.pod.keeps_wave |= selected_.contains(candidate.id);
      plan_.pods.push_back(std::move(candidate.pod));
    }
    taken_of_.clear();
    // A bake guards the next wave, so the last has none.
    plan_.waves.push_back({rule_->name, plan_.pods.size() == total_ ? Duration{} : rule_->bake});
  }

  [[nodiscard]] bool is_selected(const Candidate& candidate) const {
    return !rule_->select || selected_.contains(candidate.id);
  }

  /// Takes pods until every change is tried, even beyond the wave's size and its `select`.
  void cover_every_change() {
    std::set<std::size_t> covered;
    for (const Candidate& named : taken_) covered.insert(named.targets.begin(), named.targets.end());
    const auto merit = [&](const Candidate& candidate) {
      const auto gain =
          std::ranges::count_if(candidate.targets, [&](auto target) { return !covered.contains(target); });
      return std::tuple{gain > 0, is_selected(candidate), candidate.has_way_back, gain};
    };
    while (!left_.empty()) {
      // Of equals this is the first, and so an idle one if there is any.
      const auto best = std::ranges::max_element(left_, {}, merit);
      if (!std::get<0>(merit(*best))) return;
      covered.insert(best->targets.begin(), best->targets.end());
      take(best);
    }
  }

  /// Splits a job only when nothing else fills the wave, and then rather one that is split already.
  void fill(const Wanted& wanted) {
    take_whole_jobs(wanted);
    take_each([&](const Candidate& candidate) { return wanted(candidate) && begun_.contains(candidate.job); });
    take_each(wanted);
  }

  void take_whole_jobs(const Wanted& wanted) {
    for (auto next = left_.begin(); next != left_.end();) {
      const Job* job = next->job;
      const auto end = std::find_if(std::next(next), left_.end(),
                                    [&](const Candidate& other) { return job == nullptr || other.job != job; });
      if (std::all_of(next, end, wanted) && has_room(next, end)) {
        while (next != end) next = take(next);
      }
      next = end;
    }
  }

  void take_each(const Wanted& wanted) {
    for (auto next = left_.begin(); next != left_.end();) {
      next = wanted(*next) && has_room(next, std::next(next)) ? take(next) : std::next(next);
    }
  }

  [[nodiscard]] bool has_room(Position first, Position end) const {
    const std::size_t size = taken_.size() + static_cast<std::size_t>(std::distance(first, end));
    if (rule_->up_to) return plan_.pods.size() + size <= rule_->up_to->of_rounded_down(total_);
    if (!rule_->pods) return true;
    if (!rule_->per_platform) return size <= *rule_->pods;
    auto sizes = taken_of_;
    return std::all_of(first, end, [&](const Candidate& each) { return ++sizes[each.pod.platform] <= *rule_->pods; });
  }

  Position take(Position candidate) {
    ++taken_of_[candidate->pod.platform];
    begun_.insert(candidate->job);
    taken_.push_back(std::move(*candidate));
    return left_.erase(candidate);
  }

  Plan& plan_;
  const Fleet& fleet_;
  Candidates left_;
  std::size_t total_;
  /// The jobs of which some wave has a pod.
  std::set<const Job*> begun_;
  // Of the wave that is being filled.
  const WaveRule* rule_ = nullptr;
  std::set<PodId> selected_;
  std::vector<Candidate> taken_;
  std::map<std::string, std::size_t> taken_of_;
};

}  // namespace

std::set<std::size_t> changed_targets(const Plan& plan, const PlannedPod& pod) {
  std::set<std::size_t> targets;
  for (const PlannedDevice& device : pod.devices) {
    for (const ChangeId change : device.changes) targets.insert(plan.position_of(change));
  }
  return targets;
}

void arrange_in_waves(Plan& plan, const PlanRequest& request, const std::vector<WaveRule>& rules) {
  const std::size_t total = plan.pods.size();
  std::vector<PlannedPod> held_back;
  if (plan.is_update()) {
    Random{plan.seed}.shuffle(plan.pods);
    held_back = take_holdback(plan, request, rules);
    for (auto* pods : {&plan.pods, &held_back}) spread_over_domains(*pods, request.fleet, plan.policy, plan.seed);
  }

  WaveFiller filler{plan, request.fleet, line_up(plan, request, std::exchange(plan.pods, {})), total};
  for (const WaveRule& rule : rules) {
    if (plan.waves.empty() && plan.is_update()) {
      filler.add_canaries(rule, request.canaries);
    } else {
      filler.add_wave(rule);
    }
  }
  if (plan.is_update() && !plan.waves.empty())
    add_watch_and_holdback(plan, line_up(plan, request, std::move(held_back)));
}

}  // namespace podwave
