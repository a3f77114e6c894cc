#pragma once

#include "orchestrator/engine/crew.hpp"
#include "orchestrator/engine/outlook.hpp"
#include "orchestrator/engine/power_grid.hpp"
#include "orchestrator/engine/repair_desk.hpp"
#include "orchestrator/engine/rollout.hpp"
#include "orchestrator/engine/runner.hpp"
#include "orchestrator/engine/uplinks.hpp"
#include "orchestrator/gates/judge.hpp"
#include "plans/planner/reach.hpp"

namespace podwave {

/// One stay on a pod: read it, compile its steps, run them, and return it or retreat.
/// visit.cpp has the course of a visit, visit_actions.cpp its actions and outcomes, visit_gates.cpp its verdicts,
/// visit_loads.cpp its stress tests, visit_failures.cpp what goes wrong, visit_recovery.cpp the visits that take a pod
/// back or deal with quarantine, and visit_waits.cpp what it waits for.
class Visit {
 public:
  struct Site {
    const Fleet& fleet;
    Ledger& ledger;
    Uplinks& uplinks;
    PowerGrid& grid;
    RepairDesk& desk;
    const Outlook& outlook;
    Decision& out;
  };

  /// Takes up a stored visit, or an empty one that is then begun.
  Visit(Site site, Rollout& rollout, VisitSnapshot snapshot);
  void begin_update();
  /// Undoes what an update, which has just closed, has done.
  void begin_rollback(const Visit& update);
  void begin_recall();
  /// Starts the actions that were running when the last controller ended.
  void recover();

  [[nodiscard]] const VisitRecord& record() const { return record_; }
  [[nodiscard]] PodId pod() const { return rollout_.pod_id(record_.position); }
  /// A quarantine's drain waits for nobody, so it does not.
  [[nodiscard]] bool holds_pod() const { return plan_.purpose != Purpose::quarantine; }
  [[nodiscard]] std::size_t running_actions() const { return issued_.size(); }
  [[nodiscard]] bool is_running(StepId id) const { return issued_.contains(id); }
  /// As of its last `advance`.
  [[nodiscard]] std::optional<Instant> wake() const { return wake_; }

  [[nodiscard]] std::vector<Hold> holds() const;

  void take(const Intent& intent);
  void take(const Outcome& outcome);
  void take(const Uploaded& uploaded);
  void admit();
  /// Starts the stress tests that there is power for.
  void start_loads();
  void reconsider(StepId id) { runner_.reconsider(id); }
  void reconsider_all() { runner_.reconsider_all(); }

  // What operators and other rollouts ask of it. Those that return a flag say whether they did anything.
  void give_way();
  void turn_back(const std::string& note);
  /// The policy has been amended.
  void heed_bans();
  /// Some of its pod has been put in quarantine.
  void heed_quarantine(const std::string& reason);
  bool skip(const std::string& note);
  bool reopen_paused_steps();
  bool give_up_paused_steps();
  void permit(const std::string& step);

  /// Does all that is due. The visit may be closed afterwards.
  void advance();

 private:
  // The course of a visit.
  void run_due_steps();
  void heed_halt();
  void compile_from_survey();
  [[nodiscard]] std::optional<std::string> find_objection(const std::vector<DeviceWork>& work) const;
  /// The join that ends the step's leg, unless that is the last.
  [[nodiscard]] std::optional<StepId> end_of_leg(StepId id) const;
  void consider(StepId id);
  void consider_join(StepId id);
  void note_done(StepId id);
  void note_return();
  void set_baselines();
  void leave_late_trays_behind();
  void retreat(Retreat how, std::string reason);
  void wind_down();
  void close();
  [[nodiscard]] bool is_done(const StepSpec& spec) const;
  [[nodiscard]] bool had_effect(const StepSpec& spec) const;
  [[nodiscard]] bool is_surveying() const;
  /// It takes its pod forward to a release, so what fails in it may be held against that.
  [[nodiscard]] bool tries_release() const { return record_.kind == VisitKind::update && plan_.is_update(); }
  /// Whether it takes hardware back or mends it, and the step's host may stay down until a later part of it.
  [[nodiscard]] bool restores_more_after(StepId id) const;
  [[nodiscard]] bool can_withdraw() const;
  /// The same for a recall, which only an operator ends.
  [[nodiscard]] bool can_drop_recall() const;
  /// Whether anything that jobs would notice has been done to a device.
  [[nodiscard]] bool is_disturbed() const;
  [[nodiscard]] PodWork work_on(std::vector<DeviceWork> devices) const;
  /// Takes on the steps that were compiled for the work.
  void follow(const PodWork& work, StepGraph graph);
  /// Whether the visit's drain covers the device.
  [[nodiscard]] bool is_taken(DeviceId device) const;

  // Its dealings with the scheduler and with people.
  [[nodiscard]] bool is_stopped() const { return ledger_.is_under(Restraint::Kind::stop, pod()); }
  void freeze();
  void thaw();
  void drop_needless_drain();
  void await_admission(StepId id);
  bool withdraw_if_too_late();
  void note_empty();
  [[nodiscard]] std::optional<Instant> drain_deadline() const;
  void heed_drain_deadline();
  void drain_again(StepId id, const std::string& cause);
  [[nodiscard]] bool is_draining_again(StepId id) const;
  bool has_permission(StepId id);
  bool has_bandwidth(StepId id);

  // Actions and their outcomes.
  [[nodiscard]] Duration allowance(StepId id) const;
  void start(StepId id);
  /// Adds what an adapter needs, and a forecast does not.
  void specify(StepId id, Action& action);
  void cancel(StepId id);
  [[nodiscard]] std::vector<DeviceId> nodes_disturbed_by(const Step& step) const;
  [[nodiscard]] std::optional<Bandwidth> upload_rate(const Step& step) const;
  [[nodiscard]] std::vector<DeviceId> members_for(const Step& step) const;
  [[nodiscard]] std::vector<const Target*> changes_around(StepId id) const;
  [[nodiscard]] std::vector<DeviceId> peers_of(const Step& step) const;
  [[nodiscard]] std::vector<DeviceId> members_to_test(const Step& step) const;
  [[nodiscard]] const Target* target_of(ChangeId change) const;
  void succeed(StepId id, const Success& success);
  void take_survey(StepId id, const Observation& seen);
  /// In a forecast, every gate passes and every device is as it was planned for.
  void presume_success(StepId id);

  void log(Event::Kind kind, StepId id, std::string text);
  [[nodiscard]] std::string label(StepId id) const;
  [[nodiscard]] std::string subject(StepId id) const;

  // Verdicts.
  void take_measurement(StepId id, const Success& success);
  [[nodiscard]] std::vector<const Target*> targets_to_confirm(StepId id) const;
  void note_entries(StepId survey, const Observation& seen);
  void note_configuration(DeviceId device, const Traits& values);
  void note_test_size(StepId id, const std::vector<DeviceId>& members);
  void record_verdict(StepId id, Verdict verdict, std::string output);
  void reject(StepId id, const Verdict& verdict);
  void act_on_failure(StepId id, const std::string& detail, const std::string& fault);
  void refuse_to_start(StepId id, const std::string& cause);
  [[nodiscard]] std::optional<StepId> pod_wide_test(Gate gate) const;
  /// Returns whether the join must wait.
  bool heed_pod_wide_test(StepId join);
  void note_performance(PodRecord& course) const;
  [[nodiscard]] bool was_seen_before(const Step& step, const std::string& fault) const;

  // Stress tests.
  [[nodiscard]] bool is_running_load(StepId id) const;
  [[nodiscard]] PowerGrid::Demand power_demand() const;
  [[nodiscard]] const GpuSpec& tray_spec() const;
  void note_drain();
  [[nodiscard]] std::optional<Hold> hold_for_power(StepId id) const;
  void prepare_load(StepId id, Action& action);
  [[nodiscard]] std::vector<DeviceId> share_out_watch(StepId id);
  /// From a stored visit: the loads that run, and the danger that is ending them.
  void take_up_loads();
  void book_load(StepId id);
  void pass_on_watch(StepId ended);
  void end_loads();
  void load_ended(const Outcome& outcome);
  void heed_danger(StepId id, const Verdict& verdict);

  // Recalls, repairs and quarantine.
  [[nodiscard]] std::vector<DeviceWork> work_to_undo() const;
  /// What the update set out to change on the device: the plan's changes, unless its survey found others.
  [[nodiscard]] std::vector<ChangeId> changes_of_update(const PlannedDevice& device) const;
  [[nodiscard]] std::optional<std::string> find_dead_end(const std::vector<DeviceWork>& work) const;
  /// Drains what is in quarantine, unless the visit has drained the whole pod. Returns whether it added that step.
  bool keep_out();
  void begin_quarantine_work();
  [[nodiscard]] std::optional<std::string> why_not_quarantine_work() const;
  void lift_quarantines();
  void drop_baselines();
  [[nodiscard]] bool conclude_recovery(PodRecord& course);

  // What goes wrong.
  void fail(StepId id, const Failure& failure);
  /// It changes who may take jobs, and cannot be left undone even in a retreat.
  [[nodiscard]] static bool must_succeed(const StepSpec& spec);
  bool try_again(StepId id, const std::string& cause, Failure::Kind kind);
  void ask_person(StepId id, const std::string& cause, bool keep_reading = false);
  void give_up(StepId id, const std::string& cause, std::string fault);
  void give_up_pod(std::string reason);
  [[nodiscard]] bool bears_on_blame(const Step& step) const;
  void conclude_fatal_failure();
  [[nodiscard]] std::string describe_failure(StepId id) const;
  void weigh_evidence();
  void quarantine_failed_devices();

  const Fleet& fleet_;
  Ledger& ledger_;
  Uplinks& uplinks_;
  PowerGrid& grid_;
  RepairDesk& desk_;
  const Outlook& outlook_;
  Decision& out_;
  Rollout& rollout_;
  const Plan& plan_;
  const PlannedPod& planned_;
  const Profile& profile_;
  VisitRecord record_;
  Crew crew_;
  Runner runner_;
  /// The running steps that the executor has an action for. A stop, or a restart, leaves steps running without.
  StepSet issued_;
  /// Those among them whose action only ends a stress load.
  std::set<StepId> ending_loads_;
  /// The stress steps that wait for nothing but power, and since when some have.
  std::set<StepId> wanting_power_;
  Instant wanting_power_since_;
  /// Those that are being started together.
  std::vector<StepId> starting_loads_;
  /// The devices without GPUs whose sensors each running load reads.
  std::map<StepId, std::vector<DeviceId>> watched_by_;
  /// Why the loads are being ended, if they must not start again by themselves.
  std::string danger_;
  bool is_frozen_ = false;
  bool is_evicting_ = false;
  std::optional<StepId> empty_;
  /// How much of the pod it drains.
  Disruption reach_ = Disruption::pod;
  std::optional<Instant> wake_;
  /// A failure that the pod cannot survive. Its other devices still get as far, to show whether the release is to
  /// blame.
  std::optional<StepId> fatal_;
  /// Not stored: a restart reads the devices again.
  std::map<DeviceId, std::vector<ChangeId>> surveyed_;
  /// What the survey found, if the plan has rules to hold it against.
  std::map<DeviceId, Observation> found_;
};

/// A step that changes a device, as opposed to one that prepares, measures, or speaks to the scheduler.
bool disturbs(const Step& step);

}  // namespace podwave
