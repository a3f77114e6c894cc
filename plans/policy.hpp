#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "plans/base/enum_names.hpp"
#include "plans/base/time.hpp"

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

/// Has either `pods` or `up_to`.
struct WaveRule {
  std::string name;
  /// So many more pods, of each platform if `per_platform`.
  std::optional<std::size_t> pods;
  bool per_platform = false;
  /// The share of the plan's pods that are done when this wave is.
  std::optional<Share> up_to;
  Duration bake{};
};

/// How carefully to go. The defaults are those of a file that holds only `format: 1`.
struct Policy {
  /// The first is the canary, and the last has `up_to: 100%`.
  std::vector<WaveRule> waves = default_waves();
  Limit out_of_service{.share = Share{200}};
  Limit failed_pods{.share = Share{200}};
  Staging staging = Staging::under_jobs;
  Share min_healthy_gpus{10000};
  OnFail on_health_fail = OnFail::rollback;
  OnFail on_links_fail = OnFail::rollback;
  OnFail on_stress_fail = OnFail::rollback;
  Duration sustained_stress = std::chrono::minutes{5};
  /// Text that loads as this policy. Plans freeze it.
  std::string source = "format: 1\n";

  [[nodiscard]] OnFail on_fail(Gate gate) const;
  static std::vector<WaveRule> default_waves();
};

}  // namespace podwave
