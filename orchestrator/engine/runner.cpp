#include "orchestrator/engine/runner.hpp"

#include <algorithm>

namespace podwave {
namespace {

/// Times the number of failures so far.
constexpr Duration wait_before_retry = std::chrono::seconds{10};

}  // namespace

Runner::Runner(VisitId visit, StepGraph graph, std::vector<StepProgress> progress, Decision& out, bool is_stored)
    : visit_(visit), out_(out), is_stored_(is_stored), graph_(std::move(graph)), progress_(std::move(progress)) {
  link(0);
}

void Runner::extend(StepGraph longer) {
  const std::size_t first = graph_.size();
  graph_ = std::move(longer);
  if (is_stored_) {
    out_.changes.emplace_back(
        StepsAdded{visit_, StepId{first}, {graph_.begin() + static_cast<std::ptrdiff_t>(first), graph_.end()}});
  }
  link(first);
}

void Runner::link(std::size_t first) {
  progress_.resize(graph_.size());
  followers_.resize(graph_.size());
  blocker_counts_.resize(graph_.size());
  for (std::size_t index = first; index < graph_.size(); ++index) {
    for (const StepId earlier : graph_[index].after) {
      followers_[earlier.index()].emplace_back(index);
      if (!is_settled(progress(earlier).state)) ++blocker_counts_[index];
    }
    by_device_[graph_[index].device].emplace_back(index);
    track(StepId{index}, +1);
  }
  ways_to_end_.assign(graph_.size(), Duration{});
  for (std::size_t index = graph_.size(); index-- > 0;) {
    const Duration way = ways_to_end_[index] += graph_[index].takes;
    for (const StepId earlier : graph_[index].after)
      ways_to_end_[earlier.index()] = std::max(ways_to_end_[earlier.index()], way);
  }
  soonest_end_ = {};
}

Duration Runner::slack(StepId id) const {
  return std::max<Duration>(soonest_end_ - (*progress(id).started + ways_to_end_[id.index()]), {});
}

void Runner::track(StepId id, int change) {
  const StepProgress& now = progress(id);
  if (!is_settled(now.state)) change > 0 ? ++unsettled_ : --unsettled_;
  if (now.state != StepState::waiting) return;
  if (change > 0) {
    to_consider_.insert(id);
    if (now.until) timers_.emplace(*now.until, id);
  } else if (now.until) {
    timers_.erase({*now.until, id});
  }
}

template <class Edit>
void Runner::edit(StepId id, Edit change) {
  StepProgress& edited = progress_[id.index()];
  const bool was_settled = is_settled(edited.state);
  track(id, -1);
  change(edited);
  track(id, +1);
  if (is_stored_) out_.changes.emplace_back(StepUpdate{visit_, id, edited});
  if (is_settled(edited.state) == was_settled) return;
  for (const StepId follower : followers_[id.index()]) {
    blocker_counts_[follower.index()] += was_settled ? 1 : -1;
    to_consider_.insert(follower);
  }
}

std::span<const StepId> Runner::steps_of(std::optional<DeviceId> device) const {
  const auto found = by_device_.find(device);
  return found == by_device_.end() ? std::span<const StepId>{} : found->second;
}

std::optional<StepId> Runner::find(const StepSpec& spec) const {
  const auto steps = steps_of(std::nullopt);
  const auto found = std::find_if(steps.rbegin(), steps.rend(), [&](StepId id) { return step(id).spec == &spec; });
  return found == steps.rend() ? std::nullopt : std::optional{*found};
}

bool Runner::is_running(ActionId action) const {
  const StepProgress& now = progress(action.step);
  return now.state == StepState::running && now.attempt == action.attempt;
}

std::optional<Instant> Runner::wake() const {
  return timers_.empty() ? std::nullopt : std::optional{timers_.begin()->first};
}

std::optional<StepId> Runner::next_to_consider() {
  while (!timers_.empty() && timers_.begin()->first <= out_.at) {
    to_consider_.insert(timers_.extract(timers_.begin()).value().second);
  }
  while (const auto id = to_consider_.take_first()) {
    // Only a join can go on while something holds it up.
    if ((!is_blocked(*id) || step(*id).spec->op.empty()) && progress(*id).state == StepState::waiting) return id;
  }
  return std::nullopt;
}

std::vector<StepId> Runner::blockers(StepId id) const {
  std::vector<StepId> found;
  std::ranges::copy_if(step(id).after, std::back_inserter(found),
                       [&](StepId earlier) { return !is_settled(progress(earlier).state); });
  return found;
}

void Runner::wait_until(StepId id, std::optional<Instant> when) {
  if (progress(id).until != when) edit(id, [&](StepProgress& now) { now.until = when; });
}

ActionId Runner::start(StepId id, Duration allowed) {
  edit(id, [&](StepProgress& now) {
    if (now.state != StepState::running) {
      now.state = StepState::running;
      now.started = out_.at;
      ++now.attempt;
    }
    now.until = out_.at + allowed;
  });
  // The pod may go on without a device that has to try again.
  if (progress(id).attempt == 1)
    soonest_end_ = std::max(soonest_end_, *progress(id).started + ways_to_end_[id.index()]);
  return {visit_, id, progress(id).attempt};
}

void Runner::record_intent(StepId id, Reading before, Duration allowed) {
  edit(id, [&](StepProgress& now) {
    now.had_effect = true;
    now.until = out_.at + allowed;
    now.before = std::move(before);
  });
}

void Runner::date_from_now(StepId id) {
  if (progress(id).started != out_.at) edit(id, [&](StepProgress& now) { now.started = out_.at; });
}

void Runner::record_marks(StepId id, Marks marks) {
  if (marks.empty()) return;
  marks.merge(Marks{progress(id).marks});
  if (marks != progress(id).marks) edit(id, [&](StepProgress& now) { now.marks = std::move(marks); });
}

void Runner::settle(StepId id, StepState state, std::string note, std::string fault) {
  edit(id, [&](StepProgress& now) {
    now.state = state;
    now.ended = out_.at;
    now.until.reset();
    now.before.reset();
    now.note = std::move(note);
    now.fault = std::move(fault);
  });
}

void Runner::retry(StepId id, std::string note, bool keep_reading, bool start_over) {
  edit(id, [&](StepProgress& now) {
    now.state = StepState::waiting;
    now.until = out_.at + wait_before_retry * ++now.failures;
    now.note = std::move(note);
    if (!keep_reading) now.before.reset();
  });
  if (!start_over) return;
  for (const StepId earlier : way_to_repeat(id)) reopen(earlier);
}

/// The steps of the same device from the failed step's `retry_from` up to it.
std::vector<StepId> Runner::way_to_repeat(StepId failed) const {
  const auto& from = step(failed).spec->retry_from;
  std::set<StepId, std::greater<>> ancestors{failed};
  auto root = ancestors.begin();
  for (; root != ancestors.end() && step(*root).spec->name != from; ++root) {
    for (const StepId earlier : step(*root).after) {
      if (step(earlier).device == step(failed).device) ancestors.insert(earlier);
    }
  }
  if (root == ancestors.end()) return {};

  std::vector<StepId> way{*root};
  for (auto later = std::make_reverse_iterator(root); *later != failed; ++later) {
    const auto& after = step(*later).after;
    if (std::ranges::find_first_of(after, way) != after.end()) way.push_back(*later);
  }
  return way;
}

void Runner::pause(StepId id, std::string note, bool keep_reading) {
  edit(id, [&](StepProgress& now) {
    now.state = StepState::paused;
    now.ended = out_.at;
    now.until.reset();
    if (!keep_reading) now.before.reset();
    now.note = std::move(note);
  });
}

void Runner::reconsider_all() {
  for (std::size_t index = 0; index < graph_.size(); ++index) to_consider_.insert(StepId{index});
}

void Runner::interrupt(StepId id) {
  edit(id, [](StepProgress& now) {
    now.state = StepState::waiting;
    now.until.reset();
  });
}

void Runner::reopen(StepId id) {
  edit(id, [](StepProgress& now) {
    if (now.state != StepState::paused) now.before.reset();
    now.state = StepState::waiting;
    now.failures = 0;
    now.ended.reset();
    now.until.reset();
  });
}

}  // namespace podwave
