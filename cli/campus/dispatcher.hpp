#pragma once

#include "cli/campus/worker.hpp"

namespace podwave::cli {

/// A leader's executor on PostgreSQL. Every action becomes a job in the database, so that the next leader knows who may
/// still act on what. Workers take their areas' jobs; this process takes the rest, and speaks to the schedulers.
class Dispatcher : public Executor {
 public:
  /// `database` is the one whose plans the engine has.
  Dispatcher(const Fleet& fleet, std::string workers_by, db::Database& database, const db::Membership& leader);
  /// Cancels all jobs, if it still can.
  ~Dispatcher() override;
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;

  void start(Action action) override;
  void proceed(ActionId action) override;
  void cancel(ActionId action) override;
  void read_workload() override { own().read_workload(); }
  void inquire(Inquiry inquiry) override { own().inquire(std::move(inquiry)); }
  void notify(const Notice& notice) override { own().notify(notice); }
  std::vector<Report> wait(Instant until) override;

  /// Sends what has been ordered, for a controller that has nothing to wait for.
  void flush();
  World& world() { return worker_.world(); }

 private:
  struct Issued {
    db::Job job;
    /// Set if a worker has it, which cannot ask the scheduler.
    std::optional<Action> to_confirm;
    /// The latest, until it is committed.
    std::optional<Intent> intent;
    db::IntentId intent_id{};
  };

  DeviceAdapters& own() { return worker_.world().adapters(); }
  void take(db::LeaderBoard::Report report);
  void take_own(Report report);
  RolloutId rollout_named(const std::string& name);

  const Fleet& fleet_;
  std::string workers_by_;
  db::Database& database_;
  db::LeaderBoard board_;
  Worker worker_;
  std::map<std::string, RolloutId> rollouts_;
  std::map<ActionId, Issued> issued_;
  std::map<db::JobId, ActionId> actions_;
  std::vector<Report> ready_;
};

}  // namespace podwave::cli
