// midway flow|bake|approval PLAN, in the folder of a lab that has a stored scan. Runs the plan on the model so that the
// moment named is now, and leaves podwave.db as a controller would that died then. See scripts/benchmarks/restart.
#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "cli/app/site.hpp"
#include "orchestrator/controller.hpp"
#include "orchestrator/summary.hpp"
#include "plans/base/files.hpp"
#include "plans/planner/plan_file.hpp"
#include "plans/selector.hpp"
#include "tests/model/model_executor.hpp"

namespace podwave::bench {
namespace {

using namespace std::chrono_literals;

/// Commits as seldom as the real adapters let it, since the model reports each ending by itself.
class LingeringModel : public ModelExecutor {
 public:
  using ModelExecutor::ModelExecutor;

  std::vector<Report> wait(Instant until) override {
    std::vector<Report> reports = ModelExecutor::wait(until);
    const Instant end = std::min(until, now() + 250ms);
    while (now() < end) std::ranges::move(ModelExecutor::wait(end), std::back_inserter(reports));
    return reports;
  }
};

/// Three quarters through; an hour before the canary's bake ends; or long after the last wave has opened.
Duration time_to(std::string_view moment, const Forecast& forecast) {
  if (moment == "flow") return forecast.duration * 3 / 4;
  if (moment == "bake") return forecast.wave_starts.at(1) - 1h;
  if (moment == "approval") return forecast.wave_starts.at(forecast.wave_starts.size() - 1) + 3h;
  throw InputError{fmt::format("there is no moment {}", moment)};
}

/// Prints how many pods are out of service at the end, and how many are finished.
void roll(std::string_view moment, const std::string& plan_file) {
  cli::Site site{NamedFiles::unchecked};
  const Plan plan = read_plan(read_file(plan_file), plan_file);
  const Duration length = time_to(moment, plan.forecast);
  const Instant end = site.now();
  LingeringModel model{site.fleet(), site.last_seen(select_devices(site.fleet(), {})), 0.1, plan.seed, end - length};
  db::Database database{cli::database_file, site.fleet(), db::Sync::never};
  const RolloutId id = database.submit(plan, {"midway"});
  for (Controller controller{site.fleet(), database, model, model}; model.now() < end && controller.turn(end);) {
  }
  const RolloutSnapshot rollout = database.rollout(id).value();
  if (rollout.record.state != RolloutState::running || (moment == "bake" && !rollout.record.bake_ends))
    throw InputError{"the rollout did not come to that moment. " + rollout.record.pause_reason};
  const Summary summary = summarise(rollout, end);
  fmt::print("{} {}\n", summary.count(PodState::draining) + summary.count(PodState::updating), summary.finished());
}

}  // namespace
}  // namespace podwave::bench

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw podwave::InputError{"usage: midway flow|bake|approval PLAN"};
    podwave::bench::roll(argv[1], argv[2]);
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 2;
  }
}
