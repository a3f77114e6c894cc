#pragma once

#include "orchestrator/engine/crew.hpp"
#include "orchestrator/engine/rollout.hpp"
#include "orchestrator/engine/runner.hpp"
#include "orchestrator/gates/verdict.hpp"

namespace podwave {

/// One stay on a pod: read it, compile its steps, run them, and return it or retreat.
/// visit.cpp has the course of a visit, visit_actions.cpp its actions and outcomes, visit_failures.cpp what goes wrong.
class Visit {
 public:
  struct Site {
    const Fleet& fleet;
    Ledger& ledger;
    Decision& out;
  };

  /// Takes up a stored visit, or an empty one that is then begun.
  Visit(Site site, Rollout& rollout, VisitSnapshot snapshot);
  void begin_update();
  void begin_rollback(std::vector<DeviceWork> work);
  /// Starts the actions that were running when the last controller ended.
  void recover();

  [[nodiscard]] const VisitRecord& record() const { return record_; }
  [[nodiscard]] PodId pod() const { return rollout_.pod_id(record_.position); }
  [[nodiscard]] std::size_t running_actions() const { return runner_.running(); }
  [[nodiscard]] std::optional<Instant> wake() const { return runner_.wake(); }
  /// What a rollback must undo.
  [[nodiscard]] std::vector<DeviceWork> work_to_undo() const;
  [[nodiscard]] std::vector<Hold> holds() const;

  void take(const Intent& intent);
  void take(const Outcome& outcome);
  void admit();
  void reopen_paused_steps();
  /// Does all that is due. The visit may be closed afterwards.
  void advance();

 private:
  // The course of a visit.
  void heed_stop();
  void compile_from_survey();
  void consider(StepId id);
  void consider_join(StepId id);
  void reach(StepId id);
  void leave_late_trays_behind();
  void retreat(Retreat how, std::string reason);
  void wind_down();
  void close();
  [[nodiscard]] bool is_done(const StepSpec& spec) const;
  /// Whether anything that jobs would notice has been done to a device.
  [[nodiscard]] bool is_disturbed() const;
  [[nodiscard]] PodWork work_on(std::vector<DeviceWork> devices) const;

  // Actions and their outcomes.
  void start(StepId id);
  [[nodiscard]] std::vector<DeviceId> members_for(const Step& step) const;
  [[nodiscard]] const Target* target_of(ChangeId change) const;
  void succeed(StepId id, const Success& success);
  void take_survey(StepId id, const Observation& seen);
  void take_measurement(StepId id, const Measurement& measurement);
  void log(Event::Kind kind, StepId id, std::string text);
  [[nodiscard]] std::string label(StepId id) const;
  [[nodiscard]] std::string subject(StepId id) const;

  // What goes wrong.
  void fail(StepId id, const Failure& failure);
  void reject(StepId id, const Verdict& verdict);
  bool try_again(StepId id, const std::string& cause, Failure::Kind kind);
  void ask_person(StepId id, const std::string& cause);
  void give_up(StepId id, const std::string& cause, std::string fault);
  void give_up_pod(std::string reason);
  [[nodiscard]] bool bears_on_blame(const Step& step) const;
  void conclude_fatal_failure();
  [[nodiscard]] std::string describe_failure(StepId id) const;
  void weigh_evidence();
  [[nodiscard]] bool was_seen_before(DeviceId device, const std::string& fault) const;
  void quarantine_failed_devices();
  void quarantine(std::optional<DeviceId> device, const std::string& reason);

  const Fleet& fleet_;
  Ledger& ledger_;
  Decision& out_;
  Rollout& rollout_;
  const Plan& plan_;
  const PlannedPod& planned_;
  VisitRecord record_;
  Crew crew_;
  Runner runner_;
  /// A failure that the pod cannot survive. Its other devices still get as far, to show whether the release is to
  /// blame.
  std::optional<StepId> fatal_;
  /// Not stored: a restart reads the devices again.
  std::map<DeviceId, std::vector<ChangeId>> surveyed_;
};

}  // namespace podwave
