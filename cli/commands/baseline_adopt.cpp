#include <algorithm>

#include <fmt/core.h>

#include "adapters/images/uses.hpp"
#include "cli/app/baseline_groups.hpp"
#include "cli/app/conductor.hpp"
#include "cli/app/plan_images.hpp"
#include "cli/app/planning.hpp"
#include "cli/app/site_cache.hpp"
#include "cli/commands/baseline.hpp"
#include "cli/render/drift_view.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/names.hpp"
#include "plans/bans.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

void require_any(const Plan& plan) {
  if (!plan.pods.empty()) return;
  NamesByText causes;
  for (const auto& [pod, reason] : plan.left_out) causes.add(reason, pod);
  throw InputError{
      as_message(fmt::format("none of these pods can adopt {}:", plan.release), causes.lines(Tone::plain))};
}

/// A later baseline would keep that rollout from updating the pods, and from taking them back.
void require_no_rollout(Site& site, const std::vector<PodId>& pods) {
  const auto rollouts = pods_in_rollouts(site, FinishedPods::included);
  NamesByText busy;
  for (const PodId pod : pods) {
    if (const auto found = rollouts.find(pod); found != rollouts.end())
      busy.add("in rollout " + found->second, site.fleet()[pod].name);
  }
  if (busy.empty()) return;
  throw InputError{as_message("these pods are in an unfinished rollout:", busy.lines(Tone::plain),
                              "Let it end, abort it, or select other pods.")};
}

/// No rollout gets to such a pod, so the adoption would wait.
void require_no_restraint(Site& site, const std::vector<PodId>& pods) {
  if (!site.has_history()) return;
  NamesByText restrained;
  for (const Restraint& entry : site.database().restraints()) {
    if (!std::ranges::binary_search(pods, entry.pod)) continue;
    restrained.add(
        entry.kind == Restraint::Kind::stop ? "stopped, until `podwave resume`" : "held, until `podwave unhold`",
        site.fleet()[entry.pod].name);
  }
  if (!restrained.empty())
    throw InputError{as_message("these pods are to be left alone:", restrained.lines(Tone::plain))};
}

Lines describe_replaced(Site& site, const Plan& plan, const std::vector<PodId>& pods) {
  NamesByText replaced;
  for (const BaselineGroup& group : group_by_baseline(site, pods)) {
    std::map<std::string, std::vector<std::string>> components;
    for (const db::BaselinePart& part : group.parts) {
      const Target& old = *part.targets.front();
      const auto replaces = [&](const Target& target) {
        return target.platform == old.platform && target.component == old.component;
      };
      if (std::ranges::any_of(plan.targets, replaces)) components[old.release].push_back(old.component);
    }
    for (const auto& [release, names] : components) {
      const std::string text = fmt::format("{} for {}", release, join(names));
      for (const PodId pod : group.pods) replaced.add(text, site.fleet()[pod].name);
    }
  }
  if (replaced.empty()) return {{"It replaces no baseline."}};
  Lines lines{{"It replaces these baselines, after which only `rollback --to` takes the pods back:", Tone::warning}};
  append(lines, replaced.lines(Tone::plain));
  return lines;
}

/// A site may have no image of what its fleet came with, and still want to see drift.
void keep_images(const Site& site, const Plan& plan, const Console& console) {
  const ImageCache cache = cache_of(site.fleet(), console);
  std::vector<Target> targets = stones_in(plan.rules.get());
  targets.insert(targets.end(), plan.targets.begin(), plan.targets.end());
  Securing securing;
  for (const Image& image : images_of(targets)) securing.add(cache, image, image.file, console);
  if (securing.failures.empty()) return;
  console.say("These images could not be cached, and a repair that needs one will be refused:", Tone::warning);
  console.say(shortened(securing.failures));
}

}  // namespace

ExitCode run_baseline_adopt(const BaselineAdoptOptions& options, const Console& console) {
  Site site{NamedFiles::must_exist};
  const Fleet& fleet = site.fleet();
  const Release release = site.release(options.release, NamedFiles::unchecked);
  const Policy policy = load_site_policy(options.policy);
  require_known_bans(site.profiles(), policy);
  if (!options.selector.devices.empty()) throw InputError{"a baseline is a whole pod's; name pods with --pod"};
  const PlanRequest request{fleet, site.profiles(), release, policy, select_pods(fleet, options.selector)};
  Plan draft = make_adoption(request);
  require_any(draft);
  const std::vector<PodId> pods = pods_in(draft, fleet);
  require_no_rollout(site, pods);
  require_no_restraint(site, pods);
  const Plan plan = finish_plan(cache_images(site, std::move(draft), console), request, {}, person(), site.now());
  require_fit(site, plan);

  const DriftQuestion question{&release, policy, select_devices(fleet, options.selector),
                               options.no_scan ? std::optional{usual_max_age} : std::nullopt};
  console.say(describe_drift(fleet, survey_drift(site, question, console), {}));
  console.say("");
  console.say(fmt::format("Release {} becomes the baseline of {}: {}. No device is changed.", release.name,
                          count_of(pods.size(), "pod"), brief_names(names_for(fleet, pods))),
              Tone::strong);
  console.say(describe_replaced(site, plan, pods));
  keep_images(site, plan, console);
  warn_of_unfinished(site, console);
  if (!options.yes) console.confirm("Adopt this baseline?");
  // One may have begun during the scan, or while the question stood.
  require_no_rollout(site, pods);
  auto world = make_real_world(site);
  return conduct(site, world, plan, asker_for(options.why), {}, console);
}

}  // namespace podwave::cli
