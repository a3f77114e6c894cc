#include "cli/render/analysis_view.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "cli/render/plan_view.hpp"
#include "cli/render/progress_view.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

using namespace std::chrono_literals;

std::string signed_duration(Duration change) {
  return abs(change) < 500ms ? "0s" : (change < Duration{} ? "-" : "+") + format_duration(abs(change));
}

Section forecast_section(const Analysis& analysis) {
  const RolloutRecord& record = analysis.rollout.record;
  const Forecast& forecast = record.plan->forecast;
  const Summary summary = summarise(analysis.rollout, analysis.now);
  Section section{"Forecast against actual"};
  section.table.add({"", "Forecast", record.ended ? "Actual" : "So far", "Off by"});
  const auto add = [&](std::string name, Duration expected, std::optional<Duration> actual, auto format) {
    const bool is_comparable =
        actual && expected > Duration{} && record.state == RolloutState::completed && record.dormant == Duration{};
    section.table.add(
        {std::move(name), format(expected), actual ? format(*actual) : "-",
         is_comparable ? fmt::format("{:+.1f}%", 100 * (to_seconds(*actual) / to_seconds(expected) - 1)) : "-"});
  };
  add("Duration", forecast.duration, duration_of(record, analysis.now), format_duration);
  add("Pod time, P50", forecast.pod_time_p50, summary.pod_time.p50, format_duration);
  add("Pod time, P90", forecast.pod_time_p90, summary.pod_time.p90, format_duration);
  add("GPU-hours out of service", forecast.gpu_time_out, summary.gpu_time_out, format_hours);
  section.remarks.push_back({"A forecast waits for no job and no person."});
  return section;
}

/// With the steps that only the earlier rollout had.
std::vector<db::StepShare> steps_of_both(const Analysis& analysis) {
  std::vector<db::StepShare> steps = analysis.spent.steps;
  for (const auto& [title, time] : analysis.earlier_shares) {
    if (std::ranges::count(steps, title, &db::StepShare::title) == 0) steps.push_back({title});
  }
  return steps;
}

Duration earlier_share(const Analysis& analysis, const std::string& title) {
  const auto found = analysis.earlier_shares.find(title);
  return found == analysis.earlier_shares.end() ? Duration{} : found->second;
}

Section time_section(const Analysis& analysis) {
  constexpr Duration noticeable = 15s;
  const bool has_earlier = !analysis.earlier.empty();
  Section section{"Where the time went, along each pod's critical path"};
  const auto add_row = [&](std::vector<std::string> cells) {
    cells.resize(has_earlier ? cells.size() : 4);
    section.table.add(std::move(cells));
  };
  add_row({"Step", "Pods", "Mean", "Slowest tenth", "In " + analysis.earlier, "Change"});
  struct Row {
    Duration of_all{};
    Duration of_slow{};
    Duration earlier{};
  };
  const auto add = [&](const std::string& title, const std::string& pods, const Row& row) {
    add_row({title, pods, format_duration(row.of_all), format_duration(row.of_slow), format_duration(row.earlier),
             signed_duration(row.of_slow - row.earlier)});
  };
  Row rest;
  Row total;
  for (const db::StepShare& step : steps_of_both(analysis)) {
    const Row row{step.of_all, step.of_slow, earlier_share(analysis, step.title)};
    const auto add_to = [&](Row& sum) {
      sum = {sum.of_all + row.of_all, sum.of_slow + row.of_slow, sum.earlier + row.earlier};
    };
    add_to(total);
    std::max({row.of_all, row.of_slow, row.earlier}) < noticeable ? add_to(rest)
                                                                  : add(step.title, with_commas(step.pods), row);
  }
  add("Shorter steps", "", rest);
  add("All", "", total);
  section.remarks.push_back(
      {"A step counts where it held up the rest of its pod. Pods that never returned are left out."});
  if (has_earlier)
    section.remarks.push_back(
        {fmt::format("The last two columns compare the slowest tenth with that of rollout {}, whatever that updated.",
                     analysis.earlier)});
  return section;
}

Section slowest_section(const Analysis& analysis) {
  Section section{"The slowest pods"};
  section.table.add({"Pod", "Time", "Outcome", "Cause"});
  for (const db::SlowPod& pod : analysis.spent.slowest) {
    std::vector<std::string> causes;
    causes.reserve(pod.excesses.size() + 1);
    for (const auto& [title, excess] : pod.excesses)
      causes.push_back(fmt::format("{} {}", title, signed_duration(excess)));
    if (!pod.trouble.empty()) causes.push_back(printable(pod.trouble, 160));
    section.table.add({pod.name, pod.time ? format_duration(*pod.time) : "never returned", words_for(pod.state),
                       causes.empty() ? "no step stands out" : join(causes, "; ")});
  }
  return section;
}

Section trend_section(const Analysis& analysis) {
  const Duration target = analysis.settings.target_p90();
  Section section{"P90 pod time across rollouts, against a target of " + format_duration(target)};
  section.table.add({"Rollout", "Began", "Outcome", "Pods", "P50", "P90", "Target"});
  for (const TrendPoint& point : analysis.trend) {
    const auto meets = point.meets(target);
    section.table.add({point.rollout, format_instant(point.started).substr(0, 10), words_for(point.state),
                       with_commas(point.summary.touched), format_or_dash(point.summary.pod_time.p50),
                       format_or_dash(point.summary.pod_time.p90),
                       !meets   ? "-"
                       : *meets ? "met"
                                : "missed"},
                      meets == false ? Tone::warning : Tone::plain);
  }
  return section;
}

/// To three figures: no count supports more.
std::string rounded(double number) {
  if (number < 100) return fmt::format("{:.3g}", number);
  const double unit = std::pow(10, std::floor(std::log10(number)) - 2);
  return with_commas(static_cast<std::size_t>(std::round(number / unit) * unit));
}

std::string describe(const db::Estimate& estimate) {
  if (!estimate.value || !estimate.high) return "at least " + rounded(estimate.low);
  return fmt::format("{} ({} to {})", rounded(*estimate.value), rounded(estimate.low), rounded(*estimate.high));
}

Section reliability_section(const Analysis& analysis) {
  const db::Reliability& reliability = analysis.reliability;
  const int target = analysis.settings.mtbi_gpu_hours;
  Section section{
      fmt::format("Reliability, against an MTBI of {} GPU-hours", with_commas(static_cast<std::size_t>(target)))};
  if (reliability.by_release.empty()) {
    section.remarks.push_back({"No interruptions are on record. `podwave interruptions fetch` or `import` adds them."});
    return section;
  }
  section.table.add({"", "GPU-hours", "Interruptions", "MTBI in GPU-hours", "A day, on 8,000 GPUs", "Target"});
  const auto add = [&](std::string name, const db::Tally& tally) {
    if (tally.gpu_hours <= 0) return;
    const db::TargetStanding standing = compare(tally, target);
    section.table.add({std::move(name), rounded(tally.gpu_hours), with_commas(tally.interruptions),
                       describe(tally.mtbi()), describe(tally.per_8000_gpus_a_day()), std::string{name_of(standing)}},
                      standing == db::TargetStanding::missed ? Tone::warning : Tone::plain);
  };
  for (const auto& [release, tally] : reliability.by_release)
    add(release.empty() ? "As first found" : "Release " + release, tally);
  add("This rollout's pods, before", reliability.before);
  add("This rollout's pods, after", reliability.after);
  if (const auto ratio = rate_ratio(reliability.before, reliability.after)) {
    const bool is_clear = ratio->low > 1 || (ratio->high && *ratio->high < 1);
    section.remarks.push_back({fmt::format("After it, the rate is {} times what it was before{}.", describe(*ratio),
                                           is_clear ? "" : ": no change is shown")});
  }
  section.remarks.push_back(
      {"Ranges are 95% intervals. Hours are those in service, busy or not, for which interruptions are on record."});
  return section;
}

}  // namespace

std::vector<PodGroup> groups_worth_showing(const Analysis& analysis) {
  std::vector<PodGroup> groups;
  if (analysis.by_platform.size() > 1) groups = analysis.by_platform;
  if (analysis.by_label.size() < 2) return groups;
  const std::string key = analysis.settings.label_key();
  for (const auto& [value, summary] : analysis.by_label)
    groups.push_back({value.empty() ? "no " + key : fmt::format("{} {}", key, value), summary});
  return groups;
}

std::vector<Section> sections_of(const Analysis& analysis) {
  const Plan& plan = *analysis.rollout.record.plan;
  std::vector<Section> sections;
  if (only_moves_hardware(plan)) return sections;
  sections.push_back(forecast_section(analysis));
  if (!analysis.spent.steps.empty()) sections.push_back(time_section(analysis));
  if (!analysis.spent.slowest.empty()) sections.push_back(slowest_section(analysis));
  if (!analysis.trend.empty()) sections.push_back(trend_section(analysis));
  if (plan.is_update()) sections.push_back(reliability_section(analysis));
  return sections;
}

Lines describe_analysis(const Analysis& analysis) {
  Lines lines = describe_report(analysis.rollout, analysis.now, groups_worth_showing(analysis));
  for (const Section& section : sections_of(analysis)) {
    append(lines, {{}, {section.title + ":", Tone::strong}});
    append(lines, section.table.lines());
    for (const Line& remark : section.remarks) lines.push_back({"  " + remark.text, remark.tone});
  }
  return lines;
}

}  // namespace podwave::cli
