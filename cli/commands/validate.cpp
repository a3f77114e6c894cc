#include <random>

#include "cli/app/conductor.hpp"
#include "cli/app/planning.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/plan_view.hpp"

namespace podwave::cli {

ExitCode run_validate(const ValidateOptions& options, const Console& console) {
  if (options.selector.empty())
    throw InputError{"validating drains pods, so name them with --pod, --device, --platform or --label"};
  Site site{NamedFiles::must_exist};
  const Fleet& fleet = site.fleet();
  const Release nothing;
  const Policy policy = load_site_policy(options.policy);
  const PlanRequest request{fleet,
                            site.profiles(),
                            nothing,
                            policy,
                            select_pods(fleet, options.selector),
                            site.quarantined(),
                            std::random_device{}()};

  auto world = make_real_world(site);
  const Observations observations = scan_and_record(site, *world, devices_to_validate(request), console);
  heed_unreachable(fleet, policy, observations, "nothing was started", console);
  const Plan plan = finish_plan(with_forecast(site, make_validation(request, observations), request), request,
                                observations, person(), site.now());
  console.say(describe_plan(plan, fleet));
  if (plan.pods.empty()) throw InputError{"none of these pods can be validated"};
  require_fit(site, plan);
  preflight(site, *world, plan, console);
  warn_of_unfinished(site, console);
  if (!options.yes) console.confirm("Drain and test these pods?");
  return conduct(site, world, plan, asker_for(options.why), {}, console);
}

}  // namespace podwave::cli
