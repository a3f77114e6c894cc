#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plans/base/enum_names.hpp"
#include "plans/base/time.hpp"
#include "plans/calendar.hpp"
#include "plans/gate_rules.hpp"
#include "plans/selector.hpp"
#include "plans/share.hpp"

namespace podwave {

/// A count, a share, or a share with a count as its ceiling.
struct Limit {
  std::optional<Share> share;
  std::optional<std::size_t> count;

  /// A share rounds down, but never below one.
  [[nodiscard]] std::size_t of(std::size_t whole) const;
};

/// A limit on the pods that are down, among all of a site's or those with one label.
struct DownLimit {
  Limit limit;
  /// The share is of GPUs; a count, or a ceiling, is still of pods.
  bool of_gpus = false;
};

struct Bandwidth {
  double bits_per_second = 0;
};

struct Power {
  double watts = 0;
};

/// How long to wait for a draining pod's jobs, and what then.
struct DrainRule {
  enum class Then { evict, skip, pause };

  Duration deadline = std::chrono::days{60};
  Then then = Then::skip;
};
constexpr auto enum_names(DrainRule::Then /*tag*/) {
  return words("evict", "skip", "pause");
}

/// `jobs` takes idle pods first, then those that free up soonest. `inventory` keeps to the fleet file.
enum class Order { jobs, inventory };
constexpr auto enum_names(Order /*tag*/) {
  return words("jobs", "inventory");
}

/// What becomes of a pod with a device that cannot be read.
enum class Unreachable { refuse, skip_pod, leave_behind };
constexpr auto enum_names(Unreachable /*tag*/) {
  return words("refuse", "skip-pod", "leave-behind");
}

/// `second_person` is anyone but the plan's author.
enum class Approval { none, manual, second_person };
constexpr auto enum_names(Approval /*tag*/) {
  return words("none", "manual", "second-person");
}

enum class Staging { under_jobs, after_drain };
constexpr auto enum_names(Staging /*tag*/) {
  return words("under-jobs", "after-drain");
}

/// Has `pods` or `up_to`, unless it has `select`.
struct WaveRule {
  std::string name;
  /// So many more pods, of each platform if `per_platform`.
  std::optional<std::size_t> pods;
  bool per_platform = false;
  /// The share of the plan's pods that are done when this wave is.
  std::optional<Share> up_to;
  Duration bake{};
  /// Wanted before the wave drains a pod.
  Approval approval = Approval::none;
  /// The wave takes only such pods. With this alone, it takes them all.
  std::optional<Selector> select;
  /// The bake also lasts until the updated pods have been busy for so many GPU-hours.
  double bake_gpu_hours = 0;
};

/// The wave that the planner adds for `InterruptionRule::holdback`. It has no rule in `Policy::waves`.
constexpr std::string_view holdback_wave = "holdback";

/// Versions that are never installed.
struct Ban {
  /// Empty for every platform.
  std::string platform;
  std::string component;
  /// Never empty. Each may hold `*`.
  std::vector<std::string> versions;
  /// The site's own words. May be empty.
  std::string because;
};

/// How carefully to go. The defaults are those of a file that holds only `format: 1`.
struct Policy {
  /// The first is the canary, and the last has `up_to: 100%`.
  std::vector<WaveRule> waves = default_waves();
  DownLimit out_of_service{{.share = Share{200}}};
  /// By label key: holds for each of its values by itself.
  std::map<std::string, DownLimit> per_label;
  std::optional<Bandwidth> upload;
  std::map<std::string, Bandwidth> upload_per_label;
  Limit failed_pods{.share = Share{200}};
  /// The most that stress tests may raise or drop the site's load in any 60 s.
  std::optional<Power> ramp;
  /// The most that stress tests may draw together: on the site, and by label key, for each of its values.
  std::optional<Power> stress_power;
  std::map<std::string, Power> stress_power_per_label;
  Staging staging = Staging::under_jobs;
  DrainRule drain;
  Order order = Order::jobs;
  Unreachable unreachable = Unreachable::refuse;
  Calendar calendar;
  /// Pods that no plan takes.
  std::optional<Selector> exclude;
  Share min_healthy_gpus = hundred_percent;
  /// Components that are updated without a drain where their profile allows it.
  std::vector<std::string> update_under_jobs;
  /// Nothing is installed yet, so `rollback` leaves the pod as it is.
  OnFail on_before_fail = OnFail::rollback;
  OnFail on_health_fail = OnFail::rollback;
  OnFail on_links_fail = OnFail::rollback;
  OnFail on_stress_fail = OnFail::rollback;
  StressRule stress;
  PerformanceRule performance;
  InterruptionRule interruptions;
  std::vector<SiteGate> site_gates;
  /// The chance that the statistical gates together ever stop a good release.
  Share false_halts{500};
  /// How long a wave waits for busy GPU-hours, or for a gate to clear, before it pauses.
  Duration evidence_deadline = std::chrono::days{7};
  RollbackScope rollback = RollbackScope::failing_pods;
  std::vector<Ban> banned;
  /// Text that loads as this policy. Plans freeze it.
  std::string source = "format: 1\n";

  /// Each of the site's own gates has its own.
  [[nodiscard]] OnFail on_fail(Gate gate) const;
  /// Null if there is none of that name. The holdback has a rule with no bake and no approval.
  [[nodiscard]] const WaveRule* wave(std::string_view name) const;
  static std::vector<WaveRule> default_waves();
};

}  // namespace podwave
