#pragma once

#include <vector>

#include "orchestrator/action.hpp"

namespace podwave {

class Clock {
 public:
  virtual ~Clock() = default;
  [[nodiscard]] virtual Instant now() const = 0;
};

/// Carries out actions. Each one that is started ends in one Outcome, unless it is cancelled.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual void start(Action action) = 0;
  /// The action's latest Intent is committed, so it may have its effect.
  virtual void proceed(ActionId action) = 0;
  /// The action has no further effect and reports nothing more.
  virtual void cancel(ActionId action) = 0;
  /// Reads every scheduler, and reports one Workload.
  virtual void read_workload() = 0;
  /// Reports one Finding.
  virtual void inquire(Inquiry inquiry) = 0;
  /// Sends it to the site's recipients, without holding anything up.
  virtual void notify(const Notice& notice) = 0;
  /// Lets time pass until there is something to report, or until `until`. It may linger a moment after the first
  /// report so that several share a commit, and may return early with none.
  virtual std::vector<Report> wait(Instant until) = 0;
};

}  // namespace podwave
