#pragma once

#include "orchestrator/engine/admission.hpp"
#include "orchestrator/engine/engine.hpp"
#include "orchestrator/engine/repair_desk.hpp"
#include "orchestrator/engine/sentinel.hpp"
#include "orchestrator/engine/visit.hpp"

namespace podwave {

/// engine.cpp routes news between the parts; engine_requests.cpp routes operators' requests to them.
class Engine::Parts {
 public:
  Parts(const Fleet& fleet, SiteState state);

  Decision step(std::span<const Input> inputs, Instant now);
  [[nodiscard]] bool is_at_rest() const;
  [[nodiscard]] bool is_idle() const;
  std::vector<Hold> holds(RolloutId id, PodId pod, Instant now);
  std::optional<Hold> hold(RolloutId id, Instant now);

 private:
  Rollout& add(RolloutSnapshot&& snapshot);
  Visit& add(VisitSnapshot&& snapshot);
  VisitId open_visit(RolloutId rollout, std::size_t position, VisitKind kind);
  /// The one way to a visit: it is advanced afterwards, and the engine's indexes are kept true.
  void with_visit(VisitId id, const std::function<void(Visit&)>& use = {});
  void with_visits_of(RolloutId rollout, const std::function<void(Visit&)>& use = {});
  void advance_visits_at(const std::vector<PodId>& pods);
  void retire(VisitId id);
  void update_limits();
  /// Takes up those that have been asked for, as a rollout begins.
  void impose_quarantines(Rollout& rollout, const Asker& asker);

  template <class News>
  void take(const News& news);
  void take(const Workload& workload);
  void take(const Finding& finding);
  void take(const Request& request);

  void settle();
  void spread_stops();
  void advance_rollouts();
  void recall_pods(Rollout& rollout);
  /// Returns whether the rollout waits for slots.
  bool drain_pods(Rollout& rollout);
  void stage_pods(Rollout& rollout);
  void grant_uploads();
  void grant_loads();
  void watch_for_stalls();
  void set_wake();

  Answer grant(const Request& request, const StartRollout& start);
  Answer grant(const Request& request, const Steer& steer);
  Answer grant(const Request& request, const Recall& recall);
  Answer grant(Rollout& rollout, const Asker& asker, const ReportInterruptions& wish);
  Answer grant(Rollout& rollout, const Asker& asker, const ContinueRollout& wish);
  Answer grant(Rollout& rollout, const Asker& asker, const Approve& wish);
  Answer grant(Rollout& rollout, const Asker& asker, const Amend& wish);
  Answer grant(Rollout& rollout, const Asker& asker, const Override& wish);
  Answer grant(Rollout& rollout, const Asker& asker, const Permit& wish);
  template <class ForOneRollout>
  Answer grant(const Request& request, const ForOneRollout& wish);
  void resume(Rollout& rollout);
  Answer resume(const Request& request, const std::vector<PodId>& pods);
  std::vector<PodId> restrain(Restraint::Kind kind, const std::vector<PodId>& pods, const Asker& asker);
  std::vector<PodId> lift(Restraint::Kind kind, const std::vector<PodId>& pods);
  std::vector<PodId> retry_or_skip(const Request& request, const Steer& steer);
  bool retry(Rollout& rollout, std::size_t position);
  bool skip(Rollout& rollout, std::size_t position, const Asker& asker);
  [[nodiscard]] std::optional<VisitId> visit_at(const Rollout& rollout, std::size_t position) const;
  Rollout* rollout_of(const Request& request);

  const Fleet& fleet_;
  Decision out_;
  Inquirer inquirer_{out_};
  Ledger ledger_;
  Uplinks uplinks_{fleet_};
  PowerGrid grid_{fleet_, inquirer_, out_};
  RepairDesk desk_;
  Outlook outlook_;
  Rollouts rollouts_;
  Admission admission_{ledger_, grid_, outlook_, rollouts_, out_.at};
  std::map<RolloutId, Sentinel> sentinels_;
  std::map<VisitId, Visit> visits_;
  std::vector<std::shared_ptr<const Plan>> plans_;
  std::vector<VisitId> to_recover_;
  std::set<std::pair<Instant, VisitId>> timers_;
  std::size_t running_actions_ = 0;
  VisitId next_visit_;
  /// Something outside the rollouts has changed that may let a pod go.
  bool is_admission_due_ = false;
};

}  // namespace podwave
