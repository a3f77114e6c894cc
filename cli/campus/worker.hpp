#pragma once

#include "cli/app/image_guard.hpp"
#include "cli/app/world.hpp"
#include "cli/campus/shared_images.hpp"
#include "db/campus/work_board.hpp"
#include "db/database.hpp"

namespace podwave::cli {

/// Carries out the actions of one area for as long as one lease lasts. A leader has one too, for its own actions.
/// Whatever throws Unwritable ends it, as a crash would: its actions are taken up from their last committed intent.
class Worker {
 public:
  Worker(const Fleet& fleet, const db::Membership& member);

  /// Lets the actions run for a moment, and no longer than `until`. Gives the reports that are not of its actions.
  std::vector<Report> turn(Instant until = Instant::max());

  MemberWorld& world() { return *world_; }

 private:
  struct Running {
    db::JobId job{};
    /// The one that it waits for leave for.
    std::optional<db::IntentId> intent;
  };

  void exchange();
  void begin(const db::WorkerBoard::News& news);
  void start_those_with_images();
  void cancel(db::JobId job);
  void refuse(db::JobId job, std::string_view cause);
  bool pass_on(Report& report);
  const Plan& plan_of(RolloutId rollout);

  const Fleet& fleet_;
  db::Database database_;
  db::WorkerBoard board_;
  ImageFetcher fetcher_;
  std::map<RolloutId, Plan> plans_;
  std::unique_ptr<MemberWorld> world_;
  ImageGuard executor_;

  std::map<db::JobId, Action> wanting_images_;
  std::map<db::JobId, ActionId> actions_;
  std::map<ActionId, Running> running_;
  /// Cancelled, but their last request may be under way.
  std::map<db::JobId, ActionId> ending_;
};

}  // namespace podwave::cli
