#pragma once

#include <map>
#include <set>

#include "orchestrator/decision.hpp"

namespace podwave {

/// What the schedulers last said of each pod's jobs, and when to ask them again.
class Outlook {
 public:
  explicit Outlook(Workload stored);

  /// Returns whether it is news worth storing.
  bool take(Workload workload, Instant now);
  /// Asks for a reading if one is due, and returns when the next one will be.
  std::optional<Instant> keep_fresh(Decision& out);

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] bool has_been_read() const { return read_at_.has_value(); }
  /// Recent and whole: good enough to take a pod by.
  [[nodiscard]] bool is_fresh(Instant now) const;
  /// When the pod's last job ends: the earliest instant if it has none, the latest if one has no time limit.
  [[nodiscard]] Instant free_at(PodId pod) const;
  /// The job that ends last, or null.
  [[nodiscard]] const Job* last_job(PodId pod) const;
  /// The pod, and the others that share a job with it.
  [[nodiscard]] std::vector<PodId> with_mates(PodId pod) const;
  /// A job of the pod has ended well before its time limit, so waiting for limits would miss the pod again.
  [[nodiscard]] bool ends_early(PodId pod) const { return ended_early_.contains(pod); }

 private:
  void index();

  Workload workload_;
  std::multimap<PodId, const Job*> jobs_;
  std::set<PodId> ended_early_;
  std::optional<Instant> read_at_;
  bool is_reading_ = false;
};

/// How long before its jobs end a pod is drained, so that no new job slips in.
constexpr Duration drain_lead = std::chrono::minutes{10};

}  // namespace podwave
