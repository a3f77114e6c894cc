#pragma once

#include <functional>

#include "db/database.hpp"
#include "orchestrator/controller.hpp"
#include "orchestrator/summary.hpp"
#include "plans/base/files.hpp"
#include "tests/db/scratch_database.hpp"
#include "tests/model/model_executor.hpp"
#include "tests/orchestrator/sample_site.hpp"

namespace podwave::test {

using Reply = std::variant<Success, Failure>;

/// The model's executor, with faults to order and its own account of what happened to the devices.
class WatchedFleet : public ModelExecutor {
 public:
  WatchedFleet(const SampleSite& site, double spread)
      : ModelExecutor(site.fleet, site.observations, spread, 1), fleet_(site.fleet) {}

  struct Begun {
    Instant at;
    std::string subject;
    std::string step;
    /// For an install, such as "compute.bmc 2".
    std::string what;
  };

  /// Gives an answer in place of the usual one.
  std::function<std::optional<Reply>(const Action&)> fault;
  /// Gives time to add to the usual.
  std::function<Duration(const Action&)> delay;

  /// Answers inquiries; the id is filled in.
  std::function<Finding(const Inquiry&)> answer;

  /// A job leaves when it ends or is evicted. A pod is empty only then.
  Workload workload;
  /// Called before each reading of the workload, and at each drain.
  std::function<void()> watch;
  std::vector<Notice> notices;
  std::vector<std::string> evicted;
  std::set<PodId> down;
  std::vector<Begun> log;
  /// Compute trays.
  std::set<DeviceId> drained;
  std::size_t most_pods_down = 0;
  /// Disruptive steps that reached a serving tray, or a switch of a pod with one.
  std::size_t jobs_hurt = 0;

  [[nodiscard]] std::vector<Begun> begun(std::string_view subject_pattern, std::string_view step) const;
  /// The distinct versions that the matching devices run.
  [[nodiscard]] std::set<std::string> versions(std::string_view device_pattern) const;
  [[nodiscard]] std::string subject_of(const Action& action) const;

  void read_workload() override;
  void inquire(Inquiry inquiry) override;
  void notify(const Notice& notice) override { notices.push_back(notice); }

 protected:
  Duration begin(const Action& action) override;
  Reply finish(const Action& action) override;

 private:
  Duration time_to_empty(const Action& action);

  const Fleet& fleet_;
};

/// Devices and a database that outlive any number of controllers.
class World {
 public:
  explicit World(const SampleSite& site, double spread = 0);

  RolloutId submit(const Plan& plan, Manner manner = {}) { return open().submit(plan, {"tester"}, manner); }
  /// Has a controller answer at once, and go no further.
  Answer ask(std::optional<RolloutId> rollout, const Wish& wish, const std::string& person = "tester");
  /// With one controller throughout, which lives on for further calls.
  void run_until(const std::function<bool()>& stop);
  void run_for(Duration duration);
  void finish() { run_for(std::chrono::days{30}); }
  [[nodiscard]] std::vector<Hold> holds(RolloutId rollout, PodId pod) const;
  /// Replaces that controller with a new one, as after a crash.
  void restart();
  /// Runs a new controller until it rests, or until `stop` holds between two of its turns.
  void run(const std::function<bool()>& stop = {});
  /// Kills a new controller at the given boundary: before its first commit (0), after it (1), before its second...
  /// Returns false if it came to rest sooner.
  bool run_and_kill_at(std::size_t boundary);
  RolloutSnapshot apply(const Plan& plan);

  [[nodiscard]] db::Database open() const { return {store_.location(), fleet_}; }
  [[nodiscard]] RolloutSnapshot rollout(RolloutId id) const { return open().rollout(id).value(); }

  WatchedFleet devices;

 private:
  const Fleet& fleet_;
  ScratchDatabase store_;
  std::optional<db::Database> database_;
  std::optional<Controller> controller_;
};

const PodRecord& record_of(const RolloutSnapshot& rollout, std::string_view pod);
/// Names of the final states, in the plan's order.
std::vector<std::string> states_of(const RolloutSnapshot& rollout);

}  // namespace podwave::test
