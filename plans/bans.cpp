#include "plans/bans.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/spelling.hpp"

namespace podwave {
namespace {

/// "1.2-3" and "imex=1.2-3" for a package, so that a ban can name either.
std::vector<std::string> versions_named_by(const Target& target) {
  std::vector<std::string> versions = target.packages;
  for (const Expectation& expected : target.expect)
    versions.insert(versions.end(), expected.versions.begin(), expected.versions.end());
  for (const std::string& package : target.packages) versions.push_back(package.substr(package.find('=') + 1));
  return versions;
}

}  // namespace

const Ban* find_ban(const Policy& policy, std::string_view platform, std::string_view component,
                    std::string_view version) {
  const auto found = std::ranges::find_if(policy.banned, [&](const Ban& ban) {
    return ban.component == component && (ban.platform.empty() || ban.platform == platform) &&
           is_among(version, ban.versions);
  });
  return found == policy.banned.end() ? nullptr : &*found;
}

std::optional<std::string> why_banned(const Policy& policy, const Target& target) {
  if (policy.banned.empty()) return std::nullopt;
  for (const std::string& version : versions_named_by(target)) {
    const Ban* ban = find_ban(policy, target.platform, target.component, version);
    if (ban == nullptr) continue;
    return fmt::format("the policy bans {} {}{}", target.component, version,
                       ban->because.empty() ? "" : fmt::format(" ({})", ban->because));
  }
  return std::nullopt;
}

std::optional<std::string> find_banned(const Policy& policy, const Plan& plan, std::span<const ChangeId> changes) {
  for (const ChangeId change : changes) {
    if (auto cause = why_banned(policy, plan.target_of(change))) return cause;
    const Target* way_back = plan.way_back_of(change);
    if (const auto cause = way_back != nullptr ? why_banned(policy, *way_back) : std::nullopt)
      return *cause + ", which was to be the way back";
  }
  return std::nullopt;
}

void require_known_bans(const Profiles& profiles, const Policy& policy) {
  for (const Ban& ban : policy.banned) {
    std::set<std::string_view> platforms;
    std::set<std::string_view> components;
    for (const auto& [name, profile] : profiles) {
      platforms.insert(name);
      if (!ban.platform.empty() && ban.platform != name) continue;
      for (const Component& component : profile->components) components.insert(component.name);
    }
    const auto require = [](std::string_view what, std::string_view name, const std::set<std::string_view>& known) {
      if (known.contains(name)) return;
      throw InputError{fmt::format("the policy's `banned` names an unknown {} `{}`; {}", what, name,
                                   suggest(name, std::vector(known.begin(), known.end())))};
    };
    if (!ban.platform.empty()) require("platform", ban.platform, platforms);
    require("component", ban.component, components);
  }
}

}  // namespace podwave
