#pragma once

#include "cli/app/executor_guard.hpp"
#include "plans/plan.hpp"

// The bans of the site's policy.yaml hold as the file is now, whatever policy a plan has frozen.
namespace podwave::cli {

/// Throws InputError if the plan would install such a version, on its way back too.
void require_unbanned(const Plan& plan);

/// Refuses a step that would begin to install one, which pauses its rollout.
class BanGuard : public ExecutorGuard {
 public:
  explicit BanGuard(Executor& guarded) : ExecutorGuard(guarded) {}

  void start(Action action) override;
  void cancel(ActionId action) override;
  std::vector<Report> wait(Instant until) override;

 private:
  void reread_policy();

  Policy policy_;
  std::optional<std::filesystem::file_time_type> read_as_of_;
  std::vector<Report> refusals_;
};

}  // namespace podwave::cli
