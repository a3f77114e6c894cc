#include "cli/commands/commands.hpp"
#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_rollouts(Command& root) {
  auto [scan, scan_options] = root.add("scan", "Read the versions that devices run, changing nothing", run_scan);
  scan.selector(scan_options.selector);
  scan.flag("--skip-busy", scan_options.skip_busy, "Leave out the pods that a rollout is working on");

  auto [plan, plan_options] =
      root.add("plan", "Show what a release would change, in which waves, and how long it takes", run_plan);
  plan.text("RELEASE", plan_options.release, "The release file").required();
  plan.text("-o,--out", plan_options.out, "Save the plan, for `apply`").named("FILE");
  plan.flag("--no-scan", plan_options.no_scan, no_scan_help);
  plan.policy(plan_options.policy);
  plan.seed(plan_options.seed, "Draw the canaries and the order with this seed");
  plan.selector(plan_options.selector);
  plan.texts("--canary", plan_options.canaries, "Make these pods the canaries").named("POD");
  plan.texts("--exclude", plan_options.excluded, "Leave these pods out").named("POD");
  plan.text("--steps", plan_options.steps_of, "Print the requests and commands that this pod would get")
      .named("POD")
      .excludes("--out")
      .excludes("--canary")
      .excludes("--pod")
      .excludes("--device")
      .excludes("--platform")
      .excludes("--label");

  auto [preflight, preflight_options] = root.add(
      "preflight", "Check a plan's images, logins, tools, disks and scheduler, changing nothing", run_preflight);
  preflight.text("PLAN", preflight_options.plan, "A file from `plan -o`").required();

  auto [apply, apply_options] = root.add("apply", "Carry out a plan, or continue it", run_apply);
  apply.text("PLAN", apply_options.plan, "A file from `plan -o`");
  apply.rollout(apply_options.rollout, "Continue this rollout, in place of naming its plan");
  apply.yes(apply_options.yes);
  apply
      .texts("--accept-no-way-back", apply_options.without_way_back,
             "Go on although this component cannot be taken back")
      .named("COMPONENT");
  apply.flag("--detach", apply_options.detach, "Hand it to the running controller, and return");
  apply.flag("--step", apply_options.step, "Confirm each disruptive step").excludes("--detach");
  apply.choice<Priority>("--priority", apply_options.priority, "An urgent rollout goes first, and may cross a freeze");
  apply.justification(apply_options.why);

  auto [validate, validate_options] =
      root.add("validate", "Drain pods, run the gates and return them, flashing nothing", run_validate);
  validate.selector(validate_options.selector);
  validate.policy(validate_options.policy);
  validate.yes(validate_options.yes);
  validate.justification(validate_options.why);
}

}  // namespace podwave::cli
