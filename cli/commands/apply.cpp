#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include "adapters/images/receipts.hpp"
#include "adapters/images/uses.hpp"
#include "cli/app/ban_guard.hpp"
#include "cli/app/conductor.hpp"
#include "cli/app/plan_images.hpp"
#include "cli/app/planning.hpp"
#include "cli/campus/shared_images.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/changes_view.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/plan_view.hpp"
#include "cli/render/progress_view.hpp"
#include "cli/render/report_view.hpp"
#include "db/schema.hpp"
#include "db/stored_plans.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::cli {
namespace {

std::shared_ptr<const Plan> plan_to_apply(Site& site, const ApplyOptions& options) {
  if (options.plan.empty() == options.rollout.empty()) {
    throw InputError{"name either a plan file, or with --rollout a rollout to continue"};
  }
  if (options.plan.empty()) return site.rollouts(options.rollout).front().record.plan;
  const std::string text = read_plan_text(options.plan);
  if (auto stored = site.has_history() ? db::stored_plan(site.database(), text) : nullptr) return stored;
  return std::make_shared<const Plan>(read_plan(text, options.plan));
}

Manner manner_of(Site& site, const ApplyOptions& options, const std::optional<RolloutSnapshot>& so_far) {
  const Manner manner{.urgent = options.priority == Priority::urgent, .stepwise = options.step};
  if (manner.urgent && so_far && !so_far->record.manner.urgent) {
    throw InputError{"a rollout's priority is set when it starts; abort it and plan again to make it urgent"};
  }
  if (manner.urgent && !so_far && options.why.reason.empty()) {
    throw InputError{"an urgent rollout may cross a freeze, so it needs a --reason for the record"};
  }
  if (manner.stepwise && isatty(STDIN_FILENO) != 1) throw InputError{"--step needs a terminal to confirm at"};
  if (options.detach && !site.has_controller()) {
    throw InputError{"--detach needs a running controller to hand the plan to; start `podwave serve`"};
  }
  return manner;
}

/// Throws unless a new rollout's changes without a way back are each accepted. That goes on the record with the reason.
Asker asker_who_accepts(const Plan& plan, const ApplyOptions& options, bool is_new) {
  const auto lacking = components_without_way_back(plan);
  const auto& accepted = options.without_way_back;
  for (const std::string& component : accepted) {
    if (std::ranges::count(lacking, component) > 0) continue;
    throw InputError{fmt::format("--accept-no-way-back {}: {}", component,
                                 lacking.empty() ? "every change of this plan has a way back"
                                                 : "what has no way back in this plan is " + join(lacking))};
  }
  Asker asker = asker_for(options.why);
  if (!is_new || lacking.empty()) return asker;
  if (!std::ranges::all_of(lacking, [&](const std::string& one) { return std::ranges::count(accepted, one) > 0; })) {
    Lines lines = describe_way_back(plan);
    lines.erase(lines.begin(), lines.begin() + 2);
    throw InputError{as_message("nothing was started, as a pod that fails could not be rolled back:", lines)};
  }
  asker.reason += fmt::format("{}accepts no way back for {}", asker.reason.empty() ? "" : "; ", join(lacking));
  return asker;
}

/// Pods that are half-way do not wait for copies that have passed before. The controller hashes those as it goes.
void require_changed_images(const Site& site, const Plan& plan, const Console& console) {
  if (plan.changes.empty()) return;
  std::vector<Target> targets = targets_sent_by(plan);
  std::erase_if(targets, [](const Target& target) { return target.image && has_receipt(target.image->file); });
  require_images(site, targets, console);
}

ExitCode hand_over(Site& site, const Plan& plan, const Asker& asker, Manner manner, const Console& console) {
  site.database().submit(plan, asker, manner);
  const std::string name = listing_of(site, plan)->name;
  if (console.wants_json()) {
    console.result(boost::json::object{{"rollout", name}, {"detached", true}});
  } else {
    console.result(Lines{{fmt::format("Handed over. To follow it: podwave status --watch --rollout {}", name)}});
  }
  return ExitCode::done;
}

}  // namespace

ExitCode run_apply(const ApplyOptions& options, const Console& console) {
  Site site{NamedFiles::must_exist};
  const auto plan = plan_to_apply(site, options);
  const auto known = listing_of(site, *plan);
  const auto so_far = known ? site.database().rollout(known->id) : std::nullopt;
  if (known && known->has_ended()) {
    console.say("This plan's rollout has ended, so nothing was done. For another try, plan again.");
    return report_rest(site, *so_far, console);
  }
  const Manner manner = manner_of(site, options, so_far);
  require_fit(site, *plan);
  // A rollout that has begun must be able to go on with what it has in hand. Its steps are guarded one by one.
  if (!so_far) require_unbanned(*plan);
  const Asker asker = asker_who_accepts(*plan, options, !known);
  if (plan->pods.empty()) {
    console.say("The plan changes nothing.");
    return report_rest(
        site, {{.name = plan->release, .plan = plan, .state = RolloutState::completed, .ended = Instant{}}}, console);
  }

  if (!known) {
    db::require_sound(site.database().connection());
    admit_plan_file(site, *plan);
  }
  so_far ? require_changed_images(site, *plan, console) : require_images(site, *plan, console);
  share_images(site_database(), *plan, console);
  auto world = make_real_world(site);
  if (so_far) {
    // No preflight: its devices may be half-way through a restart.
    console.say(describe_progress(*so_far, site.now(), site.fleet().clock.speed));
    console.say(describe_trouble(*so_far));
  } else {
    preflight(site, *world, *plan, console);
    console.say(describe_plan(*plan, site.fleet()));
  }
  console.say("");
  if (!options.yes) console.confirm(so_far ? "Continue this rollout?" : "Drain and update these pods?");
  if (options.detach) return hand_over(site, *plan, asker, manner, console);
  return conduct(site, world, *plan, asker, manner, console);
}

}  // namespace podwave::cli
