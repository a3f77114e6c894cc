#include "cli/render/report_view.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/plan_view.hpp"
#include "cli/render/progress_view.hpp"
#include "cli/render/standings_view.hpp"
#include "orchestrator/summary.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

std::string_view verb_of(const Halt& halt) {
  if (halt.gate == abort_gate) return "Aborted";
  return halt.gate == rollback_gate ? "Called back" : "Halted";
}

}  // namespace

json::value seconds_json(const std::optional<Duration>& duration) {
  if (!duration) return nullptr;
  return whole_seconds(*duration);
}

json::object percentiles_json(const Percentiles& times) {
  return {{"p50", seconds_json(times.p50)},
          {"p90", seconds_json(times.p90)},
          {"p99", seconds_json(times.p99)},
          {"max", seconds_json(times.max)}};
}

json::object pods_json(const Summary& summary) {
  return {{"total", summary.pods},
          {"touched", summary.touched},
          {"updated", summary.count(PodState::updated)},
          {"rolled_back", summary.count(PodState::rolled_back)},
          {"quarantined", summary.count(PodState::quarantined)},
          {"current", summary.count(PodState::current)},
          {"skipped", summary.count(PodState::skipped)},
          {"not_started", summary.count(PodState::not_started)},
          {"validated", summary.count(PodState::validated)},
          {"unhealthy", summary.count(PodState::unhealthy)},
          {"recalled", summary.count(PodState::recalled)},
          {"reinstated", summary.count(PodState::reinstated)}};
}

Table times_table(const RolloutSnapshot& rollout, Instant now, std::span<const PodGroup> groups) {
  Table table;
  const auto add = [&](std::string name, const Percentiles& times) {
    table.add({std::move(name), format_or_dash(times.p50), format_or_dash(times.p90), format_or_dash(times.p99),
               format_or_dash(times.max)});
  };
  const Summary summary = summarise(rollout, now);
  table.add({"", "P50", "P90", "P99", "max"});
  add("Staging", summary.staging_time);
  add("Waiting for jobs", summary.wait_for_jobs);
  const auto& waves = rollout.record.plan->waves;
  for (std::size_t wave = 0; wave < waves.size() && waves.size() > 1; ++wave) {
    const Percentiles times = summarise(rollout, now, wave).pod_time;
    if (times.p50) add("Pods of wave " + waves[wave].name, times);
  }
  for (const PodGroup& group : groups) add("Pods of " + group.name, group.summary.pod_time);
  add("All pods", summary.pod_time);
  return table;
}

Lines describe_report(const RolloutSnapshot& rollout, Instant now, std::span<const PodGroup> groups) {
  const RolloutRecord& record = rollout.record;
  const Forecast& forecast = record.plan->forecast;
  const Summary summary = summarise(rollout, now);
  Table facts;
  facts.add({"Pods", fmt::format("{} ({}): {}", with_commas(summary.pods), count_of(summary.gpus, "GPU"),
                                 describe_counts(summary, record.plan->purpose))});
  const bool has_forecast = !only_moves_hardware(*record.plan);
  if (record.plan->purpose == Purpose::adoption)
    facts.add({"Baseline", record.plan->release + "; no device was changed. `podwave drift` shows what differs"});
  if (has_forecast) {
    facts.add({"Duration", fmt::format("{} (forecast {})", format_duration(duration_of(record, now)),
                                       format_duration(forecast.duration))});
    facts.add({"Out of service", fmt::format("{} GPU-hours (forecast {})", format_hours(summary.gpu_time_out),
                                             format_hours(forecast.gpu_time_out))});
  }
  if (summary.devices_quarantined > 0)
    facts.add({"Quarantined", count_of(summary.devices_quarantined, "device")}, Tone::warning);

  Lines lines{{fmt::format("{}: {}", title_of(record), words_for(record.state)), tone_of(record)}};
  append(lines, facts.lines());
  append(lines, describe_standings(record, now));
  append(lines, describe_trouble(rollout));
  if (!has_forecast || !summary.staging_time.p50) return lines;
  lines.emplace_back();
  append(lines, times_table(rollout, now, groups).lines());
  const auto or_never = [&](const std::optional<Duration>& time) {
    if (time) return format_duration(*time);
    return std::string{summary.count(PodState::quarantined) > 0 ? "on a pod that never returned"
                                                                : "unknown, as no pod has returned yet"};
  };
  append(lines,
         {{},
          {fmt::format("Pod time: P50 {}, P90 {}", or_never(summary.pod_time.p50), or_never(summary.pod_time.p90)),
           Tone::strong}});
  return lines;
}

Lines describe_trouble(const RolloutSnapshot& rollout) {
  const RolloutRecord& record = rollout.record;
  Lines lines;
  for (const Halt& halt : record.halts) {
    lines.push_back({fmt::format("  {} in wave {}{}: {}", verb_of(halt), halt.wave,
                                 halt.platform.empty() ? "" : " on " + halt.platform, halt.reason),
                     Tone::bad});
  }
  if (record.state == RolloutState::paused) {
    lines.push_back({"  Paused: " + record.pause_reason, Tone::warning});
    // A gate's reason names the ways on, and a plain resume is none of them.
    if (!record.paused_by_gate)
      lines.push_back({fmt::format("  To go on: `podwave resume --rollout {}`", record.name), Tone::warning});
  }
  NamesByText pods;
  for (const PodRecord& pod : rollout.pods) {
    if (record.ended && pod.staged && !pod.touched)
      pods.add("images are left staged, where no reboot activates them", record.plan->pods[pod.position].name);
    if (pod.note.empty()) continue;
    const bool is_told = std::ranges::count(record.halts, pod.note, &Halt::reason) > 0;
    pods.add(words_for(pod.state) + (is_told ? "" : ": " + pod.note), record.plan->pods[pod.position].name);
  }
  append(lines, pods.lines(Tone::warning));
  if (const std::string advice = advice_after_halt(rollout); !advice.empty()) lines.push_back({"  " + advice});
  if (!lines.empty()) lines.insert(lines.begin(), Line{});
  return lines;
}

std::string advice_after_halt(const RolloutSnapshot& rollout) {
  const RolloutRecord& record = rollout.record;
  if (record.state != RolloutState::halted || !record.plan->is_update()) return {};
  std::string advice = "A halted rollout does not go on. Plan again, with a mended release or other pods.";
  const auto updated = static_cast<std::size_t>(std::ranges::count(rollout.pods, PodState::updated, &PodRecord::state));
  if (updated > 0) {
    advice += fmt::format(" `podwave rollback --all --rollout {}` takes back the {} that it updated.", record.name,
                          count_of(updated, "pod"));
  }
  return advice;
}

json::object report_json(const RolloutSnapshot& rollout, Instant now) {
  const RolloutRecord& record = rollout.record;
  const Summary summary = summarise(rollout, now);
  std::vector<Halt> stops = record.halts;
  if (record.state == RolloutState::paused && record.paused_by_gate) stops.push_back(*record.paused_by_gate);
  json::array halts;
  for (const Halt& halt : stops) {
    halts.push_back(json::object{
        {"platform", or_null(halt.platform)}, {"gate", halt.gate}, {"wave", halt.wave}, {"reason", halt.reason}});
  }
  json::array waves;
  for (const Wave& wave : record.plan->waves) {
    const Summary part = summarise(rollout, now, waves.size());
    waves.push_back(
        json::object{{"name", wave.name}, {"pods", pods_json(part)}, {"pod_time_s", percentiles_json(part.pod_time)}});
  }
  return {{"rollout", record.name},
          {"release", record.plan->release},
          {"purpose", name_of(record.plan->purpose)},
          {"outcome", name_of(record.state)},
          {"gpus", summary.gpus},
          {"duration_s", seconds_json(duration_of(record, now))},
          {"forecast_duration_s", seconds_json(record.plan->forecast.duration)},
          {"forecast_pod_time_s", json::object{{"p50", seconds_json(record.plan->forecast.pod_time_p50)},
                                               {"p90", seconds_json(record.plan->forecast.pod_time_p90)}}},
          {"forecast_gpu_hours_out", tenths_of_hours(record.plan->forecast.gpu_time_out)},
          {"gpu_hours_out", tenths_of_hours(summary.gpu_time_out)},
          {"pods", pods_json(summary)},
          {"devices_quarantined", summary.devices_quarantined},
          {"pod_time_s", percentiles_json(summary.pod_time)},
          {"staging_s", percentiles_json(summary.staging_time)},
          {"wait_for_jobs_s", percentiles_json(summary.wait_for_jobs)},
          {"waves", std::move(waves)},
          {"halts", std::move(halts)},
          {"gates", standings_json(record, now)},
          {"pause", record.state == RolloutState::paused ? json::value(record.pause_reason) : json::value()}};
}

ExitCode exit_code_of(const RolloutSnapshot& rollout) {
  if (rollout.record.state != RolloutState::completed) return ExitCode::halted;
  const Summary summary = summarise(rollout, {});
  const bool is_as_asked = rollout.record.plan->purpose == Purpose::quarantine
                               ? summary.count(PodState::quarantined) == summary.pods
                               : !summary.has_exceptions();
  return is_as_asked ? ExitCode::done : ExitCode::exceptions;
}

std::string command_to_continue(const RolloutRecord& rollout) {
  return fmt::format("`podwave apply --rollout {}`", rollout.name);
}

}  // namespace podwave::cli
