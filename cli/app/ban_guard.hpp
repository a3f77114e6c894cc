#pragma once

#include "orchestrator/executor.hpp"
#include "plans/plan.hpp"

// The bans of the site's policy.yaml hold as the file is now, whatever policy a plan has frozen.
namespace podwave::cli {

/// Throws InputError if the plan would install such a version, on its way back too.
void require_unbanned(const Plan& plan);

/// Refuses a step that would begin to install one, which pauses its rollout.
class BanGuard : public Executor {
 public:
  explicit BanGuard(Executor& guarded) : guarded_(guarded) {}

  void start(Action action) override;
  void proceed(ActionId action) override { guarded_.proceed(action); }
  void cancel(ActionId action) override;
  void read_workload() override { guarded_.read_workload(); }
  void inquire(Inquiry inquiry) override { guarded_.inquire(std::move(inquiry)); }
  void notify(const Notice& notice) override { guarded_.notify(notice); }
  std::vector<Report> wait(Instant until) override;

 private:
  void reread_policy();

  Executor& guarded_;
  Policy policy_;
  std::optional<std::filesystem::file_time_type> read_as_of_;
  std::vector<Report> refusals_;
};

}  // namespace podwave::cli
