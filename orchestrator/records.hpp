#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "orchestrator/action.hpp"
#include "plans/plan.hpp"
#include "plans/planner/step_graph.hpp"

// The engine's state, as it is stored. A restarted engine is made from these alone.
namespace podwave {

struct Halt {
  /// Empty for every platform.
  std::string platform;
  /// The gate, step or limit that tripped.
  std::string gate;
  std::string wave;
  std::string reason;
  /// The release is at fault, so pods that are half-way go back.
  bool blames_release = false;
};

/// The `gate` of the halt that a person's `abort` is.
constexpr std::string_view abort_gate = "abort";

/// How a rollout was asked to run.
struct Manner {
  /// It goes ahead of others, and may cross a freeze.
  bool urgent = false;
  /// Each disruptive step waits for a person.
  bool stepwise = false;
  /// For forecasts and rehearsals.
  bool approvals_given = false;
};

enum class RolloutState { running, paused, completed, halted, aborted };
constexpr auto enum_names(RolloutState /*tag*/) {
  return words("running", "paused", "completed", "halted", "aborted");
}

struct RolloutRecord {
  RolloutId id;
  std::string name;
  std::shared_ptr<const Plan> plan;
  RolloutState state = RolloutState::running;
  Instant started;
  std::optional<Instant> ended;
  /// The open wave.
  std::size_t wave = 0;
  Instant wave_opened;
  /// Set while the open wave is done and baking.
  std::optional<Instant> bake_ends;
  /// Set while it is held up by something that no running work will change.
  std::optional<Instant> stalled_since;
  std::string pause_reason;
  std::vector<Halt> halts;
  /// The plan's, until it is amended.
  std::shared_ptr<const Policy> policy;
  Manner manner;
  /// Only `resume` ends such a pause.
  bool paused_by_person = false;
  std::set<std::string> approved_waves;
  /// These gates only observe, until then.
  std::map<Gate, Instant> overrides;
};

enum class PodState {
  pending,
  staging,
  staged,
  draining,
  updating,
  rolling_back,
  // The rest are final.
  updated,
  current,
  skipped,
  not_started,
  rolled_back,
  quarantined,
  validated,
  unhealthy,
};
constexpr auto enum_names(PodState /*tag*/) {
  return words("pending", "staging", "staged", "draining", "updating", "rolling-back", "updated", "current", "skipped",
               "not-started", "rolled-back", "quarantined", "validated", "unhealthy");
}
constexpr bool is_final(PodState state) {
  return state >= PodState::updated;
}

constexpr bool is_success(PodState state) {
  return state == PodState::updated || state == PodState::current || state == PodState::validated;
}

/// One pod's course through one rollout.
struct PodRecord {
  RolloutId rollout;
  /// A position in `Plan::pods`.
  std::size_t position = 0;
  /// The plan's, unless it stands in for a canary.
  std::size_t wave = 0;
  PodState state = PodState::pending;
  /// When it entered that state.
  Instant since;
  /// Something was installed on it.
  bool touched = false;
  Duration staging_time{};
  std::optional<Instant> drained;
  std::optional<Instant> emptied;
  std::optional<Instant> returned;
  /// Trays that got through the update, and those whose failure counts against the release.
  std::size_t trays_passed = 0;
  std::size_t trays_failed = 0;
  std::size_t devices_quarantined = 0;
  /// Why it did not simply update.
  std::string note;
  /// Images were staged on it.
  bool staged = false;
  /// How long it would be out, once its steps are known.
  Duration expected{};
};

enum class VisitKind { update, rollback };
constexpr auto enum_names(VisitKind /*tag*/) {
  return words("update", "rollback");
}

/// How a visit ends other than by reaching its target.
enum class Retreat {
  /// Nothing was disturbed, and the pod waits for another turn.
  withdraw,
  /// Nothing was disturbed, and the pod is left as it is.
  skip,
  roll_back,
  quarantine,
};
constexpr auto enum_names(Retreat /*tag*/) {
  return words("withdraw", "skip", "roll-back", "quarantine");
}

struct VisitRecord {
  VisitId id;
  RolloutId rollout;
  std::size_t position = 0;
  VisitKind kind = VisitKind::update;
  Instant opened;
  /// It may drain its pod, and has spent a slot on that.
  bool admitted = false;
  std::optional<Retreat> retreat;
  std::optional<Instant> closed;
  /// In a stepwise rollout, the steps that wait for a person, and those that a person has allowed.
  std::set<std::string> asking;
  std::set<std::string> permitted;
};

enum class StepState {
  waiting,
  running,
  /// Until a person resumes the rollout.
  paused,
  // The rest are settled, and hold nothing up.
  done,
  failed,
  abandoned,
};
constexpr auto enum_names(StepState /*tag*/) {
  return words("waiting", "running", "paused", "done", "failed", "abandoned");
}
constexpr bool is_settled(StepState state) {
  return state >= StepState::done;
}

struct StepProgress {
  StepState state = StepState::waiting;
  int attempt = 0;
  int failures = 0;
  /// An intent was committed for some attempt.
  bool had_effect = false;
  std::optional<Instant> started;
  std::optional<Instant> ended;
  /// While running, the deadline. While waiting, the end of a pause before a retry, or of a join's patience.
  std::optional<Instant> until;
  std::optional<Reading> before;
  /// What was wrong, in words that are equal for failures that are alike. Empty if it says nothing of the release.
  std::string fault;
  std::string note;
};

struct Quarantine {
  PodId pod;
  /// Empty for the whole pod.
  std::optional<DeviceId> device;
  Instant since;
  std::string reason;
};

/// An operator's order about a pod, which holds for every rollout until it is lifted.
struct Restraint {
  /// A held pod is not taken. Nothing at all is sent to a stopped one.
  enum class Kind { hold, stop };

  Kind kind{};
  PodId pod;
  Instant since;
  /// Who gave it, and why.
  std::string origin;
};
constexpr auto enum_names(Restraint::Kind /*tag*/) {
  return words("hold", "stop");
}

/// The latest rollout that has settled what a pod's component should run.
struct Baseline {
  PodId pod;
  std::string component;
  RolloutId rollout;
};

struct RolloutSnapshot {
  RolloutRecord record;
  /// By position.
  std::vector<PodRecord> pods;
};

struct VisitSnapshot {
  VisitRecord record;
  StepGraph graph;
  std::vector<StepProgress> progress;
};

struct SiteState {
  /// Those that have not ended, oldest first.
  std::vector<RolloutSnapshot> rollouts;
  /// Those that are open.
  std::vector<VisitSnapshot> visits;
  std::vector<Quarantine> quarantines;
  VisitId next_visit{1};
  std::vector<Restraint> restraints;
  std::vector<Baseline> baselines;
  /// As it was last read. It explains waits, and is read anew before any pod is taken.
  Workload workload;
};

}  // namespace podwave
