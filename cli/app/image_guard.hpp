#pragma once

#include <map>
#include <set>

#include "adapters/images/verifier.hpp"
#include "cli/app/executor_guard.hpp"
#include "plans/plan.hpp"

namespace podwave::cli {

/// Keeps hashing off the controller's thread: a step whose image this process has not hashed yet is held back, while
/// the others go on. It is started whatever is found, since the adapters refuse a damaged image themselves.
class ImageGuard : public ExecutorGuard {
 public:
  ImageGuard(Executor& guarded, const Clock& clock, int clock_speed)
      : ExecutorGuard(guarded), clock_(clock), clock_speed_(clock_speed) {}

  /// Also verifies all that the plan may send, whenever no step waits for an image.
  void look_ahead(const Plan& plan);
  /// A line for each damaged copy that looking ahead has found since the last call.
  std::vector<std::string> take_warnings();

  void start(Action action) override;
  void cancel(ActionId action) override;
  std::vector<Report> wait(Instant until) override;

 private:
  void take_results();

  const Clock& clock_;
  int clock_speed_;
  std::map<ActionId, Action> held_;
  /// Hashed since the held steps were last looked at.
  std::set<std::filesystem::path> hashed_;
  std::set<std::filesystem::path> looked_ahead_;
  std::vector<std::string> warnings_;
  Verifier verifier_;
};

}  // namespace podwave::cli
