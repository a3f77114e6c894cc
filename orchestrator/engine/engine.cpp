#include <algorithm>

#include "orchestrator/engine/engine_parts.hpp"
#include "orchestrator/engine/sooner.hpp"

namespace podwave {

Engine::Parts::Parts(const Fleet& fleet, SiteState state)
    : fleet_(fleet),
      ledger_(fleet, state),
      desk_(fleet, state.quarantines, ledger_, inquirer_, out_),
      outlook_(std::move(state.workload)),
      next_visit_(state.next_visit) {
  for (RolloutSnapshot& rollout : state.rollouts) add(std::move(rollout));
  for (VisitSnapshot& visit : state.visits) to_recover_.push_back(add(std::move(visit)).record().id);
}

Decision Engine::Parts::step(std::span<const Input> inputs, Instant now) {
  out_ = {.at = now};
  for (const VisitId id : std::exchange(to_recover_, {})) with_visit(id, &Visit::recover);
  for (const Input& input : inputs) {
    std::visit([&](const auto& news) { take(news); }, input);
    // At once, so that no intent that comes with the bad news is allowed its effect.
    spread_stops();
  }
  while (!timers_.empty() && timers_.begin()->first <= now) with_visit(timers_.begin()->second);
  is_admission_due_ |= grid_.take_drain_pause_end();
  settle();
  watch_for_stalls();
  settle();
  set_wake();
  return std::move(out_);
}

bool Engine::Parts::is_at_rest() const {
  return is_idle() &&
         std::ranges::none_of(rollouts_, [](const auto& entry) { return entry.second.record().paused_by_person; });
}

bool Engine::Parts::is_idle() const {
  const auto rests = [&](const auto& entry) {
    const Rollout& rollout = entry.second;
    return rollout.is_paused() && !admission_.can_recall_in_time(rollout);
  };
  return running_actions_ == 0 && timers_.empty() && !grid_.has_queue() && !desk_.is_calling() &&
         std::ranges::all_of(rollouts_, rests);
}

std::vector<Hold> Engine::Parts::holds(RolloutId id, PodId pod, Instant now) {
  out_.at = now;
  const auto rollout = rollouts_.find(id);
  const auto position = rollout == rollouts_.end() ? std::nullopt : rollout->second.position_of(pod);
  if (!position) return {};
  const PodState state = rollout->second.pod(*position).state;
  if (state == PodState::pending || state == PodState::staged) return {admission_.hold_on(rollout->second, *position)};
  const auto visit = visit_at(rollout->second, *position);
  if (state == PodState::recalled && !visit)
    return {admission_.hold_on_recall(rollout->second, *position).value_or(Hold{"its turn"})};
  return visit ? visits_.at(*visit).holds() : std::vector<Hold>{};
}

std::optional<Hold> Engine::Parts::hold(RolloutId id, Instant now) {
  out_.at = now;
  const auto rollout = rollouts_.find(id);
  if (rollout == rollouts_.end()) return std::nullopt;
  const RolloutRecord& record = rollout->second.record();
  const auto sentinel = sentinels_.find(id);
  if (sentinel != sentinels_.end() && !rollout->second.is_paused() && record.bake_ends && *record.bake_ends <= now) {
    if (auto evidence = sentinel->second.hold()) return evidence;
  }
  const auto own = rollout->second.hold();
  return own ? own : admission_.first_hold(rollout->second);
}

std::optional<VisitId> Engine::Parts::visit_at(const Rollout& rollout, std::size_t position) const {
  if (rollout.plan().purpose == Purpose::quarantine) {
    const auto found = std::ranges::find_if(visits_, [&](const auto& entry) {
      return entry.second.record().rollout == rollout.record().id && entry.second.record().position == position;
    });
    return found == visits_.end() ? std::nullopt : std::optional{found->first};
  }
  const auto holder = ledger_.holder(rollout.pod_id(position));
  return holder && visits_.at(*holder).record().rollout == rollout.record().id ? holder : std::nullopt;
}

Rollout& Engine::Parts::add(RolloutSnapshot&& snapshot) {
  const RolloutId id = snapshot.record.id;
  plans_.push_back(snapshot.record.plan);
  const auto weighed = std::move(snapshot.interruptions);
  Rollout& rollout = rollouts_.try_emplace(id, fleet_, std::move(snapshot), out_).first->second;
  if (rollout.is_judged() && !rollout.record().ended)
    sentinels_.try_emplace(id, Sentinel::Site{fleet_, ledger_, outlook_, inquirer_, out_}, rollout, weighed);
  update_limits();
  return rollout;
}

Visit& Engine::Parts::add(VisitSnapshot&& snapshot) {
  const VisitId id = snapshot.record.id;
  Rollout& rollout = rollouts_.at(snapshot.record.rollout);
  const Visit::Site site{fleet_, ledger_, uplinks_, grid_, desk_, outlook_, out_};
  return visits_.try_emplace(id, site, rollout, std::move(snapshot)).first->second;
}

VisitId Engine::Parts::open_visit(RolloutId rollout, std::size_t position, VisitKind kind) {
  const VisitId id = std::exchange(next_visit_, VisitId{next_visit_.index() + 1});
  add(VisitSnapshot{{id, rollout, position, kind, out_.at, kind != VisitKind::update}});
  return id;
}

void Engine::Parts::update_limits() {
  std::vector<const Policy*> policies;
  std::vector<const Policy*> of_takers;
  for (const auto& [id, rollout] : rollouts_) {
    policies.push_back(&rollout.policy());
    if (rollout.plan().takes_serving_pods()) of_takers.push_back(&rollout.policy());
  }
  ledger_.obey(of_takers);
  for (auto& [id, rollout] : rollouts_) rollout.drain_queue().unpark_all();
  uplinks_.obey(policies);
  grid_.obey(policies);
  is_admission_due_ = true;
}

template <class News>
void Engine::Parts::take(const News& news) {
  if (visits_.contains(news.action.visit)) with_visit(news.action.visit, [&](Visit& visit) { visit.take(news); });
}

void Engine::Parts::take(const Workload& workload) {
  if (outlook_.take(workload, out_.at)) out_.changes.emplace_back(outlook_.workload());
  ledger_.set_held_by_others(outlook_.workload().held_by_others);
  is_admission_due_ = true;
}

void Engine::Parts::take(const Finding& finding) {
  grid_.take(finding);
  desk_.take(finding);
  for (auto& [id, sentinel] : sentinels_) sentinel.take(finding);
}

void Engine::Parts::with_visit(VisitId id, const std::function<void(Visit&)>& use) {
  Visit& visit = visits_.at(id);
  if (const auto wake = visit.wake()) timers_.erase({*wake, id});
  running_actions_ -= visit.running_actions();
  if (use) use(visit);
  visit.advance();
  running_actions_ += visit.running_actions();
  if (const auto wake = visit.wake()) timers_.emplace(*wake, id);
  if (visit.record().closed) retire(id);
}

void Engine::Parts::with_visits_of(RolloutId rollout, const std::function<void(Visit&)>& use) {
  std::vector<VisitId> found;
  for (const auto& [id, visit] : visits_) {
    if (visit.record().rollout == rollout) found.push_back(id);
  }
  for (const VisitId id : found) with_visit(id, use);
}

void Engine::Parts::advance_visits_at(const std::vector<PodId>& pods) {
  const std::set<PodId> wanted{pods.begin(), pods.end()};
  std::vector<VisitId> found;
  for (const auto& [id, visit] : visits_) {
    if (wanted.contains(visit.pod())) found.push_back(id);
  }
  for (const VisitId id : found) with_visit(id);
}

void Engine::Parts::retire(VisitId id) {
  const auto node = visits_.extract(id);
  const VisitRecord& record = node.mapped().record();
  if (record.retreat != Retreat::roll_back) return;
  with_visit(open_visit(record.rollout, record.position, VisitKind::rollback),
             [&](Visit& rollback) { rollback.begin_rollback(node.mapped()); });
}

void Engine::Parts::spread_stops() {
  for (auto& [id, rollout] : rollouts_) {
    while (rollout.take_new_stop()) with_visits_of(id);
  }
}

/// Lets every part react to the others until none has more to do.
void Engine::Parts::settle() {
  for (;;) {
    spread_stops();
    grant_uploads();
    grant_loads();
    advance_rollouts();
    if (!std::exchange(is_admission_due_, false)) return;
    for (auto& [id, rollout] : rollouts_) recall_pods(rollout);
    bool do_urgent_ones_wait = false;
    for (const bool is_urgent : {true, false}) {
      for (auto& [id, rollout] : rollouts_) {
        if (rollout.record().manner.urgent != is_urgent) continue;
        if (is_urgent || !do_urgent_ones_wait) do_urgent_ones_wait |= drain_pods(rollout) && is_urgent;
        stage_pods(rollout);
      }
    }
  }
}

void Engine::Parts::advance_rollouts() {
  for (auto& [id, rollout] : rollouts_) {
    const auto found = sentinels_.find(id);
    Sentinel* sentinel = found == sentinels_.end() ? nullptr : &found->second;
    if (sentinel != nullptr) sentinel->advance();
    rollout.advance([&] { return sentinel != nullptr ? sentinel->close_wave() : std::nullopt; });
    is_admission_due_ |= rollout.take_progress();
    if (rollout.record().ended) sentinels_.erase(id);
  }
  if (std::erase_if(rollouts_, [](const auto& entry) { return entry.second.record().ended.has_value(); }) > 0)
    update_limits();
}

/// Recovery comes first: a pod that others have only staged is taken from them.
void Engine::Parts::recall_pods(Rollout& rollout) {
  for (const Turn turn : std::set{rollout.in_state(PodState::recalled)}) {
    const auto holder = ledger_.holder(rollout.pod_id(turn.position));
    if (holder && !visits_.at(*holder).record().admitted) with_visit(*holder, &Visit::give_way);
  }
  while (const auto position = admission_.next_to_recall(rollout)) {
    with_visit(open_visit(rollout.record().id, *position, VisitKind::recall), &Visit::begin_recall);
  }
}

bool Engine::Parts::drain_pods(Rollout& rollout) {
  for (;;) {
    for (const Domain* eased : ledger_.take_eased()) {
      for (auto& [id, each] : rollouts_) each.drain_queue().unpark(*eased);
    }
    const Admission::Choice choice = admission_.next_to_drain(rollout);
    if (choice.displaced) with_visit(*ledger_.holder(*choice.displaced), &Visit::give_way);
    if (choice.pods.empty()) return choice.is_saving;
    for (const auto& [promoted, demoted] : choice.trades) rollout.trade_waves(promoted, demoted);
    for (const std::size_t position : choice.pods) with_visit(*visit_at(rollout, position), &Visit::admit);
  }
}

void Engine::Parts::stage_pods(Rollout& rollout) {
  for (const PodId pod : admission_.pods_to_reclaim(rollout)) {
    if (const auto holder = ledger_.holder(pod)) with_visit(*holder, &Visit::give_way);
  }
  while (const auto position = admission_.next_to_stage(rollout)) {
    with_visit(open_visit(rollout.record().id, *position, VisitKind::update), &Visit::begin_update);
  }
}

void Engine::Parts::grant_uploads() {
  uplinks_.release_due(out_.at);
  while (const auto upload = uplinks_.grant_next()) {
    if (visits_.contains(upload->visit))
      with_visit(upload->visit, [&](Visit& visit) { visit.reconsider(upload->step); });
    // The step may have been given up while it waited.
    const auto visit = visits_.find(upload->visit);
    if (visit == visits_.end() || !visit->second.is_running(upload->step)) uplinks_.release(*upload);
  }
}

void Engine::Parts::grant_loads() {
  grid_.serve([&](VisitId id) {
    if (visits_.contains(id)) with_visit(id, &Visit::start_loads);
  });
}

void Engine::Parts::watch_for_stalls() {
  // What was stored of the schedulers may be long out of date.
  if (!outlook_.has_been_read()) return;
  const auto expects_person = [&](const auto& entry) {
    return !entry.second.record().asking.empty() || ledger_.is_under(Restraint::Kind::stop, entry.second.pod());
  };
  const bool is_still =
      running_actions_ == 0 && timers_.empty() && !grid_.has_queue() && std::ranges::none_of(visits_, expects_person);
  for (auto& [id, rollout] : rollouts_) rollout.watch_stall(admission_.stall(rollout, is_still));
}

void Engine::Parts::set_wake() {
  const auto wake_by = [&](std::optional<Instant> when) { out_.wake = sooner(out_.wake, when); };
  if (!timers_.empty()) wake_by(timers_.begin()->first);
  wake_by(uplinks_.next_release());
  wake_by(grid_.wake());
  wake_by(desk_.call_due());
  for (const auto& [id, sentinel] : sentinels_) wake_by(sentinel.wake());
  for (const auto& [id, rollout] : rollouts_) {
    if (outlook_.has_been_read() || !rollout.record().stalled_since) wake_by(rollout.wake());
    // Each reading is also the moment to look at windows and jobs' ends again.
    const auto has = [&](PodState state) { return !rollout.in_state(state).empty(); };
    const bool has_pods_to_take = has(PodState::pending) || has(PodState::staging) || has(PodState::staged);
    if ((has_pods_to_take && !rollout.is_paused()) || has(PodState::recalled)) wake_by(outlook_.keep_fresh(out_));
  }
}

Engine::Engine(const Fleet& fleet, SiteState state) : parts_(std::make_unique<Parts>(fleet, std::move(state))) {}

Engine::~Engine() = default;

Decision Engine::step(std::span<const Input> inputs, Instant now) {
  return parts_->step(inputs, now);
}

bool Engine::is_at_rest() const {
  return parts_->is_at_rest();
}

bool Engine::is_idle() const {
  return parts_->is_idle();
}

std::vector<Hold> Engine::holds(RolloutId rollout, PodId pod, Instant now) const {
  return parts_->holds(rollout, pod, now);
}

std::optional<Hold> Engine::hold(RolloutId rollout, Instant now) const {
  return parts_->hold(rollout, now);
}

}  // namespace podwave
