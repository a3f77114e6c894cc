#include "cli/commands/plan.hpp"

#include <future>
#include <random>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/package_fit.hpp"
#include "cli/app/plan_images.hpp"
#include "cli/app/planning.hpp"
#include "cli/app/pod_bounds.hpp"
#include "cli/app/steps.hpp"
#include "cli/render/plan_view.hpp"
#include "orchestrator/forecast.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/plan_file.hpp"
#include "plans/planner/policy_fit.hpp"

namespace podwave::cli {
namespace {

/// A slip of the hand must not replace the release or the fleet file with a plan.
void require_free_for_plan(const std::string& file) {
  if (file.empty() || !std::filesystem::exists(file) || std::filesystem::is_empty(file)) return;
  if (std::filesystem::is_regular_file(file) && looks_like_plan(read_file(file))) return;
  throw InputError{fmt::format("{} is there already and is not a plan; name another file", file)};
}

std::vector<PodId> pods_named(const Fleet& fleet, const std::vector<std::string>& names) {
  return names.empty() ? std::vector<PodId>{} : select_pods(fleet, {.pods = names});
}

Observations read_site(Site& site, PlanRequest& request, const Console& console) {
  const auto world = make_scanning_world(site);
  Observations observations = scan_and_record(site, *world, devices_to_read(request), console);
  heed_unreachable(site.fleet(), request.policy, observations, "no plan was made", console);
  if (request.policy.order == Order::jobs) request.workload = world->adapters().workload();
  if (!request.workload.error.empty()) {
    console.say("The pods are not ordered by their jobs: " + request.workload.error, Tone::warning);
    request.workload = {};
  }
  return observations;
}

void print_plan(const Plan& plan, const Fleet& fleet, const StepTimes& measured, const Console& console) {
  if (console.wants_json()) {
    boost::json::object object = plan_json(plan, fleet);
    object["forecast"].as_object()["measured_pods"] = boost::json::object(measured.pods.begin(), measured.pods.end());
    return console.result(object);
  }
  std::vector<std::string> sources;
  std::ranges::transform(measured.pods, std::back_inserter(sources), [](const auto& platform) {
    return fmt::format("{} of {}", count_of(platform.second, "pod"), platform.first);
  });
  const std::string basis =
      sources.empty()
          ? "the platforms' usual durations, until this site has step times of its own"
          : fmt::format("this site's own step times, from {}, and by usual durations for steps that it has not run",
                        join(sources));
  console.result(describe_plan(plan, fleet, basis));
}

}  // namespace

ExitCode run_plan(const PlanOptions& options, const Console& console) {
  Site site{options.no_scan ? NamedFiles::unchecked : NamedFiles::must_exist};
  return plan_release(site, site.release(options.release, NamedFiles::unchecked), options, console);
}

ExitCode plan_release(Site& site, Release release, const PlanOptions& options, const Console& console) {
  const Fleet& fleet = site.fleet();
  const Policy policy = load_site_policy(options.policy);
  require_queries(fleet, policy);
  require_free_for_plan(options.out);
  const auto shown = fleet.find_pod(options.steps_of);
  if (!shown && !options.steps_of.empty())
    throw InputError{fmt::format("--steps: the fleet has no pod {}", options.steps_of)};
  PlanRequest request{.fleet = fleet,
                      .profiles = site.profiles(),
                      .release = release,
                      .policy = policy,
                      .pods = shown ? std::vector{*shown} : select_pods(fleet, options.selector),
                      .quarantined = site.quarantined(),
                      .seed = options.seed.value_or(std::random_device{}()),
                      .canaries = pods_named(fleet, options.canaries),
                      .excluded = pods_named(fleet, options.excluded)};

  const Observations observations =
      options.no_scan ? site.last_seen(devices_to_read(request)) : read_site(site, request, console);
  Plan draft = make_plan(request, observations);
  require_whole_domains(site, draft, observations);
  const Instant now = draft.created = site.now();
  const Assumptions assumed = assumptions_for(site, draft);
  // Hashing the images takes about as long as the forecast, which does not depend on them.
  auto expected = std::async(std::launch::async, forecast, std::cref(fleet), draft, request.quarantined, assumed);
  draft = cache_images(site, std::move(draft), console);
  drop_unfit_spares(draft, fleet, observations, console);
  draft.forecast = expected.get();
  const Plan plan = finish_plan(std::move(draft), request, observations, person(), now);
  require_fitting_packages(plan, fleet, observations, console);
  if (shown && !plan.pods.empty()) {
    // The steps are recorded on a twin, which reads the release's images.
    release = with_images_at_hand(site, std::move(release));
    console.wants_json() ? console.result(steps_json(request, observations, *shown))
                         : console.result(describe_steps(request, observations, *shown));
    return ExitCode::done;
  }
  if (!options.out.empty()) write_file(options.out, write_plan(plan));

  print_plan(plan, fleet, assumed.measured, console);
  if (plan.pods.empty()) return ExitCode::done;
  console.say(options.out.empty() ? "Nothing was saved. Add `-o FILE` to keep the plan for `podwave apply FILE`."
                                  : fmt::format("Saved. To carry it out: podwave apply {}", options.out));
  return ExitCode::done;
}

}  // namespace podwave::cli
