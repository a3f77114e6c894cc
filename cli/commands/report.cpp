#include <boost/json/value.hpp>

#include "cli/app/site.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/report_view.hpp"

namespace podwave::cli {

ExitCode run_report(const ReportOptions& options, const Console& console) {
  Site site{NamedFiles::unchecked};
  const auto rollouts = site.rollouts(options.rollout);
  if (rollouts.empty()) throw InputError{"this site has had no rollout to report on"};
  const RolloutSnapshot& rollout = rollouts.back();
  console.wants_json() ? console.result(report_json(rollout, site.now()))
                       : console.result(describe_report(rollout, site.now()));
  return ExitCode::done;
}

}  // namespace podwave::cli
