#pragma once

#include <map>
#include <set>

#include "adapters/images/verifier.hpp"
#include "orchestrator/executor.hpp"
#include "plans/plan.hpp"

namespace podwave::cli {

/// Keeps hashing off the controller's thread: a step whose image this process has not hashed yet is held back, while
/// the others go on. It is started whatever is found, since the adapters refuse a damaged image themselves.
class ImageGuard : public Executor {
 public:
  ImageGuard(Executor& guarded, const Clock& clock, int clock_speed)
      : guarded_(guarded), clock_(clock), clock_speed_(clock_speed) {}

  /// Also verifies all that the plan may send, whenever no step waits for an image.
  void look_ahead(const Plan& plan);
  /// A line for each damaged copy that looking ahead has found since the last call.
  std::vector<std::string> take_warnings();

  void start(Action action) override;
  void proceed(ActionId action) override { guarded_.proceed(action); }
  void cancel(ActionId action) override;
  void read_workload() override { guarded_.read_workload(); }
  void inquire(Inquiry inquiry) override { guarded_.inquire(std::move(inquiry)); }
  void notify(const Notice& notice) override { guarded_.notify(notice); }
  std::vector<Report> wait(Instant until) override;

 private:
  void take_results();

  Executor& guarded_;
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
