#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/plan_images.hpp"
#include "cli/app/planning.hpp"
#include "cli/campus/shared_images.hpp"
#include "cli/commands/commands.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::cli {

ExitCode run_preflight(const PreflightOptions& options, const Console& console) {
  Site site{NamedFiles::must_exist};
  const Plan plan = read_plan(read_plan_text(options.plan), options.plan);
  require_fit(site, plan);
  admit_plan_file(site, plan);
  require_images(site, plan, console);
  share_images(site_database(), plan, console);
  preflight(site, *make_real_world(site), plan, console);
  if (console.wants_json()) {
    console.result(boost::json::object{{"plan", plan.id}, {"ready", true}});
  } else {
    console.result(
        Lines{{fmt::format("Images, versions, logins, tools, disk space and the scheduler are in order for {}.",
                           count_of(plan.pods.size(), "pod")),
               Tone::good}});
  }
  return ExitCode::done;
}

}  // namespace podwave::cli
