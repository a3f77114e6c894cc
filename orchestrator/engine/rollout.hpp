#pragma once

#include <map>
#include <set>

#include "orchestrator/decision.hpp"
#include "orchestrator/engine/hold.hpp"
#include "orchestrator/gates/failure_rate.hpp"

namespace podwave {

/// A pod's turn in a rollout.
struct Turn {
  std::size_t wave = 0;
  std::size_t position = 0;

  auto operator<=>(const Turn&) const = default;
};

/// One plan being applied: its waves, bakes and halts, and where each pod stands. It writes into `out`.
class Rollout {
 public:
  /// Throws InputError if the plan does not fit the fleet.
  Rollout(const Fleet& fleet, RolloutSnapshot snapshot, Decision& out);
  static RolloutSnapshot begin(const Request& request, const StartRollout& start, Decision& out);

  [[nodiscard]] const RolloutRecord& record() const { return record_; }
  [[nodiscard]] const Plan& plan() const { return *record_.plan; }
  [[nodiscard]] const PodRecord& pod(std::size_t position) const { return pods_[position]; }
  [[nodiscard]] PodId pod_id(std::size_t position) const { return pod_ids_[position]; }
  [[nodiscard]] std::optional<std::size_t> position_of(PodId pod) const;
  /// The pods in a state that is not final, in their order.
  [[nodiscard]] const std::set<Turn>& in_state(PodState state) const { return queues_.at(state); }
  [[nodiscard]] std::size_t count(std::size_t wave, PodState state) const;

  /// Stores a pod's new record. A canary that ends without an answer is replaced.
  void update(PodRecord pod);
  void move(std::size_t position, PodState state, std::string note = {});
  /// Weighs a finished update's trays with all the others of its platform.
  void count_trays(std::size_t position, std::size_t passed, std::size_t failed);
  /// If the pod is a canary, finds others to try these positions in `Plan::targets`.
  void replace_canary(std::size_t position, std::set<std::size_t> untried);
  void visit_opened() { ++open_visits_; }
  void visit_closed();

  void blame(const std::string& platform, std::string gate, std::string reason);
  void pause(std::string reason);
  void resume(const Asker& asker);
  /// The halt that applies to the platform, one that blames the release first.
  [[nodiscard]] const Halt* halt_of(const std::string& platform) const;
  [[nodiscard]] bool is_paused() const { return record_.state == RolloutState::paused; }

  /// Bakes, opens the next wave or ends, as is due.
  void advance();
  /// Pauses the rollout once it has had a `cause` for an hour.
  void watch_stall(const std::optional<Hold>& cause);
  [[nodiscard]] std::optional<Instant> wake() const;

  [[nodiscard]] std::optional<Hold> hold_on_staging(std::size_t wave) const;
  [[nodiscard]] std::optional<Hold> hold_on_draining(std::size_t wave) const;
  /// The pause or the bake, if any.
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
  void announce(Event::Kind kind, std::string text, std::optional<Asker> asker = std::nullopt);

  Decision& out_;
  RolloutRecord record_;
  std::vector<PodRecord> pods_;
  std::vector<PodId> pod_ids_;
  std::map<PodId, std::size_t> positions_;
  std::map<PodState, std::set<Turn>> queues_;
  std::vector<std::map<PodState, int>> counts_;
  std::map<std::string, FailureRateTest> failure_rates_;
  std::size_t open_visits_ = 0;
  bool progressed_ = true;
  bool newly_stopped_ = false;
};

}  // namespace podwave
