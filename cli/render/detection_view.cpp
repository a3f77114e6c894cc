#include "cli/render/detection_view.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "orchestrator/gates/detection.hpp"
#include "orchestrator/gates/statistical_rules.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;
using Sentences = std::vector<std::string>;

bool misses_any(const std::vector<Discovery>& catches) {
  return std::ranges::any_of(catches, [](const Discovery& caught) { return !caught.wave; });
}

Sentences names_of(const std::vector<Gate>& gates) {
  Sentences names;
  for (const Gate gate : gates) names.emplace_back(name_of(gate));
  return names;
}

Sentences advice_for(const Plan& plan, const Fleet& fleet, const std::vector<Detection>& detections) {
  const Policy& policy = plan.policy;
  Sentences advice;
  for (const Detection& detection : detections) {
    if (!policy.performance.is_on || !detection.losses.empty()) continue;
    advice.push_back(policy.performance.against == PerformanceRule::Against::itself
                         ? fmt::format("{} has no pod-wide test to compare. Use `against: not-updated` with a "
                                       "`performance` query.",
                                       detection.platform)
                         : fmt::format("Set the `performance` query under `prometheus` in the fleet file, for {}.",
                                       detection.platform));
  }
  if (!policy.interruptions.is_on) return advice;
  if (!has_query(fleet, &Prometheus::interruptions)) {
    advice.emplace_back(
        "A source of interruptions: the `interruptions` query under `prometheus` in the fleet file, or `podwave "
        "interruptions import FILE` during the rollout.");
  }
  if (std::ranges::none_of(detections, misses_any, &Detection::interruptions)) return advice;
  const bool has_both = policy.interruptions.holdback.basis_points > 0 && policy.interruptions.watch > Duration{};
  advice.emplace_back(has_both ? "More hours side by side: a larger `holdback`, a longer `watch`, or longer bakes."
                               : "More hours side by side: a `holdback` with a `watch` under `gates.interruptions`, or "
                                 "longer bakes.");
  return advice;
}

Sentences warnings_for(const Plan& plan, const Fleet& fleet, const std::vector<Detection>& detections) {
  const Policy& policy = plan.policy;
  const InterruptionRule& rule = policy.interruptions;
  Sentences warnings;
  for (const Detection& detection : detections) {
    for (const UnmetClearance& unmet : detection.unmet) {
      const std::string cause = unmet.gate == Gate::performance
                                    ? "too few pods are measured by then"
                                    : fmt::format("{} more is too short to rule out {:g}x",
                                                  format_duration(policy.evidence_deadline), rule.rule_out);
      warnings.push_back(fmt::format(
          "`require: clear` for {} will probably pause even a good release after wave {} on {}: {}. Name a later wave "
          "in `from`.",
          name_of(unmet.gate), plan.waves[unmet.wave].name, detection.platform, cause));
    }
    if (rule.is_on && rule.watch > Duration{} && !detection.has_holdback) {
      warnings.push_back(fmt::format(
          "The watch has no control group on {}: with no pod held back, it shows nothing about interruptions.",
          detection.platform));
    }
  }
  if (rule.is_on && rule.must_clear && plan.waves.size() > 1 && !has_query(fleet, &Prometheus::interruptions))
    warnings.emplace_back("`require: clear` for interruptions cannot be met unless events are imported.");

  const bool sees_jobs = std::ranges::any_of(
      fleet.schedulers, [](const auto& entry) { return entry.second.type != Scheduler::Type::none; });
  double gpus = 0;
  for (std::size_t wave = 0; wave < plan.waves.size(); ++wave) {
    for (const PlannedPod& pod : plan.pods) gpus += pod.wave == wave ? static_cast<double>(pod.gpus) : 0;
    const double wanted = busy_hours_after(plan, policy, wave);
    const bool is_too_many = wanted > gpus * to_seconds(plan.waves[wave].bake + policy.evidence_deadline) / 3600;
    if (!is_too_many && (wanted == 0 || sees_jobs || has_query(fleet, &Prometheus::busy))) continue;
    warnings.push_back(
        fmt::format("Wave {} cannot get its {:.10g} busy GPU-hours, and will pause: {}.", plan.waves[wave].name, wanted,
                    is_too_many ? "its deadline comes first" : "there is no scheduler and no `busy` query"));
  }
  return warnings;
}

Lines describe_platform(const Plan& plan, const Fleet& fleet, const Detection& detection) {
  Table table;
  const auto add = [&](std::string flaw, const Discovery& caught, std::string_view condition = {}) {
    if (!caught.wave) return table.add({std::move(flaw), "probably not caught"}, Tone::warning);
    table.add({std::move(flaw), fmt::format("{}by wave {}, with about {} updated", condition,
                                            plan.waves[*caught.wave].name, count_of(caught.pods, "pod"))},
              condition.empty() ? Tone::plain : Tone::warning);
  };
  const auto add_blind = [&](std::string flaw, bool is_on) {
    table.add({std::move(flaw), is_on ? "not caught: nothing measures it" : "not caught: the gate is off"},
              Tone::warning);
  };
  if (detection.pod_gates.empty()) {
    add_blind("A fault on every pod", true);
  } else {
    table.add(
        {"A fault on every pod", "on the canary, if one of these sees it: " + join(names_of(detection.pod_gates))});
  }
  for (const Discovery& caught : detection.tray_failures)
    add(fmt::format("1 tray in {:.0f} fails", 1 / caught.size), caught);
  for (const Discovery& caught : detection.losses) add(fmt::format("{:g}% slower", 100 * caught.size), caught);
  if (detection.losses.empty()) add_blind("Slower pods", plan.policy.performance.is_on);
  for (const Discovery& caught : detection.interruptions) {
    add(fmt::format("{:g}x the interruptions", caught.size), caught,
        has_query(fleet, &Prometheus::interruptions) ? "" : "only with a source of events: ");
  }
  if (detection.interruptions.empty()) add_blind("More interruptions", false);
  Lines lines{{}, {fmt::format("What the gates will probably catch on {}:", detection.platform), Tone::strong}};
  append(lines, table.lines());
  if (detection.ruled_out && has_query(fleet, &Prometheus::interruptions)) {
    lines.push_back(
        {fmt::format("  A good release ends with about {:g}x the interruptions ruled out.", *detection.ruled_out)});
  }
  return lines;
}

json::array catches_json(const Plan& plan, const std::vector<Discovery>& catches, std::string_view size_key) {
  json::array listed;
  for (const Discovery& caught : catches) {
    listed.push_back(json::object{{size_key, caught.size},
                                  {"wave", caught.wave ? json::value(plan.waves[*caught.wave].name) : json::value()},
                                  {"pods_updated", caught.pods}});
  }
  return listed;
}

}  // namespace

Lines describe_detection(const Plan& plan, const Fleet& fleet) {
  const auto detections = forecast_detection(plan, fleet);
  if (detections.empty()) return {};
  Lines lines;
  for (const Detection& detection : detections) append(lines, describe_platform(plan, fleet, detection));
  lines.push_back(
      {fmt::format("  This assumes {:g}% noise in performance, busy GPUs, and an interruption every {:.10g} "
                   "GPU-hours.",
                   100 * assumed_noise, plan.policy.interruptions.usual_gpu_hours)});
  const Sentences advice = advice_for(plan, fleet, detections);
  if (!advice.empty()) append(lines, {{}, {"What would help:", Tone::strong}});
  for (const std::string& sentence : advice) lines.push_back({"  " + sentence});
  const Sentences warnings = warnings_for(plan, fleet, detections);
  if (!warnings.empty()) lines.emplace_back();
  for (const std::string& sentence : warnings) lines.push_back({"Warning: " + sentence, Tone::warning});
  return lines;
}

json::object detection_json(const Plan& plan, const Fleet& fleet) {
  const auto detections = forecast_detection(plan, fleet);
  json::array platforms;
  for (const Detection& detection : detections) {
    platforms.push_back(json::object{{"platform", detection.platform},
                                     {"canary_gates", texts_json(names_of(detection.pod_gates))},
                                     {"tray_failures", catches_json(plan, detection.tray_failures, "rate")},
                                     {"performance", catches_json(plan, detection.losses, "loss")},
                                     {"interruptions", catches_json(plan, detection.interruptions, "ratio")},
                                     {"ruled_out_ratio", or_null(detection.ruled_out)}});
  }
  return {{"platforms", std::move(platforms)},
          {"has_event_source", has_query(fleet, &Prometheus::interruptions)},
          {"assumed_noise", assumed_noise},
          {"usual_gpu_hours", plan.policy.interruptions.usual_gpu_hours},
          {"advice", texts_json(advice_for(plan, fleet, detections))},
          {"warnings", texts_json(warnings_for(plan, fleet, detections))}};
}

}  // namespace podwave::cli
