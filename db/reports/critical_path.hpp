#pragma once

#include "db/history.hpp"

namespace podwave::db {

/// A part of a pod's time in which one step held up all the rest.
struct Stretch {
  enum class Kind {
    running,
    /// For its turn: a share of bandwidth or power, or a person.
    waiting,
    /// Beyond its usual time, in a step whose end a controller found when it started.
    unattended,
    /// At a join, for trays that the pod then went on without.
    late_trays,
    /// Attempts that failed or were lost, with what had to be done again for them.
    retries,
  };

  /// With its component where it has several: "switch.install of switch.bmc".
  std::string step;
  /// Empty for a step of the whole pod.
  std::string device;
  Kind kind{};
  bool is_rollback = false;
  Instant from;
  Instant until;

  [[nodiscard]] Duration length() const { return until - from; }
  [[nodiscard]] bool is_trouble() const { return kind >= Kind::unattended; }
  /// "compute.boot, retries". Equal for stretches that are summed.
  [[nodiscard]] std::string title() const;
};
constexpr auto enum_names(Stretch::Kind /*tag*/) {
  return words("running", "waiting", "no controller", "late trays", "retries");
}

/// Oldest first, and without a gap from the pod's being empty to its return, or to its last step if it never returned.
/// Empty if it was never empty.
std::vector<Stretch> critical_path(History& history, const PodRecord& pod);

}  // namespace podwave::db
