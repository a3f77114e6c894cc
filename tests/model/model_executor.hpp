#pragma once

#include <map>
#include <set>

#include "orchestrator/executor.hpp"
#include "plans/base/random.hpp"
#include "plans/planner/planner.hpp"

namespace podwave {

/// A fleet in which every action takes about its profile's time and works, on a clock that jumps to the next event.
/// It outlives controllers as devices do: an effect goes on, and is not repeated, when its action is started again.
class ModelExecutor : public Executor, public Clock {
 public:
  /// Durations other than the stress test's vary by up to `spread` either way.
  ModelExecutor(const Fleet& fleet, Observations devices, double spread, std::uint64_t seed, Instant start = {});

  [[nodiscard]] Instant now() const override { return now_; }
  void start(Action action) override;
  void proceed(ActionId id) override;
  void cancel(ActionId id) override;
  /// It has no jobs, and nobody to tell.
  void read_workload() override { report(Workload{}); }
  /// It has power to spare, and nothing else to tell.
  void inquire(Inquiry inquiry) override;
  void notify(const Notice& /*notice*/) override {}
  std::vector<Report> wait(Instant until) override;

  /// Forgets the actions, as when a controller dies.
  void drop_actions();
  [[nodiscard]] const Observations& devices() const { return devices_; }

 protected:
  void report(Report news) { reports_.push_back(std::move(news)); }
  /// Called once, as an action's effect begins.
  virtual Duration begin(const Action& action);
  /// Called as it ends, and again if the news was lost with a controller.
  virtual std::variant<Success, Failure> finish(const Action& action);

 private:
  [[nodiscard]] Measurement measure(const Action& action) const;
  [[nodiscard]] Measurement measure_pod(const Action& action) const;
  void install(const Action& action);

  const Fleet& fleet_;
  Observations devices_;
  double spread_;
  Random random_;
  Instant now_;
  std::map<ActionId, Action> actions_;
  std::map<ActionId, Instant> effects_end_;
  std::set<std::pair<Instant, ActionId>> endings_;
  std::set<std::pair<Instant, ActionId>> uploads_end_;
  std::vector<Report> reports_;
};

}  // namespace podwave
