#pragma once

#include <map>
#include <set>
#include <span>

#include "orchestrator/decision.hpp"
#include "orchestrator/engine/step_set.hpp"

namespace podwave {

/// Moves one visit's steps through their states, and knows which may start. What a failure means is not its business.
class Runner {
 public:
  /// Unless `is_stored`, it writes nothing into `out`.
  Runner(VisitId visit, StepGraph graph, std::vector<StepProgress> progress, Decision& out, bool is_stored);

  [[nodiscard]] const StepGraph& graph() const { return graph_; }
  [[nodiscard]] const Step& step(StepId id) const { return graph_[id.index()]; }
  [[nodiscard]] const StepProgress& progress(StepId id) const { return progress_[id.index()]; }
  template <class Wanted>
  [[nodiscard]] std::vector<StepId> select(Wanted wanted) const {
    std::vector<StepId> found;
    for (std::size_t index = 0; index < graph_.size(); ++index) {
      if (wanted(graph_[index], progress_[index])) found.emplace_back(index);
    }
    return found;
  }
  /// The device's steps, or those of the whole pod, in their order.
  [[nodiscard]] std::span<const StepId> steps_of(std::optional<DeviceId> device) const;
  /// The latest step of the whole pod that was made from `spec`.
  [[nodiscard]] std::optional<StepId> find(const StepSpec& spec) const;

  [[nodiscard]] bool is_finished() const { return unsettled_ == 0; }
  /// False for news from an attempt that has been given up.
  [[nodiscard]] bool is_running(ActionId action) const;
  [[nodiscard]] std::optional<Instant> wake() const;

  /// `longer` starts with the present graph.
  void extend(StepGraph longer);

  /// A waiting step whose surroundings have changed, or whose time has come.
  std::optional<StepId> next_to_consider();
  void reconsider(StepId id) { to_consider_.insert(id); }
  void reconsider_all();
  /// The unsettled steps that it follows.
  [[nodiscard]] std::vector<StepId> blockers(StepId id) const;
  [[nodiscard]] bool is_blocked(StepId id) const { return blocker_counts_[id.index()] > 0; }
  void wait_until(StepId id, std::optional<Instant> when);

  /// Begins a new attempt, or takes the running one up again after a restart.
  ActionId start(StepId id, Duration allowed);
  /// How much later a step that has just started could end, without putting off the end of the visit.
  [[nodiscard]] Duration slack(StepId id) const;
  /// The wait for each effect has the whole allowance.
  void record_intent(StepId id, Reading before, Duration allowed);
  void date_from_now(StepId id);
  void record_marks(StepId id, Marks marks);
  void settle(StepId id, StepState state, std::string note = {}, std::string fault = {});
  /// Counts a failure, and tries again after a short wait, from the step's `retry_from` if `start_over`.
  void retry(StepId id, std::string note, bool keep_reading, bool start_over);
  void pause(StepId id, std::string note, bool keep_reading);
  /// Back to waiting, with what was seen before its effect.
  void interrupt(StepId id);
  /// Back to waiting, with its failures forgotten.
  void reopen(StepId id);

 private:
  template <class Edit>
  void edit(StepId id, Edit change);
  void link(std::size_t first);
  void track(StepId id, int change);
  [[nodiscard]] std::vector<StepId> way_to_repeat(StepId failed) const;

  VisitId visit_;
  Decision& out_;
  bool is_stored_;
  StepGraph graph_;
  std::vector<StepProgress> progress_;
  std::vector<std::vector<StepId>> followers_;
  std::vector<int> blocker_counts_;
  std::map<std::optional<DeviceId>, std::vector<StepId>> by_device_;
  StepSet to_consider_;
  std::set<std::pair<Instant, StepId>> timers_;

  /// By the usual durations: from each step's start to the visit's end, and the soonest that end can be.
  std::vector<Duration> ways_to_end_;
  Instant soonest_end_;
  std::size_t unsettled_ = 0;
};

}  // namespace podwave
