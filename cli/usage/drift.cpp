#include "cli/commands/drift.hpp"

#include "cli/commands/baseline.hpp"
#include "cli/usage/usage.hpp"

namespace podwave::cli {
namespace {

void declare_baseline(Command& root) {
  Command baseline = root.family("baseline", "What each pod should run");
  auto [show, showing] = baseline.add("show", "List the pods' baselines", run_baseline_show);
  show.selector(showing.selector);

  auto [adopt, adoption] =
      baseline.add("adopt", "Make a release the baseline of pods, and change no device", run_baseline_adopt);
  adopt.text("RELEASE", adoption.release, "The release file").required();
  adopt.selector(adoption.selector);
  adopt.flag("--no-scan", adoption.no_scan, no_scan_help);
  adopt.policy(adoption.policy);
  adopt.yes(adoption.yes);
  adopt.justification(adoption.why);

  auto [plan, planning] = baseline.add("plan", "Plan the way of stragglers to their baselines", run_baseline_plan);
  plan.selector(planning.selector);
  plan.text("-o,--out", planning.out, "Save the plan, for `apply`").named("FILE");
  plan.flag("--no-scan", planning.no_scan, no_scan_help);
  plan.policy(planning.policy);
}

}  // namespace

void declare_drift(Command& root) {
  auto [drift, options] = root.add("drift", "Show what differs from the pods' baselines, or from a release", run_drift);
  drift.text("RELEASE", options.release, "The release file (default: each pod's baseline)");
  drift.selector(options.selector);
  drift.texts("--by", options.by, "Count by this label, with all of its values").named("KEY");
  drift.flag("--no-scan", options.no_scan, no_scan_help);
  const auto read_age = [&age = options.max_age](const std::string& text) {
    age = parse_duration(text).value_or(Duration{});
    return age > Duration{};
  };
  drift.parsed("--max-age", "24h", read_age, "An older reading counts as unknown (default: 24h)")
      .named("TIME")
      .needs("--no-scan");
  drift.policy(options.policy);
  declare_baseline(root);
}

}  // namespace podwave::cli
