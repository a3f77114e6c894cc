#include "cli/app/signed_plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/images/uses.hpp"
#include "plans/target_differences.hpp"

namespace podwave::cli {
namespace {

[[noreturn]] void refuse(std::string_view cause) {
  throw InputError{fmt::format("this site takes only signed releases, and {}; plan again", cause)};
}

/// The planner sets `downgrade` itself.
bool installs_the_same(const Target& one, const Target& other) {
  return is_same_variant(one, other) && std::ranges::all_of(differences(one, other), [](const TargetDifference& found) {
           return found.aspect == TargetDifference::Aspect::downgrade;
         });
}

void require_among(const std::vector<Target>& planned, const std::vector<Target>& released) {
  for (const Target& target : planned) {
    if (std::ranges::none_of(released, [&](const Target& known) { return installs_the_same(target, known); }))
      refuse(fmt::format("the plan's {} for {} is not its release's", target.component, target.platform));
  }
}

}  // namespace

void require_signed_release(const Site& site, const Plan& plan) {
  if (site.fleet().trust.release_keys.empty()) return;
  if (plan.release_files.empty()) refuse("the plan does not say which files its release was read from");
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
