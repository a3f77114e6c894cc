#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "orchestrator/action.hpp"
#include "orchestrator/gates/verdict.hpp"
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
  /// And so do those that are updated.
  bool recalls = false;
};

/// The `gate` of the halt that a person's `abort` is.
constexpr std::string_view abort_gate = "abort";
/// And that of a person's `rollback --all`.
constexpr std::string_view rollback_gate = "rollback";

/// How a rollout was asked to run.
struct Manner {
  /// It goes ahead of others, and may cross a freeze.
  bool urgent = false;
  /// Each disruptive step waits for a person.
  bool stepwise = false;
  /// For forecasts and rehearsals: approvals count as given, and the site's own gates as passed.
  bool approvals_given = false;
  /// For forecasts, and never stored: updated pods count as busy, and no gate has to clear.
  bool evidence_given = false;
};

/// Where a gate that judges the rollout as a whole stands.
struct Standing {
  Gate gate{};
  /// For one of the site's own.
  std::string name;
  /// Empty for every platform.
  std::string platform;
  Verdict verdict;
};

enum class RolloutState { running, paused, completed, halted, aborted, rolled_back };
constexpr auto enum_names(RolloutState /*tag*/) {
  return words("running", "paused", "completed", "halted", "aborted", "rolled-back");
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
  /// Set while the open wave is done and baking. It may be past, if the gates still hold the next wave back.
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
  std::vector<Standing> standings;
  /// Summed over the updated GPUs, since the open wave began to bake.
  Duration busy_gpu_time{};
  /// The gate that has paused it, if one has.
  std::optional<Halt> paused_by_gate;
  /// From its end until a rollback took it up again.
  Duration dormant{};
};

enum class PodState {
  pending,
  staging,
  staged,
  draining,
  updating,
  /// It was updated, and waits for its turn to go back.
  recalled,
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
  reinstated,
};
constexpr auto enum_names(PodState /*tag*/) {
  return words("pending", "staging", "staged", "draining", "updating", "recalled", "rolling-back", "updated", "current",
               "skipped", "not-started", "rolled-back", "quarantined", "validated", "unhealthy", "reinstated");
}
constexpr bool is_final(PodState state) {
  return state >= PodState::updated;
}

constexpr bool is_success(PodState state) {
  return state == PodState::updated || state == PodState::current || state == PodState::validated ||
         state == PodState::reinstated;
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
  /// What the performance gate compares; more is better.
  std::optional<double> performance_before;
  std::optional<double> performance_after;
  /// When it was told to go back after its return, and how long that has kept it out.
  std::optional<Instant> recalled;
  Duration recall_time{};
  /// By device name, the changes that were made where they are not the plan's.
  std::map<std::string, std::vector<ChangeId>> replanned;
  /// By device name, what was read before anything was disturbed and must be the same afterwards.
  std::map<std::string, Traits> configurations;
  /// How long it was out on the tries before a person's `retry`.
  Duration earlier_time_out{};
};

/// A rollback undoes an update that is half-way; a recall, one whose pod has returned.
enum class VisitKind { update, rollback, recall };
constexpr auto enum_names(VisitKind /*tag*/) {
  return words("update", "rollback", "recall");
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
  Marks marks;
};

struct Quarantine {
  PodId pod;
  /// Empty for the whole pod.
  std::optional<DeviceId> device;
  Instant since;
  std::string reason;
  /// The site's `on_quarantine` hook has heard of it.
  bool was_told = false;
};

/// A device has interrupted a job.
struct Interruption {
  DeviceId device;
  Instant at;
  /// Empty if it is not known.
  std::string job;
};

/// A device's first interruption in a rollout, after which it is no longer at risk.
struct WeighedInterruption {
  RolloutId rollout;
  Interruption event;
  bool hit_updated = false;
  /// The updated share of its platform's GPUs at risk just before. Empty if it is part of an incident that has counted.
  std::optional<double> updated_share;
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

/// A rollout that has settled what a pod's component should run. The latest one holds.
struct Baseline {
  PodId pod;
  std::string component;
  RolloutId rollout;
};

struct RolloutSnapshot {
  RolloutRecord record;
  /// By position.
  std::vector<PodRecord> pods;
  /// In the order in which they were weighed.
  std::vector<WeighedInterruption> interruptions;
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
