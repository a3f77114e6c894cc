#include "adapters/access/watch.hpp"

#include <algorithm>

namespace podwave::adapters {
namespace {

using namespace std::chrono_literals;

/// For work that is done ahead, under jobs.
constexpr Cadence unhurried{20s, 3min};

Cadence cadence_of(const Action& action, Duration takes) {
  Cadence cadence = action.step != nullptr && action.step->ahead_only ? unhurried : prompt;
  // Each step spends a little of its slack, so that some is always left for those that follow.
  cadence.quick = std::clamp<Duration>(std::min(action.slack / 20, takes / 4), cadence.quick, unhurried.quick);
  // Short work is looked at a few times, so that an early failure is not sat out.
  cadence.slow = std::clamp(takes / 2, cadence.quick, cadence.slow);
  return cadence;
}

}  // namespace

Watch::Watch(Errand& errand, Instant due, Duration takes, Duration allowed, Cadence cadence)
    : errand_(&errand),
      cadence_(cadence),
      due_(due),
      quick_from_(due - takes / 10),
      quick_until_(due + takes / 10 + 10s),
      deadline_(errand.now() + allowed) {}

Watch Watch::for_effect(Attempt& attempt, Duration takes) {
  Watch watch{attempt, attempt.now() + takes, takes, attempt.action().allowed, cadence_of(attempt.action(), takes)};
  watch.pause_first_ = true;
  return watch;
}

Watch Watch::until_due(Attempt& attempt) {
  const Action& action = attempt.action();
  return {attempt, action.due, action.takes, action.allowed, cadence_of(action, action.takes)};
}

Watch Watch::for_state(Errand& errand, Duration allowed, Cadence cadence) {
  return {errand, errand.now(), 0s, allowed, cadence};
}

Duration Watch::pause() const {
  const Instant now = errand_->now();
  if (now < quick_from_) return std::min(quick_from_ - now, cadence_.slow);
  // Of many devices that work side by side, one that is early is seldom the one that the pod waits for.
  if (now < due_) return std::clamp((due_ - now) / 2, cadence_.quick, std::max(cadence_.quick, cadence_.slow));
  return std::clamp((now - quick_until_) / 8, cadence_.quick, std::max(cadence_.quick, cadence_.slow));
}

io::Task<bool> Watch::next() {
  const bool pauses = std::exchange(pause_first_, true);
  if (pauses) {
    if (look_began_ >= deadline_) co_return false;
    const Instant when = std::min(errand_->now() + pause(), deadline_);
    co_await errand_->sleep_until(when);
  }
  look_began_ = errand_->now();
  co_return true;
}

}  // namespace podwave::adapters
