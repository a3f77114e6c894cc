#include "plans/planner/split_jobs.hpp"

#include <algorithm>

#include "plans/domains.hpp"

namespace podwave {
namespace {

/// Deals pods into rounds, each of which keeps every limit.
class Rounds {
 public:
  explicit Rounds(const PlanRequest& request)
      : fleet_(request.fleet), domains_(domains_of(fleet_, request.policy)), domains_of_pod_(fleet_.pods().size()) {
    for (const Domain& domain : domains_) {
      for (const PodId pod : domain.pods) {
        domains_of_pod_[pod.index()].push_back(&domain);
        if (fleet_[pod].state == HardwareState::repair || request.quarantined.pods.contains(pod)) {
          already_down_[&domain].add(fleet_.gpus(pod));
        }
      }
    }
  }

  [[nodiscard]] std::size_t needed_for(const std::vector<PodId>& pods) const {
    std::vector<Round> rounds;
    for (const PodId pod : pods) {
      const auto& domains = domains_of_pod_[pod.index()];
      const std::size_t gpus = fleet_.gpus(pod);
      const auto roomy = std::ranges::find_if(rounds, [&](Round& round) {
        return std::ranges::all_of(domains, [&](const Domain* domain) {
          return domain->allows(round[domain].pods + 1, round[domain].gpus + gpus);
        });
      });
      Round& round = roomy != rounds.end() ? *roomy : rounds.emplace_back(already_down_);
      for (const Domain* domain : domains) round[domain].add(gpus);
    }
    return rounds.size();
  }

 private:
  struct Down {
    std::size_t pods = 0;
    std::size_t gpus = 0;

    void add(std::size_t gpus_of_pod) {
      ++pods;
      gpus += gpus_of_pod;
    }
  };
  using Round = std::map<const Domain*, Down>;

  const Fleet& fleet_;
  std::vector<Domain> domains_;
  std::vector<std::vector<const Domain*>> domains_of_pod_;
  Round already_down_;
};

}  // namespace

std::vector<SplitJob> find_split_jobs(const Plan& plan, const PlanRequest& request) {
  std::map<PodId, std::size_t> wave_of;
  for (const PlannedPod& pod : plan.pods) wave_of.emplace(*request.fleet.find_pod(pod.name), pod.wave);
  const Rounds rounds{request};

  std::vector<SplitJob> split;
  for (const Job& job : request.workload.jobs) {
    std::map<std::size_t, std::vector<PodId>> by_wave;
    for (const PodId pod : job.pods) {
      if (const auto found = wave_of.find(pod); found != wave_of.end()) by_wave[found->second].push_back(pod);
    }
    SplitJob counted{.name = job.name};
    for (const auto& [wave, pods] : by_wave) {
      counted.pods += pods.size();
      counted.rounds += rounds.needed_for(pods);
    }
    if (counted.rounds > 1) split.push_back(std::move(counted));
  }
  std::ranges::stable_sort(split, std::greater{}, &SplitJob::rounds);
  return split;
}

}  // namespace podwave
