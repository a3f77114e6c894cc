#include "db/reports/time_spent.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/summary.hpp"

namespace podwave::db {
namespace {

using Shares = std::map<std::string, Duration>;

Duration time_of(const PodRecord* pod) {
  return *pod->returned - *pod->emptied;
}

/// The slowest first.
std::vector<const PodRecord*> returned_pods(const RolloutSnapshot& rollout) {
  std::vector<const PodRecord*> pods;
  for (const PodRecord& pod : rollout.pods) {
    if (pod.emptied && pod.returned) pods.push_back(&pod);
  }
  std::ranges::stable_sort(pods, std::greater{}, time_of);
  return pods;
}

/// How many of them are at or above their P90.
std::size_t count_slow(std::size_t pods) {
  return pods == 0 ? 0 : pods - Share{9000}.of_rounded_up(pods) + 1;
}

Shares shares_of(const std::vector<Stretch>& path) {
  Shares shares;
  for (const Stretch& stretch : path) shares[stretch.title()] += stretch.length();
  return shares;
}

Shares mean_of(std::span<const Shares> pods) {
  Shares mean;
  for (const Shares& pod : pods) {
    for (const auto& [title, time] : pod) mean[title] += time;
  }
  for (auto& [title, time] : mean) time /= std::ssize(pods);
  return mean;
}

/// A step's own times where it was on the path, so that one that only took another's place there is no excess.
Shares typical_of(std::span<const Shares> pods) {
  std::map<std::string, std::vector<Duration>> times;
  for (const Shares& pod : pods) {
    for (const auto& [title, time] : pod) times[title].push_back(time);
  }
  Shares typical;
  for (auto& [title, own] : times) typical[title] = *percentiles(std::move(own)).p50;
  return typical;
}

class CauseFinder {
 public:
  /// `shares` go with `pods`.
  CauseFinder(History& history, const RolloutSnapshot& rollout, std::span<const PodRecord* const> pods,
              std::span<const Shares> shares)
      : history_(history), rollout_(rollout) {
    std::map<std::string, std::vector<Shares>> by_platform;
    for (std::size_t index = 0; index < pods.size(); ++index)
      by_platform[platform_of(*pods[index])].push_back(shares[index]);
    for (const auto& [platform, own] : by_platform) norms_[platform] = {typical_of(own), own[own.size() / 2]};
  }

  SlowPod explain(const PodRecord& pod) {
    constexpr Duration noticeable = std::chrono::seconds{30};
    constexpr std::size_t most_excesses = 3;
    SlowPod slow{rollout_.record.plan->pods[pod.position].name, pod.state};
    slow.trouble = pod.note;
    if (!pod.emptied || !pod.returned) return slow;
    slow.time = time_of(&pod);
    const auto path = critical_path(history_, pod);
    for (const auto& [title, time] : shares_of(path)) {
      const Duration excess = time - expected_of(pod, *std::ranges::find(path, title, &Stretch::title));
      if (excess >= noticeable) slow.excesses.emplace_back(title, excess);
    }
    std::ranges::stable_sort(slow.excesses, std::greater{}, &std::pair<std::string, Duration>::second);
    slow.excesses.resize(std::min(slow.excesses.size(), most_excesses));
    if (slow.trouble.empty()) slow.trouble = trouble_behind(slow.name, path);
    return slow;
  }

 private:
  /// Of one platform.
  struct Norm {
    Shares typical;
    Shares median_pod;
  };

  [[nodiscard]] const std::string& platform_of(const PodRecord& pod) const {
    return rollout_.record.plan->pods[pod.position].platform;
  }

  Duration expected_of(const PodRecord& pod, const Stretch& stretch) {
    if (stretch.is_rollback || stretch.is_trouble()) return {};
    Norm& norm = norms_[platform_of(pod)];
    return (stretch.kind == Stretch::Kind::running ? norm.typical : norm.median_pod)[stretch.title()];
  }

  /// What lay behind the longest of its troubles.
  std::string trouble_behind(const std::string& pod, const std::vector<Stretch>& path) {
    const auto lost = [](const Stretch& one) { return one.is_trouble() ? one.length() : Duration{}; };
    const auto worst = std::ranges::max_element(path, {}, lost);
    if (worst == path.end() || !worst->is_trouble()) return {};
    std::string text;
    auto rows = history_.connection().query(
        "SELECT text FROM events WHERE pod = ? AND device = ? AND kind = 'trouble' AND +at BETWEEN ? AND ? "
        "ORDER BY id DESC LIMIT 1",
        pod, worst->device, worst->from, worst->until);
    if (!rows.next(text)) return {};
    return worst->device.empty() ? text : fmt::format("{} {}", worst->device, text);
  }

  History& history_;
  const RolloutSnapshot& rollout_;
  std::map<std::string, Norm> norms_;
};

std::vector<SlowPod> find_slowest(const RolloutSnapshot& rollout, std::vector<const PodRecord*> pods,
                                  CauseFinder causes) {
  constexpr std::size_t most = 10;
  // Of a few pods, the faster half are no news.
  pods.resize((pods.size() + 1) / 2);
  for (const PodRecord& pod : rollout.pods) {
    if (pod.state == PodState::quarantined && !pod.returned) pods.insert(pods.begin(), &pod);
  }
  pods.resize(std::min(pods.size(), most));
  std::vector<SlowPod> slowest;
  std::ranges::transform(pods, std::back_inserter(slowest), [&](const PodRecord* pod) { return causes.explain(*pod); });
  return slowest;
}

}  // namespace

TimeSpent find_time_spent(History& history, const RolloutSnapshot& rollout) {
  struct Place {
    /// Summed over stretches: how far through its pod's time each lies.
    double progress = 0;
    std::size_t stretches = 0;
  };
  const auto pods = returned_pods(rollout);
  std::vector<Shares> shares;
  shares.reserve(pods.size());
  std::map<std::string, Place> places;
  for (const PodRecord* pod : pods) {
    const auto path = critical_path(history, *pod);
    shares.push_back(shares_of(path));
    for (const Stretch& stretch : path) {
      Place& place = places[stretch.title()];
      place.progress += to_seconds(stretch.from + stretch.length() / 2 - *pod->emptied) / to_seconds(time_of(pod));
      ++place.stretches;
    }
  }

  TimeSpent spent{.slowest = find_slowest(rollout, pods, {history, rollout, pods, shares})};
  Shares of_slow = mean_of(std::span{shares}.first(count_slow(pods.size())));
  for (const auto& [title, time] : mean_of(shares)) {
    const auto has_it = [&name = title](const Shares& pod) { return pod.contains(name); };
    spent.steps.push_back(
        {title, time, of_slow[title], static_cast<std::size_t>(std::ranges::count_if(shares, has_it))});
  }
  std::ranges::stable_sort(spent.steps, {}, [&](const StepShare& step) {
    const Place& place = places.at(step.title);
    return place.progress / static_cast<double>(place.stretches);
  });
  return spent;
}

std::map<std::string, Duration> find_slow_shares(History& history, const RolloutSnapshot& rollout) {
  auto pods = returned_pods(rollout);
  pods.resize(count_slow(pods.size()));
  std::vector<Shares> shares;
  std::ranges::transform(pods, std::back_inserter(shares),
                         [&](const PodRecord* pod) { return shares_of(critical_path(history, *pod)); });
  return mean_of(shares);
}

}  // namespace podwave::db
