#include "cli/render/plan_view.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/changes_view.hpp"
#include "cli/render/detection_view.hpp"
#include "cli/render/drains_view.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/plan_rules_view.hpp"
#include "orchestrator/gates/statistical_rules.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

std::vector<std::string> pods_of_wave(const Plan& plan, std::size_t wave) {
  std::vector<std::string> names;
  for (const PlannedPod& pod : plan.pods) {
    if (pod.wave == wave) names.push_back(pod.name);
  }
  return names;
}

Approval approval_of(const Plan& plan, const Wave& wave) {
  const WaveRule* rule = plan.policy.wave(wave.name);
  return rule != nullptr ? rule->approval : Approval::none;
}

/// The pods of a first wave with `select` that it took only so that every change is tried.
std::vector<std::string> unselected_canaries(const Plan& plan) {
  const WaveRule* rule = plan.policy.wave(plan.waves.front().name);
  std::vector<std::string> names;
  for (const PlannedPod& pod : plan.pods) {
    if (rule != nullptr && rule->select && pod.wave == 0 && !pod.keeps_wave) names.push_back(pod.name);
  }
  return names;
}

std::string describe_bake(const Plan& plan, std::size_t wave) {
  const Duration bake = plan.waves[wave].bake;
  const double busy_hours = busy_hours_after(plan, plan.policy, wave);
  std::vector<std::string> parts;
  if (bake > Duration{}) parts.push_back(format_duration(bake));
  if (busy_hours > 0) parts.push_back(fmt::format("{:.10g} busy GPU-hours", busy_hours));
  const bool is_last = wave + 1 == plan.waves.size() || plan.waves[wave + 1].name == holdback_wave;
  const bool is_watch = is_last && bake > Duration{} && bake == plan.policy.interruptions.watch;
  return parts.empty() ? "" : fmt::format("then {} {}", is_watch ? "watch" : "bake", join(parts, " and "));
}

Lines describe_waves(const Plan& plan) {
  Table table;
  Lines notes;
  for (std::size_t index = 0; index < plan.waves.size(); ++index) {
    const Wave& wave = plan.waves[index];
    const auto pods = pods_of_wave(plan, index);
    table.add({fmt::format("{}. {}", index + 1, wave.name), count_of(pods.size(), "pod"), describe_bake(plan, index),
               brief_names(pods)});
    if (const Approval approval = approval_of(plan, wave); approval != Approval::none) {
      notes.push_back({fmt::format("  Wave {0} waits for `podwave approve {0}`{1}.", wave.name,
                                   approval == Approval::manual ? "" : " from someone other than the plan's author")});
    }
  }
  if (const auto extra = unselected_canaries(plan); !extra.empty()) {
    notes.push_back(
        {fmt::format("  To try every change, the first wave goes beyond its `select`: {}.", brief_names(extra)),
         Tone::warning});
  }
  if (plan.waves.size() > 1 && plan.policy.order == Order::jobs) {
    const bool any_named = std::ranges::any_of(plan.pods, &PlannedPod::keeps_wave);
    notes.push_back({fmt::format("  Waves are sizes: a busy pod may trade places with a free one of a later wave{}.",
                                 any_named ? ", unless either was named for its wave" : "")});
  }
  Lines lines{{}, {"Waves:", Tone::strong}};
  append(lines, table.lines());
  append(lines, notes);
  return lines;
}

/// For a plan that has no canaries.
Lines describe_visits(const Plan& plan) {
  constexpr auto headings =
      words("", "Nothing is installed. These pods are drained, put through the gates and returned:",
            "These pods are taken back and put through the gates:",
            "This hardware is brought to its baseline, and returns if it passes the gates:",
            "This hardware is drained, and stays out of service until it is repaired:",
            "This hardware returns to service untested:", "No device is touched. The release becomes the baseline of:");
  std::vector<std::string> names;
  for (const PlannedPod& pod : plan.pods) {
    if (pod.is_partial) {
      std::ranges::transform(pod.devices, std::back_inserter(names), &PlannedDevice::name);
    } else {
      names.push_back(pod.name);
    }
  }
  return {{},
          {std::string{headings.at(static_cast<std::size_t>(plan.purpose))}, Tone::strong},
          {"  " + brief_names(std::move(names))}};
}

/// Nothing if there are no items.
Lines warning_section(std::string heading, Lines items) {
  if (items.empty()) return {};
  Lines lines{{}, {std::move(heading), Tone::warning}};
  append(lines, shortened(std::move(items)));
  return lines;
}

Lines describe_split_jobs(const Plan& plan) {
  Lines jobs;
  for (const SplitJob& job : plan.split_jobs) {
    jobs.push_back({fmt::format("  {}: {} in {}", job.name, count_of(job.pods, "pod"), count_of(job.rounds, "round")),
                    Tone::warning});
  }
  return warning_section(
      !plan.is_update()
          ? "The limits keep these jobs' pods from going together:"
          : "Waves or limits keep these jobs' pods from going together, so a restart may find mixed versions:",
      std::move(jobs));
}

Lines describe_left_behind(const Plan& plan) {
  Lines trays;
  for (const PlannedPod& pod : plan.pods) {
    if (!pod.left_behind.empty()) {
      trays.push_back({fmt::format("  {}: {}", pod.name, brief_names(pod.left_behind)), Tone::warning});
    }
  }
  return warning_section("Left behind. These trays could not be read; they are drained with their pod and stay so:",
                         std::move(trays));
}

Lines describe_left_out(const Plan& plan) {
  NamesByText reasons;
  for (const LeftOut& left : plan.left_out) reasons.add(left.reason, left.pod);
  if (reasons.empty()) return {};
  Lines lines{{}, {"Left out:", Tone::warning}};
  append(lines, reasons.lines(Tone::warning));
  return lines;
}

std::string summary_of(const Plan& plan) {
  constexpr auto verbs = words("update", "validate", "roll back", "repair", "quarantine", "reinstate", "adopt it");
  const auto partial = static_cast<std::size_t>(std::ranges::count_if(plan.pods, &PlannedPod::is_partial));
  std::size_t devices = 0;
  for (const PlannedPod& pod : plan.pods) devices += pod.is_partial ? pod.devices.size() : 0;
  std::vector<std::string> subjects;
  if (plan.pods.size() > partial) subjects.push_back(count_of(plan.pods.size() - partial, "pod"));
  if (devices > 0) subjects.push_back(count_of(devices, "device"));
  const std::string work =
      subjects.empty() ? "nothing to do"
                       : fmt::format("{} to {} ({})", join(subjects, " and "),
                                     verbs.at(static_cast<std::size_t>(plan.purpose)), count_of(plan.gpus(), "GPU"));
  const bool has_release = plan.is_update() || plan.purpose == Purpose::rollback;
  const std::string current = has_release ? with_commas(plan.current.size()) + " already current, " : "";
  return fmt::format("Plan: {}, {}{} left out.", work, current, with_commas(plan.left_out.size()));
}

std::string subject_of(const Plan& plan) {
  constexpr auto subjects =
      words("Release ", "Validation", "Rollback ", "Repair", "Quarantine", "Reinstatement", "Adoption of ");
  const std::string subject{subjects.at(static_cast<std::size_t>(plan.purpose))};
  return subject.ends_with(' ') ? subject + plan.release : subject;
}

Lines describe_forecast(const Forecast& forecast) {
  return {{},
          {"Forecast, with some retries and no wait for jobs:", Tone::strong},
          {fmt::format("  {} in all; P90 pod time {}; {} GPU-hours out of service.", format_duration(forecast.duration),
                       format_duration(forecast.pod_time_p90), format_hours(forecast.gpu_time_out))}};
}

}  // namespace

bool only_moves_hardware(const Plan& plan) {
  return plan.purpose > Purpose::repair;
}

Lines describe_plan(const Plan& plan, const Fleet& fleet, std::string_view forecast_basis) {
  Lines lines{{fmt::format("{} on site {}", subject_of(plan), plan.site), Tone::strong}};
  if (!plan.pods.empty()) {
    if (!plan.is_update()) append(lines, describe_visits(plan));
    append(lines, describe_changes(plan));
    append(lines, describe_legs(plan));
    append(lines, describe_drains(plan, fleet));
    if (plan.is_update()) {
      append(lines, describe_way_back(plan));
      append(lines, describe_waves(plan));
    }
    append(lines, describe_split_jobs(plan));
    if (!only_moves_hardware(plan)) {
      append(lines, describe_rules(plan, fleet));
      append(lines, describe_detection(plan, fleet));
      append(lines, describe_forecast(plan.forecast));
      if (!forecast_basis.empty()) lines.push_back({fmt::format("  It goes by {}.", forecast_basis)});
    }
  }
  append(lines, describe_left_behind(plan));
  append(lines, describe_left_out(plan));
  append(lines, {{}, {summary_of(plan), Tone::strong}});
  return lines;
}

json::object plan_json(const Plan& plan, const Fleet& fleet) {
  json::array waves;
  for (const Wave& wave : plan.waves) {
    waves.push_back(
        json::object{{"name", wave.name},
                     {"bake_s", whole_seconds(wave.bake)},
                     {"bake_gpu_hours", plan.is_update() ? busy_hours_after(plan, plan.policy, waves.size()) : 0},
                     {"approval", name_of(approval_of(plan, wave))},
                     {"pods", texts_json(pods_of_wave(plan, waves.size()))}});
  }
  json::array keep_wave;
  json::array left_behind;
  for (const PlannedPod& pod : plan.pods) {
    if (pod.keeps_wave) keep_wave.emplace_back(pod.name);
    for (const std::string& tray : pod.left_behind)
      left_behind.push_back(json::object{{"pod", pod.name}, {"device", tray}});
  }
  json::array split_jobs;
  for (const SplitJob& job : plan.split_jobs) {
    split_jobs.push_back(json::object{{"job", job.name}, {"pods", job.pods}, {"rounds", job.rounds}});
  }
  json::array left_out;
  for (const LeftOut& left : plan.left_out)
    left_out.push_back(json::object{{"pod", left.pod}, {"reason", left.reason}});
  const Forecast& forecast = plan.forecast;
  const json::object pod_time{{"p50", whole_seconds(forecast.pod_time_p50)},
                              {"p90", whole_seconds(forecast.pod_time_p90)}};
  return {{"plan", plan.id},
          {"release", plan.release},
          {"purpose", name_of(plan.purpose)},
          {"pods", plan.pods.size()},
          {"gpus", plan.gpus()},
          {"current_pods", plan.current.size()},
          {"changes", changes_json(plan)},
          {"legs", legs_json(plan)},
          {"no_way_back", texts_json(components_without_way_back(plan))},
          {"waves", std::move(waves)},
          {"keep_wave", std::move(keep_wave)},
          {"drains", drains_json(plan, fleet)},
          {"split_jobs", std::move(split_jobs)},
          {"rules", rules_json(plan.policy)},
          {"detection", plan.is_update() ? json::value(detection_json(plan, fleet)) : json::value()},
          {"left_behind", std::move(left_behind)},
          {"left_out", std::move(left_out)},
          {"forecast", json::object{{"duration_s", whole_seconds(forecast.duration)},
                                    {"pod_time_s", pod_time},
                                    {"gpu_hours_out", to_seconds(forecast.gpu_time_out) / 3600}}}};
}

}  // namespace podwave::cli
