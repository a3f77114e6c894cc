#include "cli/app/signed_plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/images/uses.hpp"
#include "db/baselines.hpp"
#include "plans/target_differences.hpp"

namespace podwave::cli {
namespace {

constexpr std::string_view no_files = "the plan does not say which files its release was read from";

[[noreturn]] void refuse(std::string_view cause) {
  throw InputError{fmt::format("this site takes only signed releases, and {}; plan again", cause)};
}

/// The planner sets `downgrade` itself.
bool installs_the_same(const Target& one, const Target& other) {
  return is_same_variant(one, other) && std::ranges::all_of(differences(one, other), [](const TargetDifference& found) {
           return found.aspect == TargetDifference::Aspect::downgrade;
         });
}

void require_among(const std::vector<Target>& planned, const std::vector<Target>& released,
                   std::string_view whose = "its release's") {
  for (const Target& target : planned) {
    if (std::ranges::none_of(released, [&](const Target& known) { return installs_the_same(target, known); }))
      refuse(fmt::format("the plan's {} for {} is not {}", target.component, target.platform, whose));
  }
}

/// What the history holds was admitted before.
void require_baselines(const Site& site, const Plan& plan) {
  if (!site.has_history()) refuse(no_files);
  const Fleet& fleet = site.fleet();
  db::Database database{site_database(), fleet};
  const db::Baselines baselines{database, fleet};
  std::vector<std::string> names = plan.current;
  std::ranges::transform(plan.pods, std::back_inserter(names), &PlannedPod::name);
  for (const std::string& name : names) {
    const auto pod = fleet.find_pod(name);
    if (!pod) continue;
    const std::string& platform = fleet[*pod].platform;
    std::vector<Target> planned;
    std::ranges::copy_if(plan.targets, std::back_inserter(planned),
                         [&](const Target& target) { return target.platform == platform; });
    require_among(planned, baselines.of(*pod, *site.profiles().at(platform), {}).targets,
                  fmt::format("the baseline of {}, and {}", name, no_files));
  }
  std::vector<Target> known;
  for (const auto& [rollout, earlier] : baselines.plans()) {
    const Release release{.targets = earlier->targets, .previous = earlier->previous, .rules = earlier->rules};
    std::ranges::move(all_targets_of(release), std::back_inserter(known));
  }
  require_among(plan.previous, known, "in the history");
  require_among(stones_in(plan.rules.get()), known, "in the history");
}

}  // namespace

void require_signed_release(const Site& site, const Plan& plan) {
  if (site.fleet().trust.release_keys.empty()) return;
  if (plan.release_files.empty()) return require_baselines(site, plan);
  const std::string file = plan.release_files.front().path.string();
  if (!std::filesystem::exists(file)) refuse(fmt::format("the plan's release is no longer at {}", file));
  const Release release = site.release(file, NamedFiles::unchecked);
  if (!std::ranges::equal(release.files, plan.release_files, {}, &ReleaseFile::sha256, &ReleaseFile::sha256))
    refuse(fmt::format("{}, or a file that it names, has changed since the plan was made", file));
  const std::vector<Target> known = all_targets_of(release);
  require_among(plan.targets, release.targets);
  require_among(plan.previous, known);
  require_among(stones_in(plan.rules.get()), known);
}

}  // namespace podwave::cli
