#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "orchestrator/engine/sentinel_parts.hpp"
#include "orchestrator/gates/mean_loss.hpp"
#include "orchestrator/gates/statistical_rules.hpp"
#include "plans/base/text.hpp"

namespace podwave::sentinel {
namespace {

/// A query may average over so long. Until then it shows a pod's own tests, or the idle time before its job.
constexpr Duration warm_up = std::chrono::minutes{10};
/// Between answers that are further apart, a pod may have been idle.
constexpr Duration longest_gap = std::chrono::minutes{5};
constexpr std::string_view least_loss = "loss_at_least_percent";

double percent_lost(double log_loss) {
  return 100 * lost_share_of(log_loss);
}

bool has_value(const PodRecord& pod) {
  return pod.performance_before > 0.0 && pod.performance_after > 0.0;
}

Verdict judge(const MeanLossTest& test, Share tolerated) {
  const double limit = 100 * tolerated.fraction();
  const double mean = percent_lost(test.mean());
  Verdict verdict{.kind = Verdict::Kind::undecided,
                  .detail = fmt::format("{:.1f}% {} over {}", std::abs(mean), mean < 0 ? "faster" : "slower",
                                        count_of(test.count(), "pod")),
                  .figures = {{"pods", static_cast<double>(test.count())}, {"loss_percent", mean}}};
  if (!test.at_least()) {
    verdict.detail += "; too few to rule out any loss";
    return verdict;
  }
  const double least = percent_lost(*test.at_least());
  const double most = percent_lost(*test.at_most());
  verdict.figures.push_back({.name = std::string{least_loss}, .value = least, .most = limit});
  verdict.figures.push_back({.name = "loss_at_most_percent", .value = most, .most = limit});
  if (least > limit) {
    verdict.kind = Verdict::Kind::fail;
    verdict.fault = "updated pods are slower";
    verdict.detail += fmt::format("; the loss is at least {:.1f}%", least);
  } else {
    if (most < limit) verdict.kind = Verdict::Kind::pass;
    verdict.detail += fmt::format("; a loss of over {:.1f}% is ruled out", std::max(0.0, std::ceil(most * 10) / 10));
  }
  verdict.detail += fmt::format(", and {:g}% is tolerated", limit);
  return verdict;
}

bool has_failed_under(const Standing* standing, Share tolerated) {
  if (standing == nullptr || standing->verdict.kind != Verdict::Kind::fail) return false;
  return std::ranges::any_of(standing->verdict.figures, [&](const Figure& figure) {
    return figure.name == least_loss && figure.value > 100 * tolerated.fraction();
  });
}

}  // namespace

/// The nth pod to return goes with the nth from the plan's end. So no two share a partner, even across restarts.
std::vector<PerformanceGate::Pair> PerformanceGate::open_pairs(const Cohort& cohort) const {
  const PerformanceRule& rule = post_.rollout.policy().performance;
  std::vector<Pair> pairs;
  if (!rule.is_on || rule.against != PerformanceRule::Against::not_updated || !post_.is_judged(cohort) ||
      !has_query(post_.site.fleet, &Prometheus::performance)) {
    return pairs;
  }
  auto partner = cohort.positions.rbegin();
  for (const std::size_t position : cohort.returned) {
    const PodRecord& pod = post_.rollout.pod(position);
    const std::size_t untouched = *partner++;
    if (pod.state == PodState::updated && lacks_value(pod) &&
        Service::of(post_.rollout.pod(untouched)).is_untouched(post_.now())) {
      pairs.push_back({position, untouched, *pod.returned + warm_up});
    }
  }
  return pairs;
}

/// A pod that was taken back and retried may still have the values of its earlier turn.
bool PerformanceGate::lacks_value(const PodRecord& pod) const {
  const auto measured = measured_.find(pod.position);
  const bool is_fresh = measured != measured_.end() && measured->second == pod.returned;
  return !has_value(pod) || (pod.recall_time > Duration{} && !is_fresh);
}

void PerformanceGate::note_work(const std::map<PodId, double>& values) {
  const Instant at = *poll_.asked();
  if (std::exchange(last_read_, at) < at - longest_gap) working_since_.clear();
  const auto earlier = std::exchange(working_since_, {});
  for (const auto& [pod, value] : values) {
    if (value > 0) working_since_[pod] = earlier.contains(pod) ? earlier.at(pod) : at;
  }
}

bool PerformanceGate::is_warm(const Pair& pair) const {
  return std::ranges::all_of(std::array{pair.updated, pair.untouched}, [&](std::size_t position) {
    const auto since = working_since_.find(post_.rollout.pod_id(position));
    return since != working_since_.end() && std::max(since->second, pair.due) + warm_up <= *poll_.asked();
  });
}

void PerformanceGate::take(const Finding& finding) {
  if (!poll_.accept(finding)) return;
  // The first of a run of errors is kept, so that its wording does not make news of each.
  if (error_.empty() || finding.error.empty()) error_ = printable(finding.error, 300);
  output_ = finding.output;
  std::map<PodId, double> values;
  for (const Series& series : finding.series) {
    if (series.pod) values[*series.pod] += series.samples.back().value;
  }
  if (finding.error.empty()) note_work(values);
  post_.recount();
  for (const Cohort& cohort : post_.cohorts()) {
    for (const Pair& pair : open_pairs(cohort)) {
      if (!finding.error.empty() || !is_warm(pair)) continue;
      PodRecord pod = post_.rollout.pod(pair.updated);
      pod.performance_before = values[post_.rollout.pod_id(pair.untouched)];
      pod.performance_after = values[post_.rollout.pod_id(pair.updated)];
      measured_[pair.updated] = *pod.returned;
      post_.rollout.update(std::move(pod));
    }
  }
  reviewed_.reset();
}

void PerformanceGate::advance() {
  if (std::exchange(reviewed_, post_.edition()) != post_.edition()) {
    pairs_due_.reset();
    for (const Cohort& cohort : post_.cohorts()) {
      if (!post_.rollout.policy().performance.is_on || !post_.is_judged(cohort)) continue;
      review(cohort);
      for (const Pair& pair : open_pairs(cohort)) pairs_due_ = sooner(pairs_due_, pair.due);
    }
  }
  if (pairs_due_ && *pairs_due_ <= post_.now() && poll_.is_due(post_.now(), poll_interval))
    poll_.ask(post_.site.inquirer, CurrentValues{post_.site.fleet.prometheus->performance}, post_.now());
}

std::optional<Instant> PerformanceGate::wake() const {
  return pairs_due_ ? std::max(pairs_due_, poll_.next(poll_interval)) : std::nullopt;
}

void PerformanceGate::review(const Cohort& cohort) {
  const Share tolerated = post_.rollout.policy().performance.tolerated;
  MeanLossTest test{post_.false_halt_chance()};
  const auto add = [&](const PodRecord& pod) {
    if (has_value(pod)) test.add(std::log(*pod.performance_before) - std::log(*pod.performance_after));
  };
  // Pods that are being retried count with the values of their earlier turn.
  for (const std::size_t position : cohort.positions) {
    if (const PodRecord& pod = post_.rollout.pod(position); !has_served_updated(pod)) add(pod);
  }
  for (const std::size_t position : cohort.returned) add(post_.rollout.pod(position));
  Verdict verdict = test.count() > 0 ? judge(test, tolerated)
                                     : Verdict{.kind = Verdict::Kind::undecided, .detail = why_no_values(cohort)};
  // A value that comes late takes its place among the earlier ones, and must not undo what they showed.
  if (verdict.kind != Verdict::Kind::fail &&
      has_failed_under(post_.standing(Gate::performance, {}, cohort.platform), tolerated)) {
    return;
  }
  if (!error_.empty()) verdict.detail += "; the `performance` query fails: " + error_;
  post_.publish({.gate = Gate::performance, .platform = cohort.platform, .verdict = std::move(verdict)}, output_);
}

std::string PerformanceGate::why_no_values(const Cohort& cohort) const {
  if (post_.rollout.policy().performance.against == PerformanceRule::Against::itself) {
    return measures_performance(*post_.rollout.plan().profiles.at(cohort.platform))
               ? "no pod has been measured both before and after its update"
               : "the platform has no pod-wide test; `against: not-updated` compares a query's values instead";
  }
  return has_query(post_.site.fleet, &Prometheus::performance)
             ? "no updated pod has been compared with an untouched one yet"
             : "nothing is measured; set the `performance` query in the fleet file";
}

}  // namespace podwave::sentinel
