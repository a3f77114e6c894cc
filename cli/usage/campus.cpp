#include "cli/commands/campus.hpp"

#include <limits>

#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_campus(Command& root) {
  constexpr const char* heading = "On PostgreSQL";
  Command database = root.family("db", "Set up the site's PostgreSQL database");
  database.group(heading);
  database.add("init", "Create its tables and roles, or bring them up to date", run_db_init);
  database.add("migrate", "Move the history there from podwave.db", run_db_migrate);

  auto [worker, working] = root.add("worker", "Reach one building's devices for the controller", run_worker);
  worker.group(heading);
  worker.text("--label", working.label, "Its pods, such as building=b1").named("KEY=VALUE").required();

  root.add("workers", "List the leader and the workers, and the buildings that have none", run_workers)
      .first.group(heading);

  auto [fence, fencing] = root.add("fence", "Vouch that a silent process is dead, so that its pods go on", run_fence);
  fence.group(heading);
  fence.number("ID", fencing.member, 1, std::numeric_limits<int>::max(), "As `why` and `workers` show it").required();
  fence.yes(fencing.yes);
  fence.justification(fencing.why);
}

}  // namespace podwave::cli
