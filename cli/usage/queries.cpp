#include "cli/commands/queries.hpp"

#include "cli/usage/report_settings.hpp"
#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_queries(Command& root) {
  auto [status, status_options] = root.add("status", "Show where rollouts stand", run_status);
  status.rollout(status_options.rollout, "Only this one (default: the unfinished ones, or the latest)");
  status.database(status_options.database);
  status.flag("--watch", status_options.watch, "Follow the rollout until it ends").excludes("--db");

  auto [why, why_options] = root.add("why", "Say what a rollout, a pod or a device is waiting for", run_why);
  why.text("NAME", why_options.name, "A pod or a device");
  why.rollout(why_options.rollout, "Only in this one (default: the unfinished ones, or the latest)");

  auto [report, report_options] =
      root.add("report", "Give a rollout's pod times, where the time went, and reliability", run_report);
  report.rollout(report_options.rollout, "Which one (default: the latest)");
  report.database(report_options.database);
  report.text("--html", report_options.html, "Write it with charts, as one file").named("FILE");
  add_report_settings(report, report_options.view);
}

}  // namespace podwave::cli
