#pragma once

#include <functional>
#include <map>
#include <set>

#include "orchestrator/decision.hpp"
#include "orchestrator/engine/drain_queue.hpp"
#include "orchestrator/engine/hold.hpp"
#include "orchestrator/gates/failure_rate.hpp"

namespace podwave {

/// One plan being applied: its waves, bakes and halts, and where each pod stands. It writes into `out`.
class Rollout {
 public:
  /// Throws InputError if the plan does not fit the fleet.
  Rollout(const Fleet& fleet, RolloutSnapshot snapshot, Decision& out);
  /// The records of a new rollout, which is then made from them and told to `begin`.
  static RolloutSnapshot make_records(RolloutId id, const StartRollout& start, Instant now);
  void begin();

  [[nodiscard]] const RolloutRecord& record() const { return record_; }
  [[nodiscard]] const Plan& plan() const { return *record_.plan; }
  [[nodiscard]] const Policy& policy() const { return *record_.policy; }
  /// Nothing of it is judged or stored.
  [[nodiscard]] bool is_forecast() const { return record_.manner.evidence_given; }
  [[nodiscard]] bool is_overridden(Gate gate) const;
  [[nodiscard]] OnFail on_fail(Gate gate) const;
  [[nodiscard]] Freezes freezing() const { return record_.manner.urgent ? Freezes::crossed : Freezes::kept; }
  [[nodiscard]] const PodRecord& pod(std::size_t position) const { return pods_[position]; }
  [[nodiscard]] PodId pod_id(std::size_t position) const { return pod_ids_[position]; }
  [[nodiscard]] std::optional<std::size_t> position_of(PodId pod) const;
  /// As planned: a device that has drifted since may need one all the same.
  [[nodiscard]] bool needs_drain(std::size_t position) const { return needs_drain_[position]; }
  /// The pods in a state that is not final, in their order.
  [[nodiscard]] const std::set<Turn>& in_state(PodState state) const { return queues_.at(state); }
  [[nodiscard]] std::size_t count(std::size_t wave, PodState state) const;

  /// The staged pods again, for Admission to keep track of those that a limit holds back.
  DrainQueue& drain_queue() { return drain_queue_; }

  /// Stores a pod's new record. A canary that ends without an answer is replaced.
  void update(PodRecord pod);
  void move(std::size_t position, PodState state, std::string note = {});
  /// Weighs a finished update's trays with all the others of its platform.
  void count_trays(std::size_t position, std::size_t passed, std::size_t failed);
  /// If the pod is a canary, finds others to try these positions in `Plan::targets`.
  void replace_canary(std::size_t position, std::set<std::size_t> untried);
  /// The two pods take each other's wave.
  void trade_waves(std::size_t first, std::size_t second);
  void visit_opened() { ++open_visits_; }
  void visit_closed();

  /// Halts the platform, or every one if it is empty. Updated pods go back if `recalls`, or if the policy says so.
  void blame(const std::string& platform, std::string gate, std::string reason, bool recalls = false);
  /// As `pause`, and keeps which gate it was.
  void pause_for_gate(const std::string& platform, std::string gate, std::string reason);
  void pause(std::string reason);
  void resume();
  /// The halt that applies to the platform, one that blames the release first.
  [[nodiscard]] const Halt* halt_of(const std::string& platform) const;
  [[nodiscard]] bool is_paused() const { return record_.state == RolloutState::paused; }

  // For the gates that judge it as a whole.
  [[nodiscard]] bool is_judged() const { return plan().is_update() && !was_reopened(); }
  /// Replaces the standing of the same gate, name and platform.
  void set_standing(Standing standing);
  void add_busy_gpu_time(Duration time);
  /// Counts up whenever a pod's record, the policy, an override or the pause changes.
  [[nodiscard]] std::size_t revision() const { return revision_; }
  [[nodiscard]] const WaveRule& rule_of(std::size_t wave) const;
  /// With the watch, for the wave before the holdback or the last.
  [[nodiscard]] Duration bake_of(std::size_t wave) const;

  // Taking updated pods back; in rollout_steering.cpp.
  /// Takes up a rollout that has ended.
  void reopen();
  /// Returns whether the pod is, or will be, taken back because of this.
  bool recall(std::size_t position, std::string note);
  void recall_all(const Asker& asker);

  // What operators ask; in rollout_steering.cpp.
  Answer pause_for(const Asker& asker);
  Answer abort(const Asker& asker);
  Answer approve(const std::string& wave, const Asker& asker);
  Answer amend(std::shared_ptr<const Policy> amended, const Asker& asker);
  Answer override_gate(Gate gate, Duration length);
  void set_stepwise(bool stepwise);
  /// Gives a pod that was skipped or rolled back another turn, if it can have one.
  bool retry(std::size_t position);
  /// "podwave VERB --rollout NAME".
  [[nodiscard]] std::string command(std::string_view verb) const;

  /// Bakes, opens the next wave or ends, as is due. `close_wave` says what a wave that has baked still waits for.
  void advance(const std::function<std::optional<Hold>()>& close_wave);
  /// Pauses or halts the rollout once it has had a `cause` for an hour.
  void watch_stall(const std::optional<Hold>& cause);
  [[nodiscard]] std::optional<Instant> wake() const;

  [[nodiscard]] std::optional<Hold> hold_on_staging(std::size_t wave) const;
  [[nodiscard]] std::optional<Hold> hold_on_draining(std::size_t wave) const;
  /// The pause, the bake or the missing approval, if any.
  [[nodiscard]] std::optional<Hold> hold() const;

  /// Each tells, once, whether that has happened since it was last asked.
  bool take_progress() { return std::exchange(progressed_, false); }
  bool take_new_stop() { return std::exchange(newly_stopped_, false); }

 private:
  void index(const PodRecord& pod, int change);
  void store(PodRecord pod);
  void check_canaries(const std::string& platform);
  void halt(Halt halt);
  void check_failed_pods();
  [[nodiscard]] bool is_wave_done(std::size_t wave) const;
  [[nodiscard]] bool has_canary_passed() const;
  void end();
  void open_wave();
  void begin_bake();
  [[nodiscard]] bool has_watch_ahead() const;
  [[nodiscard]] bool is_all_done() const;
  [[nodiscard]] bool is_watched(std::size_t wave) const;
  [[nodiscard]] bool was_reopened() const { return record_.dormant > Duration{}; }
  [[nodiscard]] std::optional<Hold> hold_for_approval(std::size_t wave) const;
  void save();
  void announce(Event::Kind kind, std::string text, std::optional<Notice::Kind> notice = std::nullopt);

  Decision& out_;
  RolloutRecord record_;
  std::vector<PodRecord> pods_;
  std::vector<PodId> pod_ids_;
  std::vector<bool> needs_drain_;
  std::map<PodId, std::size_t> positions_;
  std::map<PodState, std::set<Turn>> queues_;
  DrainQueue drain_queue_;
  std::vector<std::map<PodState, int>> counts_;
  std::map<std::string, FailureRateTest> failure_rates_;
  std::size_t open_visits_ = 0;
  std::size_t revision_ = 0;
  bool progressed_ = true;
  bool newly_stopped_ = false;
};

}  // namespace podwave
