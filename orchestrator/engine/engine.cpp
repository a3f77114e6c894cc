#include "orchestrator/engine/engine.hpp"

#include <algorithm>

#include "orchestrator/engine/admission.hpp"
#include "orchestrator/engine/visit.hpp"

namespace podwave {

class Engine::Parts {
 public:
  Parts(const Fleet& fleet, SiteState state)
      : fleet_(fleet), ledger_(fleet, state.quarantines), next_visit_(state.next_visit) {
    for (RolloutSnapshot& rollout : state.rollouts) add(std::move(rollout));
    for (VisitSnapshot& visit : state.visits) to_recover_.push_back(add(std::move(visit)).record().id);
  }

  Decision step(std::span<const Input> inputs, Instant now) {
    out_ = {.at = now};
    for (const VisitId id : std::exchange(to_recover_, {})) with_visit(id, [](Visit& visit) { visit.recover(); });
    for (const Input& input : inputs) std::visit([&](const auto& news) { take(news); }, input);
    while (!timers_.empty() && timers_.begin()->first <= now) with_visit(timers_.begin()->second, [](Visit&) {});
    settle();
    watch_for_stalls();
    settle();

    out_.wake = timers_.empty() ? std::nullopt : std::optional{timers_.begin()->first};
    for (const auto& [id, rollout] : rollouts_) {
      if (const auto wake = rollout.wake()) out_.wake = std::min(*wake, out_.wake.value_or(*wake));
    }
    return std::move(out_);
  }

  [[nodiscard]] bool has_running_actions() const { return running_actions_ > 0; }

  [[nodiscard]] std::vector<Hold> holds(RolloutId id, PodId pod) const {
    const auto rollout = rollouts_.find(id);
    const auto position = rollout == rollouts_.end() ? std::nullopt : rollout->second.position_of(pod);
    if (!position) return {};
    std::vector<Hold> found;
    if (const auto holder = ledger_.holder(pod); holder && visits_.at(*holder).record().rollout == id) {
      found = visits_.at(*holder).holds();
    }
    const PodState state = rollout->second.pod(*position).state;
    if (state == PodState::pending || state == PodState::staged) {
      if (auto hold = admission_.hold_on(rollout->second, *position)) found.push_back(std::move(*hold));
    }
    return found;
  }

  [[nodiscard]] std::optional<Hold> hold(RolloutId id) const {
    const auto rollout = rollouts_.find(id);
    if (rollout == rollouts_.end()) return std::nullopt;
    const auto own = rollout->second.hold();
    return own ? own : admission_.first_hold(rollout->second);
  }

 private:
  void add(RolloutSnapshot&& snapshot) {
    const RolloutId id = snapshot.record.id;
    plans_.push_back(snapshot.record.plan);
    rollouts_.try_emplace(id, fleet_, std::move(snapshot), out_);
    update_limits();
  }

  Visit& add(VisitSnapshot&& snapshot) {
    const VisitRecord record = snapshot.record;
    const Visit::Site site{fleet_, ledger_, out_};
    Visit& visit =
        visits_.try_emplace(record.id, site, rollouts_.at(record.rollout), std::move(snapshot)).first->second;
    running_actions_ += visit.running_actions();
    return visit;
  }

  VisitId open_visit(RolloutId rollout, std::size_t position, VisitKind kind) {
    const VisitId id = std::exchange(next_visit_, VisitId{next_visit_.index() + 1});
    add(VisitSnapshot{{id, rollout, position, kind, out_.at, kind == VisitKind::rollback}});
    return id;
  }

  void update_limits() {
    std::vector<const Policy*> policies;
    for (const auto& [id, rollout] : rollouts_) policies.push_back(&rollout.plan().policy);
    ledger_.obey(policies);
  }

  void take(const Request& request) {
    out_.changes.emplace_back(RequestDone{request.id});
    if (const auto* start = std::get_if<StartRollout>(&request.wish)) return add(Rollout::begin(request, *start, out_));
    const auto rollout = rollouts_.find(request.rollout);
    if (rollout == rollouts_.end()) return;
    rollout->second.resume(request.asker);
    for (const VisitId id : visits_of(request.rollout))
      with_visit(id, [](Visit& visit) { visit.reopen_paused_steps(); });
  }

  template <class News>
  void take(const News& news) {
    if (!visits_.contains(news.action.visit)) return;
    with_visit(news.action.visit, [&](Visit& visit) { visit.take(news); });
    // At once, so that no intent that came with the bad news is allowed its effect.
    spread_stops();
  }

  /// The one way to a visit: it is advanced afterwards, and the engine's indexes are kept true.
  template <class Use>
  void with_visit(VisitId id, Use use) {
    Visit& visit = visits_.at(id);
    if (const auto wake = visit.wake()) timers_.erase({*wake, id});
    running_actions_ -= visit.running_actions();
    use(visit);
    visit.advance();
    running_actions_ += visit.running_actions();
    if (const auto wake = visit.wake()) timers_.emplace(*wake, id);
    if (visit.record().closed) retire(id);
  }

  void retire(VisitId id) {
    const auto node = visits_.extract(id);
    const VisitRecord& record = node.mapped().record();
    if (record.retreat != Retreat::roll_back) return;
    with_visit(open_visit(record.rollout, record.position, VisitKind::rollback),
               [&](Visit& rollback) { rollback.begin_rollback(node.mapped().work_to_undo()); });
  }

  [[nodiscard]] std::vector<VisitId> visits_of(RolloutId rollout) const {
    std::vector<VisitId> found;
    for (const auto& [id, visit] : visits_) {
      if (visit.record().rollout == rollout) found.push_back(id);
    }
    return found;
  }

  void spread_stops() {
    for (auto& [id, rollout] : rollouts_) {
      while (rollout.take_new_stop()) {
        for (const VisitId visit : visits_of(id)) with_visit(visit, [](Visit&) {});
      }
    }
  }

  /// Lets every part react to the others until none has more to do.
  void settle() {
    for (bool progressed = true; progressed;) {
      spread_stops();
      progressed = false;
      for (auto& [id, rollout] : rollouts_) {
        rollout.advance();
        progressed |= rollout.take_progress();
      }
      if (std::erase_if(rollouts_, [](const auto& entry) { return entry.second.record().ended.has_value(); }) > 0) {
        update_limits();
      }
      if (!progressed) return;
      for (auto& [id, rollout] : rollouts_) admit_pods(rollout);
    }
  }

  void admit_pods(Rollout& rollout) {
    while (const auto position = admission_.next_to_drain(rollout)) {
      with_visit(*ledger_.holder(rollout.pod_id(*position)), [](Visit& visit) { visit.admit(); });
    }
    while (const auto position = admission_.next_to_stage(rollout)) {
      with_visit(open_visit(rollout.record().id, *position, VisitKind::update),
                 [](Visit& visit) { visit.begin_update(); });
    }
  }

  /// With nothing running and nothing baking anywhere, whatever a rollout waits for will not come by itself.
  void watch_for_stalls() {
    const bool is_still =
        running_actions_ == 0 && timers_.empty() && std::ranges::none_of(rollouts_, [](const auto& entry) {
          return entry.second.record().bake_ends && !entry.second.is_paused();
        });
    for (auto& [id, rollout] : rollouts_) {
      rollout.watch_stall(is_still && !rollout.is_paused() ? admission_.first_hold(rollout) : std::nullopt);
    }
  }

  const Fleet& fleet_;
  Decision out_;
  Ledger ledger_;
  Rollouts rollouts_;
  Admission admission_{ledger_, rollouts_};
  std::map<VisitId, Visit> visits_;
  std::vector<std::shared_ptr<const Plan>> plans_;
  std::vector<VisitId> to_recover_;
  std::set<std::pair<Instant, VisitId>> timers_;
  std::size_t running_actions_ = 0;
  VisitId next_visit_;
};

Engine::Engine(const Fleet& fleet, SiteState state) : parts_(std::make_unique<Parts>(fleet, std::move(state))) {}

Engine::~Engine() = default;

Decision Engine::step(std::span<const Input> inputs, Instant now) {
  return parts_->step(inputs, now);
}

bool Engine::has_running_actions() const {
  return parts_->has_running_actions();
}

std::vector<Hold> Engine::holds(RolloutId rollout, PodId pod) const {
  return parts_->holds(rollout, pod);
}

std::optional<Hold> Engine::hold(RolloutId rollout) const {
  return parts_->hold(rollout);
}

}  // namespace podwave
