#include "cli/app/analysis.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/render/plan_view.hpp"
#include "plans/base/text.hpp"
#include "plans/spelling.hpp"

namespace podwave::cli {
namespace {

/// A pod may be in several.
template <class GroupsOf>
std::vector<PodGroup> group(const RolloutSnapshot& rollout, Instant now, GroupsOf groups_of) {
  std::map<std::string, RolloutSnapshot> parts;
  for (const PodRecord& pod : rollout.pods) {
    for (const std::string& name : groups_of(rollout.record.plan->pods[pod.position]))
      parts.try_emplace(name, rollout.record).first->second.pods.push_back(pod);
  }
  std::vector<PodGroup> groups;
  groups.reserve(parts.size());
  for (const auto& [name, part] : parts) groups.push_back({name, summarise(part, now)});
  return groups;
}

std::vector<std::string> values_of(db::History& history, const std::string& pod, const std::string& key) {
  std::vector<std::string> values;
  if (const auto found = history.pods().find(pod); found != history.pods().end()) {
    for (const Label& label : found->second.labels) {
      if (equal_ignoring_case(label.key, key)) values.push_back(label.value);
    }
  }
  if (values.empty()) values.emplace_back();
  return values;
}

void add_trend(db::History& history, Analysis& analysis) {
  constexpr std::size_t most_points = 12;
  const RolloutRecord& own = analysis.rollout.record;
  const auto& rollouts = history.rollouts();
  for (auto entry = rollouts.rbegin(); entry != rollouts.rend() && analysis.trend.size() < most_points; ++entry) {
    if (entry->id > own.id || entry->purpose != Purpose::update) continue;
    const RolloutSnapshot rollout = entry->id == own.id ? analysis.rollout : history.snapshot(entry->id);
    const Summary summary = summarise(rollout, analysis.now);
    if (!summary.staging_time.p50) continue;
    analysis.trend.insert(analysis.trend.begin(), {entry->name, rollout.record.started, entry->state, summary});
    if (entry->id == own.id || !analysis.earlier.empty() || !summary.pod_time.p50) continue;
    const auto is_compared = [&](const PlannedPod& pod) {
      return std::ranges::count(analysis.by_platform, pod.platform, &PodGroup::name) > 0;
    };
    if (std::ranges::none_of(rollout.record.plan->pods, is_compared)) continue;
    analysis.earlier = entry->name;
    analysis.earlier_shares = db::find_slow_shares(history, rollout);
  }
}

}  // namespace

std::optional<bool> TrendPoint::meets(Duration target) const {
  if (summary.pod_time.p90) return *summary.pod_time.p90 <= target;
  // Its rank falls on a pod that never returned.
  return summary.count(PodState::quarantined) > 0 ? std::optional{false} : std::nullopt;
}

void require_label(db::History& history, const ReportSettings& settings) {
  if (settings.label.empty()) return;
  std::set<std::string_view> keys;
  for (const auto& [name, pod] : history.pods()) {
    if (!pod.label(settings.label).empty()) return;
    for (const Label& label : pod.labels) keys.insert(label.key);
  }
  const std::vector known(keys.begin(), keys.end());
  throw InputError{printable(fmt::format("--by: no pod has a label `{}`{}", settings.label,
                                         known.empty() ? "" : "; " + suggest(settings.label, known)))};
}

Analysis analyse(db::History& history, RolloutId id, const ReportSettings& settings) {
  require_label(history, settings);
  Analysis analysis{history.snapshot(id), history.now(), settings};
  const RolloutSnapshot& rollout = analysis.rollout;
  analysis.by_platform = group(rollout, analysis.now, [](const PlannedPod& pod) { return std::array{pod.platform}; });
  analysis.by_label = group(rollout, analysis.now,
                            [&](const PlannedPod& pod) { return values_of(history, pod.name, settings.label_key()); });
  if (!only_moves_hardware(*rollout.record.plan)) analysis.spent = db::find_time_spent(history, rollout);
  if (rollout.record.plan->is_update()) add_trend(history, analysis);
  analysis.reliability = db::find_reliability(history, id);
  return analysis;
}

}  // namespace podwave::cli
