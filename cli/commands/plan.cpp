#include <random>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/planning.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/plan_view.hpp"
#include "plans/base/files.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::cli {
namespace {

/// A slip of the hand must not replace the release or the fleet file with a plan.
void require_free_for_plan(const std::string& file) {
  if (file.empty() || !std::filesystem::exists(file) || std::filesystem::is_empty(file)) return;
  if (std::filesystem::is_regular_file(file) && looks_like_plan(read_file(file))) return;
  throw InputError{fmt::format("{} is there already and is not a plan; name another file", file)};
}

}  // namespace

ExitCode run_plan(const PlanOptions& options, const Console& console) {
  Site site{options.no_scan ? NamedFiles::unchecked : NamedFiles::must_exist};
  const Fleet& fleet = site.fleet();
  const Release release = site.release(options.release, NamedFiles::unchecked);
  const Policy policy = load_site_policy(options.policy);
  require_free_for_plan(options.out);
  const PlanRequest request{fleet,
                            site.profiles(),
                            release,
                            policy,
                            select_pods(fleet, options.selector),
                            site.quarantined(),
                            options.seed.value_or(std::random_device{}())};

  const auto devices = devices_to_read(request);
  Observations observations =
      options.no_scan ? site.last_seen(devices) : scan_and_record(site, *make_real_world(fleet), devices, console);
  require_read(fleet, observations, "no plan was made");
  const Plan plan = finish_plan(request, std::move(observations), person(), site.now());
  require_images(plan);
  if (!options.out.empty()) write_file(options.out, write_plan(plan));

  console.wants_json() ? console.result(plan_json(plan)) : console.result(describe_plan(plan, fleet.present_pods()));
  if (plan.pods.empty()) return ExitCode::done;
  console.say(options.out.empty() ? "Nothing was saved. Add `-o FILE` to keep the plan for `podwave apply FILE`."
                                  : fmt::format("Saved. To carry it out: podwave apply {}", options.out));
  return ExitCode::done;
}

}  // namespace podwave::cli
