#include "cli/web/metrics.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "cli/render/progress_view.hpp"
#include "cli/render/standings_view.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli::web {
namespace {

using Labels = std::vector<std::pair<std::string_view, std::string_view>>;

/// The format wants each metric's series together.
class Exposition {
 public:
  void add(std::string_view name, std::string_view help, const Labels& labels, double value) {
    std::string& text = families_[std::string{name}];
    if (text.empty()) {
      text = fmt::format("# HELP podwave_{0} {1}\n# TYPE podwave_{0} {2}\n", name, help,
                         name.ends_with("_total") ? "counter" : "gauge");
    }
    std::vector<std::string> pairs(labels.size());
    std::ranges::transform(labels, pairs.begin(),
                           [](const auto& label) { return fmt::format("{}={}", label.first, quoted(label.second)); });
    text += fmt::format("podwave_{}{} {}\n", name, pairs.empty() ? "" : "{" + join(pairs, ",") + "}",
                        std::isinf(value) ? "+Inf" : fmt::format("{}", value));
  }

  /// A series for each of an enum's words, so that none appears out of nothing.
  template <NamedEnum E, class ValueOf>
  void add_each(std::string_view name, std::string_view help, Labels labels, std::string_view key, ValueOf value_of) {
    labels.emplace_back(key, "");
    for (const std::string_view word : enum_names(E{})) {
      labels.back().second = word;
      add(name, help, labels, static_cast<double>(value_of(*parse_enum<E>(word))));
    }
  }

  [[nodiscard]] std::string text() const {
    std::string all;
    for (const auto& [name, family] : families_) all += family;
    return all;
  }

 private:
  static std::string quoted(std::string_view value) {
    std::string text = "\"";
    for (const char letter : printable(value, 200))
      text.append(letter == '"' || letter == '\\' ? 1 : 0, '\\').push_back(letter);
    return text + '"';
  }

  std::map<std::string, std::string> families_;
};

double unix_seconds(Instant at) {
  return to_seconds(at.time_since_epoch());
}

void add_rollout(Exposition& out, const RolloutSnapshot& rollout, Instant now) {
  const RolloutRecord& record = rollout.record;
  const Summary summary = summarise(rollout, now);
  const Labels own{{"rollout", record.name}};
  out.add_each<RolloutState>("rollout_state", "1 for the state that the rollout is in.", own, "state",
                             [&](RolloutState state) { return state == record.state; });
  out.add_each<PodState>("rollout_pods", "The rollout's pods, by state.", own, "state",
                         [&](PodState state) { return summary.count(state); });
  out.add("rollout_halts", "How many halts the rollout has had.", own, static_cast<double>(record.halts.size()));
  out.add("rollout_paused_by_person", "1 if an operator has paused the rollout.", own,
          record.paused_by_person && !record.ended ? 1 : 0);
  out.add("rollout_stalled_seconds",
          "For how long the rollout has been held up by something that no running work will change.", own,
          record.stalled_since && !record.ended ? to_seconds(now - *record.stalled_since) : 0);
  out.add("rollout_duration_seconds", "How long the rollout has run.", own, to_seconds(duration_of(record, now)));
  out.add("rollout_forecast_seconds", "How long the rollout was forecast to take.", own,
          to_seconds(record.plan->forecast.duration));
  out.add("rollout_out_of_service_gpu_seconds", "The GPU time that the rollout has taken out of service.", own,
          to_seconds(summary.gpu_time_out));

  const Percentiles& times = summary.pod_time;
  for (const auto& [percentile, time] : {std::pair{"50", times.p50}, {"90", times.p90}, {"99", times.p99}}) {
    if (!time && summary.count(PodState::quarantined) == 0) continue;
    out.add("pod_time_seconds", "Pod time so far; +Inf where the rank falls on a pod that never returned.",
            {{"rollout", record.name}, {"percentile", percentile}}, time ? to_seconds(*time) : HUGE_VAL);
  }
  for (const Standing& standing : standings_of(record)) {
    out.add_each<Verdict::Kind>("gate_verdict", "1 for where a gate that judges the whole rollout stands.",
                                {{"rollout", record.name},
                                 {"gate", name_of(standing.gate)},
                                 {"name", standing.name},
                                 {"platform", standing.platform}},
                                "verdict", [&](Verdict::Kind kind) { return kind == standing.verdict.kind; });
  }
}

void add_site(Exposition& out, db::History& history) {
  std::map<std::string_view, std::pair<double, double>> platforms;
  for (const auto& [name, pod] : history.pods()) {
    if (pod.dropped || pod.state == HardwareState::absent) continue;
    ++platforms[pod.platform].first;
    platforms[pod.platform].second += static_cast<double>(pod.gpus);
  }
  for (const auto& [platform, counts] : platforms) {
    out.add("fleet_pods", "The pods of the fleet.", {{"platform", platform}}, counts.first);
    out.add("fleet_gpus", "The GPUs of the fleet.", {{"platform", platform}}, counts.second);
  }
  const auto quarantines = history.quarantines();
  const auto pods = std::ranges::count_if(quarantines, [](const db::KeptOut& entry) { return entry.device.empty(); });
  out.add("quarantined_pods", "Pods that are in quarantine whole.", {}, static_cast<double>(pods));
  out.add("quarantined_devices", "Devices that are in quarantine by themselves.", {},
          static_cast<double>(std::ssize(quarantines) - pods));
  const auto restraints = history.restraints();
  out.add_each<Restraint::Kind>(
      "restrained_pods", "Pods that an operator has held or stopped.", {}, "kind",
      [&](Restraint::Kind kind) { return std::ranges::count(restraints, kind, &db::KeptOut::restraint); });

  double events = 0;
  double outside = 0;
  history.connection()
      .query(
          "SELECT (SELECT max(id) FROM events), count(*) FROM events INDEXED BY headlines WHERE kind = 'outside' AND "
          "outcome = 'outside' "
          "AND kind != 'intent' AND kind != 'step' AND kind != 'verdict' AND kind != 'seen'")
      .next(events, outside);
  out.add("events_total", "The events in the history.", {}, events);
  out.add("outside_changes_total", "How often a device was found to run versions that podwave had not given it.", {},
          outside);
  if (const auto scan = history.site().scheduled_scan)
    out.add("scheduled_scan_timestamp_seconds", "When the last scheduled scan began.", {}, unix_seconds(*scan));
}

}  // namespace

std::string metrics_of(db::History& history, const ReportSettings& settings, bool has_controller) {
  constexpr std::size_t most_rollouts = 10;
  Exposition out;
  out.add("controller_running", "1 if a process is the site's controller.", {}, has_controller ? 1 : 0);
  out.add("pod_time_target_seconds", "The P90 pod time that the site aims for.", {}, to_seconds(settings.target_p90()));
  add_site(out, history);
  const auto rollouts = history.in_sight();
  for (const RolloutId id : std::span{rollouts}.last(std::min(rollouts.size(), most_rollouts)))
    add_rollout(out, history.snapshot(id), history.now());
  return out.text();
}

}  // namespace podwave::cli::web
