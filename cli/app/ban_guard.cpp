#include "cli/app/ban_guard.hpp"

#include <fmt/core.h>

#include "cli/app/site.hpp"
#include "plans/bans.hpp"

namespace podwave::cli {

void require_unbanned(const Plan& plan) {
  const Policy policy = load_site_policy({});
  if (policy.banned.empty()) return;
  std::set<ChangeId> used;
  for (const PlannedPod& pod : plan.pods) {
    for (const PlannedDevice& device : pod.devices) used.insert(device.changes.begin(), device.changes.end());
  }
  if (const auto cause = find_banned(policy, plan, std::vector(used.begin(), used.end())))
    throw InputError{fmt::format("{}; plan again", *cause)};
}

void BanGuard::start(Action action) {
  // What may be under way is seen to its end.
  if (action.target != nullptr && !action.before) {
    reread_policy();
    if (auto cause = why_banned(policy_, *action.target)) {
      refusals_.emplace_back(Outcome{action.id, Failure{Failure::Kind::refused, std::move(*cause)}});
      return;
    }
  }
  guarded().start(std::move(action));
}

void BanGuard::cancel(ActionId action) {
  const auto is_its = [&](const Report& refusal) { return std::get<Outcome>(refusal).action == action; };
  if (std::erase_if(refusals_, is_its) == 0) guarded().cancel(action);
}

std::vector<Report> BanGuard::wait(Instant until) {
  return refusals_.empty() ? guarded().wait(until) : std::exchange(refusals_, {});
}

/// A file with a mistake, such as one that is being edited, leaves the bans as they were.
void BanGuard::reread_policy() {
  std::error_code no_file;
  const auto written = std::filesystem::last_write_time(policy_file, no_file);
  if (no_file || written == read_as_of_) return;
  Problems problems;
  Policy policy = load_policy(policy_file, problems);
  if (has_errors(problems)) return;
  policy_ = std::move(policy);
  read_as_of_ = written;
}

}  // namespace podwave::cli
