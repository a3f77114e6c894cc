#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters {

/// The pauses between looks: near the expected end, and far from it.
struct Cadence {
  Duration quick;
  Duration slow;
};
/// For what a drained pod waits for.
constexpr Cadence prompt{std::chrono::seconds{3}, std::chrono::minutes{1}};
constexpr Cadence relaxed{std::chrono::seconds{10}, std::chrono::minutes{2}};

/// Times the looks of one wait: `while (co_await watch.next()) { look }`.
class Watch {
 public:
  /// For an effect that the device has just acknowledged. Pauses before the first look.
  static Watch for_effect(Attempt& attempt, Duration takes);
  /// For what is already under way, and should end when the action is due.
  static Watch until_due(Attempt& attempt);
  /// For a state that may come at any time: quick at first, then ever slower.
  static Watch for_state(Errand& errand, Duration allowed, Cadence cadence = prompt);

  /// Waits for the time of the next look. False once a look has begun after the allowance ran out.
  io::Task<bool> next();

  /// For the next stage of the same wait.
  void look_at_once() { pause_first_ = false; }
  void allow(Duration allowed) { deadline_ = errand_->now() + allowed; }

 private:
  Watch(Errand& errand, Instant due, Duration takes, Duration allowed, Cadence cadence);
  [[nodiscard]] Duration pause() const;

  Errand* errand_;
  Cadence cadence_;
  Instant due_;
  Instant quick_from_;
  Instant quick_until_;
  Instant deadline_;
  Instant look_began_;
  bool pause_first_ = false;
};

}  // namespace podwave::adapters
