#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plans/base/enum_names.hpp"
#include "plans/base/time.hpp"
#include "plans/calendar.hpp"
#include "plans/selector.hpp"

namespace podwave {

/// A percentage, kept in hundredths so that 29% of 100 is exactly 29.
struct Share {
  std::size_t basis_points = 0;

  [[nodiscard]] std::size_t of_rounded_down(std::size_t whole) const { return whole * basis_points / 10000; }
  [[nodiscard]] std::size_t of_rounded_up(std::size_t whole) const { return (whole * basis_points + 9999) / 10000; }
};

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

enum class Gate { before, versions, health, links, stress };
constexpr auto enum_names(Gate /*tag*/) {
  return words("before", "versions", "health", "links", "stress");
}

enum class OnFail { observe, pause, rollback };
constexpr auto enum_names(OnFail /*tag*/) {
  return words("observe", "pause", "rollback");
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
  Staging staging = Staging::under_jobs;
  DrainRule drain;
  Order order = Order::jobs;
  Unreachable unreachable = Unreachable::refuse;
  Calendar calendar;
  /// Pods that no plan takes.
  std::optional<Selector> exclude;
  Share min_healthy_gpus{10000};
  OnFail on_health_fail = OnFail::rollback;
  OnFail on_links_fail = OnFail::rollback;
  OnFail on_stress_fail = OnFail::rollback;
  Duration sustained_stress = std::chrono::minutes{5};
  /// Text that loads as this policy. Plans freeze it.
  std::string source = "format: 1\n";

  [[nodiscard]] OnFail on_fail(Gate gate) const;
  /// Null if there is none of that name.
  [[nodiscard]] const WaveRule* wave(std::string_view name) const;
  static std::vector<WaveRule> default_waves();
};

}  // namespace podwave
