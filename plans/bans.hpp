#pragma once

#include <span>

#include "plans/plan.hpp"

namespace podwave {

/// Null if the policy allows the version.
const Ban* find_ban(const Policy& policy, std::string_view platform, std::string_view component,
                    std::string_view version);

/// "the policy bans compute.bmc 2.1 (CVE-2026-1)", if it bans any version or package that the target names.
std::optional<std::string> why_banned(const Policy& policy, const Target& target);

/// Names something that the changes would install, on their way back too, and that the policy bans.
std::optional<std::string> find_banned(const Policy& policy, const Plan& plan, std::span<const ChangeId> changes);

/// Throws InputError for a ban on a platform or a component that no profile has, which would ban nothing.
void require_known_bans(const Profiles& profiles, const Policy& policy);

}  // namespace podwave
