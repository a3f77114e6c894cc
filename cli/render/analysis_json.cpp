#include <boost/json/value.hpp>

#include "cli/render/analysis_view.hpp"
#include "cli/render/json_values.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

json::array groups_json(const std::vector<PodGroup>& groups) {
  json::array listed;
  for (const auto& [name, summary] : groups) {
    listed.push_back(json::object{{"name", or_null(name)},
                                  {"pods", pods_json(summary)},
                                  {"pod_time_s", percentiles_json(summary.pod_time)},
                                  {"gpu_hours_out", tenths_of_hours(summary.gpu_time_out)}});
  }
  return listed;
}

json::object critical_path_json(const Analysis& analysis) {
  json::array steps;
  for (const db::StepShare& step : analysis.spent.steps) {
    steps.push_back(json::object{{"step", step.title},
                                 {"pods", step.pods},
                                 {"mean_s", to_seconds(step.of_all)},
                                 {"slowest_tenth_s", to_seconds(step.of_slow)}});
  }
  json::array earlier;
  for (const auto& [title, time] : analysis.earlier_shares)
    earlier.push_back(json::object{{"step", title}, {"slowest_tenth_s", to_seconds(time)}});
  return {{"steps", std::move(steps)},
          {"earlier_rollout", or_null(analysis.earlier)},
          {"earlier_steps", std::move(earlier)}};
}

json::array slowest_json(const Analysis& analysis) {
  json::array pods;
  for (const db::SlowPod& pod : analysis.spent.slowest) {
    json::array causes;
    for (const auto& [title, excess] : pod.excesses)
      causes.push_back(json::object{{"step", title}, {"excess_s", whole_seconds(excess)}});
    pods.push_back(json::object{{"pod", pod.name},
                                {"outcome", name_of(pod.state)},
                                {"pod_time_s", seconds_json(pod.time)},
                                {"causes", std::move(causes)},
                                {"trouble", or_null(pod.trouble)}});
  }
  return pods;
}

json::object trend_json(const Analysis& analysis) {
  const Duration target = analysis.settings.target_p90();
  json::array points;
  for (const TrendPoint& point : analysis.trend) {
    points.push_back(json::object{{"rollout", point.rollout},
                                  {"started", format_instant(point.started)},
                                  {"outcome", name_of(point.state)},
                                  {"pods", pods_json(point.summary)},
                                  {"pod_time_s", percentiles_json(point.summary.pod_time)},
                                  {"meets_target", or_null(point.meets(target))}});
  }
  return {{"target_p90_s", whole_seconds(target)}, {"rollouts", std::move(points)}};
}

json::object estimate_json(const db::Estimate& estimate) {
  return {{"value", or_null(estimate.value)}, {"low", estimate.low}, {"high", or_null(estimate.high)}};
}

json::value tally_json(const db::Tally& tally, double target) {
  if (tally.gpu_hours <= 0) return nullptr;
  return json::object{{"gpu_hours", tally.gpu_hours},
                      {"interruptions", tally.interruptions},
                      {"mtbi_gpu_hours", estimate_json(tally.mtbi())},
                      {"per_8000_gpus_a_day", estimate_json(tally.per_8000_gpus_a_day())},
                      {"target", name_of(compare(tally, target))}};
}

json::object reliability_json(const db::Reliability& reliability, int target) {
  json::array releases;
  for (const auto& [release, tally] : reliability.by_release) {
    releases.push_back(tally_json(tally, target));
    releases.back().as_object()["release"] = or_null(release);
  }
  const auto ratio = rate_ratio(reliability.before, reliability.after);
  return {{"target_mtbi_gpu_hours", target},
          {"releases", std::move(releases)},
          {"before", tally_json(reliability.before, target)},
          {"after", tally_json(reliability.after, target)},
          {"rate_ratio", ratio ? json::value(estimate_json(*ratio)) : json::value()}};
}

}  // namespace

json::object analysis_json(const Analysis& analysis) {
  json::object report = report_json(analysis.rollout, analysis.now);
  report["platforms"] = groups_json(analysis.by_platform);
  report["by_label"] = {{"key", analysis.settings.label_key()}, {"groups", groups_json(analysis.by_label)}};
  report["critical_path"] = critical_path_json(analysis);
  report["slowest"] = slowest_json(analysis);
  report["trend"] = trend_json(analysis);
  report["reliability"] = reliability_json(analysis.reliability, analysis.settings.mtbi_gpu_hours);
  return report;
}

}  // namespace podwave::cli
