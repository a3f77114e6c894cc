#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plans/base/enum_names.hpp"
#include "plans/base/time.hpp"
#include "plans/share.hpp"

// What a policy says of each gate.
namespace podwave {

/// Up to `stress` they judge a pod during its visit; the rest judge a rollout as a whole.
enum class Gate { before, versions, health, links, stress, performance, interruptions, site };
constexpr auto enum_names(Gate /*tag*/) {
  return words("before", "versions", "health", "links", "stress", "performance", "interruptions", "site");
}

enum class OnFail { observe, pause, rollback };
constexpr auto enum_names(OnFail /*tag*/) {
  return words("observe", "pause", "rollback");
}

/// The load runs at the GPUs' rating, and then drops by `depth` for half of each period.
struct StressRule {
  Duration sustained = std::chrono::minutes{5};
  /// Zero for no pulses.
  Duration pulse = std::chrono::minutes{2};
  Share depth{3500};
  /// Each pod has its own place in it, so that pods do not pulse in step.
  Duration period = std::chrono::seconds{20};

  [[nodiscard]] Duration length() const { return sustained + pulse; }
};

struct PerformanceRule {
  /// `itself`: the pod-wide test before and after the update. `not_updated`: the fleet file's `performance` query.
  enum class Against { itself, not_updated };

  bool is_on = true;
  Against against = Against::itself;
  Share tolerated{200};
  OnFail on_fail = OnFail::pause;
  /// `require: clear`: undecided does not open the next wave, from the end of wave `clear_from` (or of the first) on.
  bool must_clear = false;
  std::string clear_from;
};
constexpr auto enum_names(PerformanceRule::Against /*tag*/) {
  return words("itself", "not-updated");
}

struct InterruptionRule {
  bool is_on = true;
  OnFail on_fail = OnFail::pause;
  /// The share of each platform's pods that stay as they are until the watch is over.
  Share holdback;
  /// After the last wave but the holdback.
  Duration watch{};
  bool must_clear = false;
  std::string clear_from;
  /// The gate is clear once so many times the interruptions are ruled out.
  double rule_out = 5;
  /// GPU-hours between interruptions. Only for telling beforehand what can be detected: no verdict relies on it.
  double usual_gpu_hours = 50'000;
};

/// Has `query` or `command`.
struct SiteGate {
  /// What each series of the answer is about. With `node` or `pod`, only updated ones are judged, and none may lack.
  enum class Per { site, pod, node };

  std::string name;
  std::string query;
  Per per = Per::site;
  std::optional<double> least;
  std::optional<double> most;
  /// Run on this host without a shell; "{rollout}", "{wave}" and "{pods}" in a word are filled in.
  std::vector<std::string> command;
  /// In real time.
  std::chrono::seconds timeout{60};
  Duration every = std::chrono::minutes{5};
  OnFail on_fail = OnFail::pause;
};
constexpr auto enum_names(SiteGate::Per /*tag*/) {
  return words("site", "pod", "node");
}

/// Which pods go back when the release is blamed.
enum class RollbackScope { failing_pods, platform };
constexpr auto enum_names(RollbackScope /*tag*/) {
  return words("failing-pods", "platform");
}

}  // namespace podwave
