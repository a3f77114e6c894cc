#include "cli/web/charts.hpp"

#include <algorithm>
#include <cmath>

#include "cli/web/plot.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli::web {
namespace {

/// A level that is put together from its rises and falls.
class Level {
 public:
  explicit Level(Instant start) : start_(start) {}

  void change(Instant at, double by) { changes_[at] += by; }

  [[nodiscard]] std::vector<Point> until(Instant end) const {
    std::vector<Point> points;
    points.reserve(changes_.size() + 1);
    double level = 0;
    for (const auto& [at, by] : changes_) points.push_back({to_seconds(at - start_), level += by});
    points.push_back({to_seconds(end - start_), level});
    return points;
  }

 private:
  Instant start_;
  std::map<Instant, double> changes_;
};

double peak_of(std::span<const Point> points) {
  return std::ranges::max(points, {}, &Point::y).y;
}

}  // namespace

Html progress_chart(const RolloutSnapshot& rollout, Instant now) {
  const RolloutRecord& record = rollout.record;
  const Instant end = record.ended.value_or(now);
  Level returned{record.started};
  Level out{record.started};
  std::map<std::size_t, Instant> wave_starts;
  for (const PodRecord& pod : rollout.pods) {
    if (!pod.emptied) continue;
    Instant& start = wave_starts.try_emplace(pod.wave, *pod.emptied).first->second;
    start = std::min(start, *pod.emptied);
    if (pod.returned) returned.change(*pod.returned, 1);
    if (pod.drained) out.change(*pod.emptied, 1);
    if (pod.drained && pod.returned) out.change(*pod.returned, -1);
    if (!pod.recalled || pod.state != PodState::rolled_back) continue;
    out.change(pod.since - pod.recall_time, 1);
    out.change(pod.since, -1);
  }
  if (wave_starts.empty()) return {};
  const auto returns = returned.until(end);
  const auto outages = out.until(end);
  Plot plot{Axis::of_time({}, end - record.started), Axis::of_count(static_cast<double>(rollout.pods.size())),
            "since the rollout began", "pods"};
  plot.add_steps(returns, Plot::Stroke::solid, "have returned");
  plot.add_steps(outages, Plot::Stroke::dashed, "out of service");
  for (const auto& [wave, start] : wave_starts)
    plot.mark_across(to_seconds(start - record.started), record.plan->waves[wave].name);
  return plot.finish(fmt::format("Progress: {} of {} have returned, and at most {} were out of service together",
                                 returns.back().y, count_of(rollout.pods.size(), "pod"), peak_of(outages)));
}

Html pod_time_chart(const RolloutSnapshot& rollout, Instant now, Duration target) {
  constexpr Duration::rep most_bars = 48;
  std::vector<Duration> times;
  for (const PodRecord& pod : rollout.pods) {
    if (pod.emptied && pod.returned) times.push_back(std::max(*pod.returned - *pod.emptied, Duration{}));
  }
  if (times.empty()) return {};
  const auto [least, most] = std::ranges::minmax(times);
  const Duration bar = std::chrono::seconds{15} * ((most - least) / most_bars / std::chrono::seconds{15} + 1);
  std::map<Duration::rep, std::size_t> counts;
  for (const Duration time : times) ++counts[time / bar];
  const Duration from = bar * std::max<Duration::rep>(least / bar - 2, 0);
  const Duration to = bar * (most / bar + 3);
  const std::size_t tallest =
      std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->second;
  // With room above for the labels.
  Plot plot{Axis::of_time(from, to), Axis::of_count(1.25 * static_cast<double>(tallest)), "pod time", "pods"};
  for (const auto& [number, count] : counts) {
    plot.add_bar(to_seconds(bar * number), to_seconds(bar * (number + 1)), static_cast<double>(count),
                 fmt::format("{} from {}", count_of(count, "pod"), format_duration(bar * number)));
  }
  const Percentiles marks = summarise(rollout, now).pod_time;
  if (marks.p90) plot.mark_across(to_seconds(*marks.p90), "P90 " + format_duration(*marks.p90), Plot::Weight::main);
  if (marks.p50) plot.mark_across(to_seconds(*marks.p50), "P50 " + format_duration(*marks.p50));
  if (from <= target && target <= to) plot.mark_across(to_seconds(target), "target " + format_duration(target));
  Html chart = plot.finish(fmt::format("Pod times from {} to {}", format_duration(least), format_duration(most)));
  if (!marks.p90) chart += html_of(Lines{{"The P90 falls on a pod that never returned.", Tone::warning}});
  return chart;
}

Html power_chart(const RolloutSnapshot& rollout, std::span<const db::Load> loads, Instant now) {
  if (loads.empty()) return {};
  const RolloutRecord& record = rollout.record;
  const Policy& policy = *record.policy;
  Level level{record.started};
  for (const db::Load& load : loads) {
    level.change(load.ended - policy.stress.length(), load.watts / 1000);
    level.change(load.ended, -load.watts / 1000);
  }
  const Instant end = record.ended.value_or(now);
  const auto points = level.until(end);
  const double budget = policy.stress_power.value_or(Power{}).watts / 1000;
  const bool shows_budget = budget > 0 && budget < 3 * peak_of(points);
  Plot plot{Axis::of_time({}, end - record.started),
            Axis::of_count(std::max(peak_of(points), shows_budget ? budget : 0)), "since the rollout began", "kW"};
  plot.add_steps(points, Plot::Stroke::solid);
  if (shows_budget) plot.mark_up(budget, "the policy's budget");
  const std::string peak =
      fmt::format("At most {} kW", with_commas(static_cast<std::size_t>(std::lround(peak_of(points)))));
  return plot.finish(peak + " under stress")
      .add(
          R"(<p class="line faint">{}. Each tray counts with its GPUs' median draw, for the test's length up to its verdict; pulses are not drawn.</p>)",
          peak);
}

Html trend_chart(std::span<const TrendPoint> trend, Duration target) {
  if (trend.size() < 2) return {};
  constexpr std::size_t letters_across = 72;
  Axis across{0, static_cast<double>(trend.size())};
  Duration highest = target;
  for (const TrendPoint& point : trend) {
    across.ticks.emplace_back(static_cast<double>(across.ticks.size()) + 0.5,
                              printable(point.rollout, letters_across / trend.size()));
    highest = std::max(highest, point.summary.pod_time.p90.value_or(Duration{}));
  }
  Plot plot{across, Axis::of_time({}, scaled(highest, 1.1)), "rollout", "P90 pod time"};
  for (std::size_t index = 0; index < trend.size(); ++index) {
    const auto p90 = trend[index].summary.pod_time.p90;
    const double middle = across.ticks[index].first;
    if (p90)
      plot.add_bar(middle - 0.25, middle + 0.25, to_seconds(*p90),
                   fmt::format("{}: {}", trend[index].rollout, format_duration(*p90)));
  }
  plot.mark_up(to_seconds(target), "target " + format_duration(target));
  return plot.finish("The P90 pod time of each rollout");
}

}  // namespace podwave::cli::web
