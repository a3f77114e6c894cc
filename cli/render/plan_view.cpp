#include "cli/render/plan_view.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

/// One change, and how far it reaches.
struct Reach {
  ChangeId change;
  std::size_t devices = 0;
  std::vector<std::string> pods;
};

/// In the release's order.
std::vector<Reach> reaches_of(const Plan& plan) {
  std::vector<Reach> reaches(plan.changes.size());
  for (const PlannedPod& pod : plan.pods) {
    for (const PlannedDevice& device : pod.devices) {
      for (const ChangeId change : device.changes) {
        Reach& reach = reaches[change.index()];
        reach.change = change;
        ++reach.devices;
        if (reach.pods.empty() || reach.pods.back() != pod.name) reach.pods.push_back(pod.name);
      }
    }
  }
  std::ranges::stable_sort(reaches, {}, [&](const Reach& reach) { return plan.changes[reach.change.index()].target; });
  return reaches;
}

std::vector<std::string> pods_of_wave(const Plan& plan, std::size_t wave) {
  std::vector<std::string> names;
  for (const PlannedPod& pod : plan.pods) {
    if (pod.wave == wave) names.push_back(pod.name);
  }
  return names;
}

void add_change(const Plan& plan, const Reach& reach, Table& table) {
  const Target& target = plan.target_of(reach.change);
  const auto& found = plan.changes[reach.change.index()].found;
  const auto wanted = target.wanted_versions();
  const std::string name = "~ " + target.component;
  const std::string devices = count_of(reach.devices, "device");
  if (found.size() == 1) return table.add({name, devices, fmt::format("{} -> {}", found[0], wanted[0])});

  table.add({name, devices, ""});
  for (std::size_t index = 0; index < found.size(); ++index) {
    const bool stays = std::ranges::any_of(
        target.expect[index].versions, [&](const std::string& version) { return same_version(version, found[index]); });
    if (!stays)
      table.add({"    " + target.expect[index].pattern, "", fmt::format("{} -> {}", found[index], wanted[index])});
  }
}

Lines describe_changes(const Plan& plan, const std::vector<Reach>& reaches) {
  Lines lines;
  for (const auto& [platform, profile] : plan.profiles) {
    const auto pods = static_cast<std::size_t>(std::ranges::count(plan.pods, platform, &PlannedPod::platform));
    if (pods == 0) continue;
    Table table;
    for (const Reach& reach : reaches) {
      if (plan.target_of(reach.change).platform == platform) add_change(plan, reach, table);
    }
    append(lines, {{}, {fmt::format("On {} of {}:", count_of(pods, "pod"), platform), Tone::strong}});
    append(lines, table.lines());
  }
  return lines;
}

Lines describe_way_back(const Plan& plan, const std::vector<Reach>& reaches) {
  Lines lacking;
  for (const Reach& reach : reaches) {
    if (plan.way_back_of(reach.change) != nullptr) continue;
    lacking.push_back({fmt::format("  ! {} on {}: no previous release has {}", plan.target_of(reach.change).component,
                                   brief_names(reach.pods), join(plan.changes[reach.change.index()].found)),
                       Tone::warning});
  }
  if (!lacking.empty()) {
    Lines lines{{}, {"No way back. If one of these pods fails, it is quarantined, not rolled back:", Tone::warning}};
    append(lines, shortened(lacking));
    return lines;
  }
  std::vector<std::string> releases;
  for (const Target& old : plan.previous) {
    if (std::ranges::count(releases, old.release) == 0) releases.push_back(old.release);
  }
  return {{}, {fmt::format("Every change has a way back, with the images of release {}.", join(releases))}};
}

Lines describe_waves(const Plan& plan) {
  Table table;
  for (std::size_t wave = 0; wave < plan.waves.size(); ++wave) {
    const auto pods = pods_of_wave(plan, wave);
    const Duration bake = plan.waves[wave].bake;
    table.add({fmt::format("{}. {}", wave + 1, plan.waves[wave].name), count_of(pods.size(), "pod"),
               bake > Duration{} ? "then bake " + format_duration(bake) : "", brief_names(pods)});
  }
  Lines lines{{}, {"Waves:", Tone::strong}};
  append(lines, table.lines());
  return lines;
}

Lines describe_rules(const Plan& plan, std::size_t site_pods) {
  const Policy& policy = plan.policy;
  std::vector<std::string> gates;
  for (const Gate gate : {Gate::health, Gate::links, Gate::stress}) {
    constexpr auto consequences = words("is only noted", "pauses", "rolls back");
    gates.push_back(
        fmt::format("{} {}", name_of(gate), consequences.at(static_cast<std::size_t>(policy.on_fail(gate)))));
  }
  return {
      {},
      {"Rules:", Tone::strong},
      {fmt::format("  At most {} of the site's {} out of service at once.",
                   with_commas(std::min(policy.out_of_service.of(site_pods), site_pods)), count_of(site_pods, "pod"))},
      {policy.staging == Staging::under_jobs ? "  Images are staged while jobs run; all else waits for the drain."
                                             : "  Nothing is sent to a pod until it is drained and empty."},
      {fmt::format("  A pod returns when {}% of its GPUs have passed every gate.",
                   static_cast<double>(policy.min_healthy_gpus.basis_points) / 100)},
      {fmt::format("  On failure: {}.", join(gates))},
      {fmt::format("  The rollout halts if the release is blamed, or if more than {} failed.",
                   count_of(policy.failed_pods.of(plan.pods.size()), "pod"))}};
}

Lines describe_left_out(const Plan& plan) {
  NamesByText reasons;
  for (const LeftOut& left : plan.left_out) reasons.add(left.reason, left.pod);
  if (reasons.empty()) return {};
  Lines lines{{}, {"Left out:", Tone::warning}};
  append(lines, reasons.lines(Tone::warning));
  return lines;
}

json::array texts(const std::vector<std::string>& items) {
  return json::array(items.begin(), items.end());
}

}  // namespace

Lines describe_plan(const Plan& plan, std::size_t site_pods) {
  Lines lines{{fmt::format("Release {} on site {}", plan.release, plan.site), Tone::strong}};
  if (!plan.pods.empty()) {
    const auto reaches = reaches_of(plan);
    append(lines, describe_changes(plan, reaches));
    append(lines, describe_way_back(plan, reaches));
    append(lines, describe_waves(plan));
    append(lines, describe_rules(plan, site_pods));
    const Forecast& forecast = plan.forecast;
    append(lines, {{},
                   {"Forecast, from the platforms' usual durations and with no wait for jobs:", Tone::strong},
                   {fmt::format("  {} in all; P90 pod time {}; {} GPU-hours out of service.",
                                format_duration(forecast.duration), format_duration(forecast.pod_time_p90),
                                format_hours(forecast.gpu_time_out))}});
  }
  append(lines, describe_left_out(plan));
  const std::string work = plan.pods.empty() ? "nothing to do"
                                             : fmt::format("{} to update ({})", count_of(plan.pods.size(), "pod"),
                                                           count_of(plan.gpus(), "GPU"));
  append(lines, {{},
                 {fmt::format("Plan: {}, {} already current, {} left out.", work, with_commas(plan.current_pods),
                              with_commas(plan.left_out.size())),
                  Tone::strong}});
  return lines;
}

json::object plan_json(const Plan& plan) {
  json::array changes;
  for (const Reach& reach : reaches_of(plan)) {
    const Target& target = plan.target_of(reach.change);
    const Target* way_back = plan.way_back_of(reach.change);
    changes.push_back(json::object{{"platform", target.platform},
                                   {"component", target.component},
                                   {"from", texts(plan.changes[reach.change.index()].found)},
                                   {"to", texts(target.wanted_versions())},
                                   {"devices", reach.devices},
                                   {"pods", reach.pods.size()},
                                   {"way_back", way_back != nullptr ? json::value(way_back->release) : json::value()}});
  }
  json::array waves;
  for (const Wave& wave : plan.waves) {
    waves.push_back(json::object{
        {"name", wave.name}, {"bake_s", whole_seconds(wave.bake)}, {"pods", texts(pods_of_wave(plan, waves.size()))}});
  }
  json::array left_out;
  for (const LeftOut& left : plan.left_out)
    left_out.push_back(json::object{{"pod", left.pod}, {"reason", left.reason}});
  const Forecast& forecast = plan.forecast;
  const json::object pod_time{{"p50", whole_seconds(forecast.pod_time_p50)},
                              {"p90", whole_seconds(forecast.pod_time_p90)}};
  return {{"plan", plan.id},
          {"release", plan.release},
          {"pods", plan.pods.size()},
          {"gpus", plan.gpus()},
          {"current_pods", plan.current_pods},
          {"changes", std::move(changes)},
          {"waves", std::move(waves)},
          {"left_out", std::move(left_out)},
          {"forecast", json::object{{"duration_s", whole_seconds(forecast.duration)},
                                    {"pod_time_s", pod_time},
                                    {"gpu_hours_out", to_seconds(forecast.gpu_time_out) / 3600}}}};
}

}  // namespace podwave::cli
